// The page of one run. Its rows each start with a commit, and it shows those up to the slider's.

const IS_LIVE = byId("data").dataset.live === "1";
const FEEDS = { notes: 100, ideas: 100, moves: 100, probes: 100, incumbents: 500, contest: 500 };
const STANDING = ["commit", "evaluations", "seconds", "cost_usd", "best", "objective", "tokens", "bound"];
const slider = byId("slider");
const against = document.querySelector(".axis");
let run, chosen = null, news = "", rendered = Promise.resolve(), isDue = false;

const standing = (commit) => run.standings[commit - 1];

// The last value of each key, in the order in which the keys first came.
const asOf = (rows, commit) => new Map(rows.filter(([at]) => at <= commit).map(([, ...pair]) => pair));

const nodesAt = (commit) => new Map([...asOf(run.candidates, commit)].map(([id, node]) => [id, { id, ...node }]));

function fill(target, markup) {
  if (target.shown !== markup) target.innerHTML = target.shown = markup;
}

function showFeeds(commit) {
  for (const [name, most] of Object.entries(FEEDS)) {
    const entries = [...asOf(run[name], commit).values()];
    const section = byId(name).closest("section");
    fill(byId(name), entries.slice(-most).reverse().join(""));
    section.hidden = !entries.length;
    section.querySelector("h2").dataset.count = entries.length > most ? `the last ${most} of ${entries.length}` : "";
  }
  const figures = [...asOf(run.figures, commit)].filter(([, text]) => text).map(([name, text]) => {
    const figure = element("div", "", { id: name.replace(" ", "-") });
    figure.append(element("dt", name), element("dd", text));
    return figure;
  });
  byId("figures").replaceChildren(...figures);
}

async function show() {
  const commit = slider.valueAsNumber, nodes = nodesAt(commit);
  const id = chosen ?? standing(commit).best ?? [...nodes.keys()].at(-1) ?? null;
  document.body.classList.toggle("past", slider.value !== slider.max);
  showFeeds(commit);
  await showCandidate(id, nodes.has(id), commit);
  await Promise.all([drawProgress(nodes, commit, id), drawLineage(nodes, commit, id)]);
  byId("moment").textContent = `Commit ${commit} of ${slider.max}: ${run.happenings[commit - 1][1]}`;
}

// One at a time, and of those that wait, only the last.
function render() {
  if (!isDue) rendered = rendered.catch(console.error).then(() => ((isDue = false), show()));
  isDue = true;
  return rendered;
}

function choose(id) {
  chosen = Number.isInteger(id) ? id : null;
  return render();
}

function merge(data) {
  const wasAtEnd = slider.value === slider.max || !data.after;
  details.isOld ||= !data.after || data.candidates.some(([, id]) => id === details.id);
  data.standings = data.standings.map((row) => Object.fromEntries(STANDING.map((key, n) => [key, row[n]])));
  for (const key of data.after ? Object.keys(data) : []) {
    if (Array.isArray(data[key]) && key !== "instances") data[key] = run[key].concat(data[key]);
  }
  run = data;
  run.nodes = nodesAt(Infinity);
  run.places = places(run.nodes);
  slider.max = run.standings.length;
  if (wasAtEnd) slider.value = slider.max;
  const measures = new Set([...run.nodes.values()].flatMap((node) => Object.keys(node.measures)));
  setOptions(byId("measure"), [[run.objective, ""], ...[...measures].map((name) => [name, name])]);
  against.querySelector("[value=cost_usd]").disabled = !standing(slider.max).cost_usd;
  byId("measure").hidden = !measures.size;
  byId("instances").replaceChildren(...["", "outcome", "change", ...run.instances].map((it) => element("th", it)));
  if (IS_LIVE) fill(byId("summary"), run.summary);
  fill(byId("notices"), run.notices);
  return render();
}

// A run that has stopped gets its audit and its pictures, which take a while.
async function complete(version) {
  run.isAudited = true;
  const response = await fetch(`${location.pathname}/summary`).catch(() => null);
  const markup = response?.ok && (await response.text());
  if (run.version === version && (run.isAudited = Boolean(markup))) fill(byId("summary"), markup);
}

async function take(data) {
  if (data && !data.after) {
    news = `At ${clock(heard)} this run was replaced by another of its name, which the page now shows.`;
    setTimeout(() => (news = ""), 60_000);
    chosen = null;
  }
  if (data) await rendered.then(() => merge(data));
  else if (details.id === null) await render();
  if (run.state === "interrupted") announce(`${news} The run was interrupted.`, run.updated);
  else announce(news);
  if (!["running", "queued"].includes(run.state) && !run.isAudited) complete(run.version);
  return run.version;
}

async function start() {
  const linked = parseInt(location.hash.slice(1));
  chosen = Number.isNaN(linked) ? null : linked;
  await merge(await unpack(byId("data")));
  for (const id of ["progress", "lineage"]) {
    byId(id).on("plotly_click", ({ points }) => Number.isInteger(points[0].customdata) && choose(points[0].customdata));
  }
  onNewScheme(render);
  addEventListener("hashchange", () => choose(parseInt(location.hash.slice(1))));
  document.addEventListener("toggle", ({ target }) => target.querySelector("#trace") && render(), true);
  document.addEventListener("input", ({ target }) => {
    if (target.id === "traced") details.instance = target.selectedIndex;
    return target.id === "number" ? choose(target.valueAsNumber) : render();
  });
  document.addEventListener("click", async ({ target }) => {
    if (target.matches("a[href^='#'], #follow")) {
      await choose(parseInt(target.hash?.slice(1)));
      byId("chosen").scrollIntoView({ block: "nearest" });
    } else if (target.matches(".copy")) {
      await navigator.clipboard.writeText(target.nextElementSibling.textContent);
      target.textContent = "Copied";
    }
  });
  tellTimes();
  document.body.dataset.ready = "yes";
  if (IS_LIVE) follow(`${location.pathname}/data`, run.version, take);
}

start();
