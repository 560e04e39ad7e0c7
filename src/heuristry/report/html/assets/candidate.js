// The candidate on show: the one that the reader chose, or else the best at the slider's commit.

const details = { id: null, isOld: false, chunk: null, instance: 0 };

async function fetchDetails(id) {
  if (IS_LIVE) {
    const response = await fetch(`${location.pathname}/${id}`).catch(() => null);
    return response?.ok ? response.text() : null;
  }
  const index = Math.floor(id / run.chunk);
  if (details.chunk?.index !== index) details.chunk = { index, content: unpack(byId(`details-${index}`)) };
  const { lines, steps } = await details.chunk.content;
  let place = 0;
  return steps[id].map((step) => lines[(place += step)]).join("\n");
}

function drawTrace() {
  const traces = JSON.parse(byId("trace").dataset.traces);
  setOptions(byId("traced"), traces[0][1].map((_, n) => [run.instances[n], n]));
  byId("traced").value = Math.min(details.instance, traces[0][1].length - 1);
  const lines = traces.map(([name, solves], n) => {
    const points = (solves[byId("traced").value] ?? []).filter(([, objective]) => objective !== null);
    const [x, y] = [0, 1].map((part) => points.map((point) => point[part]));
    return { name, x, y, mode: "lines+markers", line: { color: colour(n ? "faint" : "c0"), shape: "hv" } };
  });
  const layout = { xaxis: axis("CPU seconds", { rangemode: "tozero" }), yaxis: axis("objective") };
  return draw(byId("trace"), lines.reverse(), layout);
}

async function showCandidate(id, isProposed, commit) {
  const panel = byId("candidate");
  byId("choice").textContent = chosen === null && isProposed && id === standing(commit).best ? "The best candidate" : "Candidate";
  byId("follow").hidden = chosen === null;
  if (document.activeElement !== byId("number")) byId("number").value = id ?? "";
  if (isProposed && (details.id !== id || details.isOld)) {
    const markup = await fetchDetails(id);
    if (byId("trace")) Plotly.purge(byId("trace"));
    panel.innerHTML = markup ?? "";
    Object.assign(details, { id: markup && id, isOld: false });
    panel.querySelectorAll("[data-language]").forEach(highlight);
  }
  panel.hidden = !isProposed;
  const absence = id === null ? "There is no candidate yet." : `There is no #${id} at this commit.`;
  byId("absent").textContent = !isProposed ? absence : details.id === id ? "" : `#${id} cannot be fetched now.`;
  for (const part of panel.querySelectorAll("[data-from], [data-until]")) {
    part.hidden = commit < Number(part.dataset.from) || commit >= Number(part.dataset.until);
  }
  if (byId("trace")?.offsetParent) await drawTrace();
}
