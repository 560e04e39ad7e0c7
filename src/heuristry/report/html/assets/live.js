// What the served pages share: asking for news, and saying so when what they show is old.

const PATIENCE = 4000; // Milliseconds for an answer.
let heard = Date.now() / 1000;

function clock(seconds) {
  const time = new Date(1000 * seconds);
  const isToday = time.toDateString() === new Date().toDateString();
  return isToday ? time.toLocaleTimeString() : time.toLocaleString();
}

function duration(seconds) {
  const units = [[86400, "days"], [3600, "hours"], [60, "minutes"]];
  const [size, unit] = units.find(([size]) => seconds >= 2 * size) ?? [1, "s"];
  return `${Math.max(0, Math.floor(seconds / size))} ${unit}`;
}

function tellTimes() {
  const now = Date.now() / 1000;
  for (const time of document.querySelectorAll("time")) {
    const { since, retry } = time.dataset;
    const ahead = retry > now ? `in ${duration(Math.ceil(retry - now))}` : "under way";
    time.textContent = since ? `${clock(since)} (${duration(now - since)})` : ahead;
  }
}

// With `since`, the page is marked as old.
function announce(message, since = null) {
  const text = message + (since ? ` What this page shows is old: it is from ${clock(since)}.` : "");
  if (byId("alert").textContent !== text) byId("alert").textContent = text;
  byId("alert").hidden = !message;
  document.body.classList.toggle("old", Boolean(since));
}

// `take` gets the news, or null if there is none, and gives the version that the page then has.
async function follow(route, version, take) {
  const started = performance.now();
  const signal = AbortSignal.timeout(PATIENCE);
  const answer = await fetch(`${route}?seen=${version}`, { signal })
    .then(async (response) => [response.status, response.status === 204 ? null : await response.json()])
    .catch(() => [0]);
  const [status, data] = answer;
  const isHeard = status === 200 || status === 204;
  document.body.classList.toggle("unheard", !isHeard);
  if (isHeard) {
    heard = Date.now() / 1000;
    version = await take(data);
    tellTimes();
  } else {
    const known = { 0: "The service does not answer. This page keeps trying.", 404: "This run was deleted." };
    announce(known[status] ?? data.error, heard);
  }
  // Drawing a large run takes a while, so the pause grows with it.
  setTimeout(follow, 1000 + Math.min(3000, status ? performance.now() - started : 0), route, version, take);
}
