// The list of runs. Its search, filters and order live in the address.

const rows = new Map();
const table = document.querySelector("table");
const controls = [...document.querySelectorAll("#filters [name]")];
const FILTERS = ["state", "task", "method"];
const collator = new Intl.Collator(undefined, { numeric: true });
let names = [], version;

function offer(wanted) {
  for (const select of controls.filter(({ name }) => FILTERS.includes(name))) {
    const values = [wanted.get(select.name), ...[...rows.values()].map((row) => row.dataset[select.name])];
    const options = [...new Set(values)].filter(Boolean).sort(collator.compare);
    setOptions(select, [[`any ${select.name}`, ""], ...options.map((value) => [value, value])]);
  }
  for (const control of controls) {
    if (control !== document.activeElement) control.value = wanted.get(control.name) ?? "";
  }
}

// A run that has no such value comes last, in either direction.
function order(sort) {
  const [key, sign] = sort.startsWith("-") ? [sort.slice(1), -1] : [sort, 1];
  return (one, other) => {
    const [a, b] = [one.dataset[key], other.dataset[key]];
    if (!a || !b) return Boolean(b) - Boolean(a);
    return sign * (["name", "state"].includes(key) ? collator.compare(a, b) : a - b);
  };
}

function arrange() {
  const wanted = new URLSearchParams(location.search);
  const words = (wanted.get("q") ?? "").toLowerCase().split(/\s+/);
  const fits = ({ dataset }) => {
    const text = [dataset.name, dataset.task, dataset.method, dataset.models].join(" ").toLowerCase();
    const isKept = FILTERS.every((key) => !wanted.get(key) || wanted.get(key) === dataset[key]);
    return isKept && words.every((word) => text.includes(word));
  };
  const shown = names.map((name) => rows.get(name)).reverse().filter(fits);
  shown.sort(order(wanted.get("sort") ?? ""));
  // Rows that stay are not touched, so that a click or a selection in them survives an update.
  const kept = new Set(shown);
  [...table.tBodies].filter((row) => !kept.has(row)).forEach((row) => row.remove());
  shown.reduce((last, row) => (last.nextElementSibling !== row && last.after(row), row), table.tHead);
  byId("count").textContent = `${shown.length} of ${names.length} runs`;
  byId("none").hidden = names.length > 0;
  offer(wanted);
  tellTimes();
}

function take(data) {
  announce("");
  if (!data) return version;
  ({ names, version } = data);
  for (const [name, innerHTML] of Object.entries(data.rows)) {
    rows.set(name, element("table", "", { innerHTML }).tBodies[0]);
  }
  const present = new Set(names);
  [...rows.keys()].filter((name) => !present.has(name)).forEach((name) => rows.delete(name));
  arrange();
  return version;
}

byId("filters").addEventListener("input", ({ target }) => {
  const address = new URL(location);
  address.searchParams[target.value ? "set" : "delete"](target.name, ...[target.value].filter(Boolean));
  history.replaceState(null, "", address);
  arrange();
});

unpack(byId("data")).then((data) => {
  follow("/rows", take(data), take);
  document.body.dataset.ready = "yes";
});
