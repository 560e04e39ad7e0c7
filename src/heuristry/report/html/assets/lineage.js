// The graph of who came from whom.

const EDGES = {
  derive: ["derived", "c0", "solid"],
  refine: ["refined", "c0", "solid"],
  switch: ["switched", "c1", "solid"],
  tune: ["tuned", "c2", "solid"],
  null: ["not kept", "faint", "dot"],
};

const TALLEST = 24, FOLD = 0.3; // A larger generation is folded into several columns.

// Generations run from left to right, and in each, a node stands near its parents.
function places(nodes) {
  const depths = new Map(), generations = [], placed = new Map();
  for (const { id, parents } of [...nodes.values()].sort((a, b) => a.id - b.id)) {
    depths.set(id, 1 + Math.max(-1, ...parents.map((parent) => depths.get(parent) ?? -1)));
    (generations[depths.get(id)] ??= []).push(id);
  }
  const height = (id) => nodes.get(id).parents.reduce((sum, p, _, all) => sum + (placed.get(p)?.[1] ?? 0) / all.length, 0);
  let left = 0;
  for (const members of generations) {
    const columns = Math.ceil(members.length / TALLEST), middle = Math.floor((members.length - 1) / columns) / 2;
    members.sort((a, b) => height(a) - height(b));
    members.forEach((id, rank) => placed.set(id, [left + FOLD * (rank % columns), Math.floor(rank / columns) - middle]));
    left += 1 + FOLD * (columns - 1);
  }
  return placed;
}

function ancestry(nodes, best) {
  const found = new Set(best === null ? [] : [best]);
  for (const id of found) nodes.get(id)?.parents.forEach((parent) => found.add(parent));
  return found;
}

function drawLineage(nodes, commit, chosen) {
  const shown = [...nodes.values()], { best } = standing(commit);
  const bold = ancestry(nodes, best);
  const isSmall = run.nodes.size <= 60;

  const edges = (kind, isBold) => {
    const [name, hue, dash] = EDGES[kind];
    const children = shown.filter((c) => String(c.edge) === kind && (!isBold || bold.has(c.id)));
    const path = children.flatMap((c) => c.parents.flatMap((p) => [run.places.get(p), run.places.get(c.id), []]));
    return {
      name,
      mode: "lines",
      x: path.map(([x]) => x ?? null),
      y: path.map(([, y]) => y ?? null),
      line: { color: colour(hue), dash, width: isBold ? 3 : 1 },
      opacity: isBold ? 1 : isSmall ? 0.7 : 0.25,
      showlegend: !isBold,
      hoverinfo: "skip",
    };
  };
  const dots = (name, some, marker) => ({
    name,
    marker,
    mode: isSmall && !marker.symbol?.endsWith("open") ? "markers+text" : "markers",
    x: some.map((c) => run.places.get(c.id)[0]),
    y: some.map((c) => run.places.get(c.id)[1]),
    customdata: some.map((c) => c.id),
    text: some.map((c) => c.id),
    textposition: "top right",
    hovertext: some.map((c) => `#${c.id}: ${c.objective?.toPrecision(7) ?? "no score"}`),
    hoverinfo: "text",
    showlegend: Boolean(name),
  });

  const size = isSmall ? 10 : 5;
  const hasFailed = (c) => c.objective === null && c.scored !== null;
  const others = shown.filter((c) => !bold.has(c.id));
  const traces = [
    ...[false, true].flatMap((isBold) => Object.keys(EDGES).map((kind) => edges(kind, isBold))),
    dots("", others.filter((c) => !hasFailed(c)), { size, color: colour("faint") }),
    dots("no score", others.filter(hasFailed), { size, color: colour("bad"), symbol: "x" }),
    dots("", shown.filter((c) => bold.has(c.id) && c.id !== best), { size: size + 3, color: colour("c0") }),
    dots("best", shown.filter((c) => c.id === best), { size: 17, color: colour("good"), symbol: "star" }),
    dots("", shown.filter((c) => c.id === chosen), { size: 23, color: colour("ink"), symbol: "circle-open" }),
  ];
  const span = (n) => {
    const all = [0, ...[...run.places.values()].map((place) => place[n])];
    const [low, high] = [all.reduce((a, b) => Math.min(a, b)), all.reduce((a, b) => Math.max(a, b))];
    const pad = 0.3 + (high - low) * 0.04;
    return { visible: false, range: n ? [high + pad, low - pad] : [low - pad, high + pad] };
  };
  return draw(byId("lineage"), traces, { uirevision: "kept", xaxis: span(0), yaxis: span(1) });
}
