// What all pages share: elements, packed data, and the look of a chart.

const AXES = { evaluations: "evaluations", seconds: "active seconds", cost_usd: "cost in USD" };

const byId = (id) => document.getElementById(id);

const element = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent }, more);

// The options are pairs of a label and a value. A list that is open stays open if they are the same.
function setOptions(select, options) {
  const { value, offered } = select;
  if (offered === (select.offered = JSON.stringify(options))) return;
  select.replaceChildren(...options.map(([label, each]) => new Option(label, each, false, `${each}` === value)));
}

const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

// Plotly reads tags and links in any text that it is given.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function unpack(element) {
  const bytes = Uint8Array.from(atob(element.textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function axis(title, more = {}) {
  const text = plain(title);
  return { title: { text }, gridcolor: colour("line"), zeroline: false, automargin: true, ...more };
}

function draw(element, traces, layout) {
  const look = {
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    font: { family: "system-ui, sans-serif", size: 12, color: colour("aside") },
    margin: { l: 8, r: 8, t: 8, b: 8 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    hovermode: "closest",
    showlegend: true,
  };
  const config = { displayModeBar: false, responsive: true };
  return Plotly.react(element, traces, { ...look, ...layout }, config);
}

const onNewScheme = (redraw) =>
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
