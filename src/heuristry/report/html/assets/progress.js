// The chart of the best so far, with every candidate as a point.

// A few very poor scores would flatten the rest, so those beyond `edge` are drawn on it.
function scoreRange() {
  const sign = run.maximise ? -1 : 1, { bound } = run.standings.at(-1);
  const losses = [...run.nodes.values()].filter((c) => c.objective !== null).map((c) => sign * c.objective);
  losses.sort((a, b) => a - b);
  const marks = [losses[0], losses[Math.floor(losses.length / 2)]].filter((l) => l !== undefined);
  // Whole solvers differ far less from each other than from the baseline.
  if (run.baseline !== null && !(run.instances.length && losses.length > 1)) marks.push(sign * run.baseline);
  if (run.instances.length) marks.push(...run.standings.filter((s) => s.best !== null).map((s) => sign * s.objective));
  const [least, usual] = marks.length ? [Math.min(...marks), Math.max(...marks)] : [0, 1];
  const high = Math.max(usual, Math.min(losses.at(-1) ?? usual, usual + (usual - least)));
  const low = bound !== null && (high === least || least - sign * bound <= 3 * (high - least)) ? Math.min(least, sign * bound) : least;
  const pad = (high - low || Math.abs(high) || 1) * 0.07;
  const range = [sign * (low - pad), sign * (high + 2 * pad)].sort((a, b) => a - b);
  return { range, edge: sign * (high + 2 * pad), isBeyond: (objective) => sign * objective > high };
}

function drawProgress(nodes, commit, chosen) {
  const measure = byId("measure").value, unit = against.value;
  const x = (number) => standing(number)[unit];
  const { range, edge, isBeyond } = scoreRange();
  const scored = [...nodes.values()].filter((c) => c.scored !== null && (!measure || measure in c.measures));
  const isOff = (c) => c.objective === null || isBeyond(c.objective);
  const value = (c) => (measure ? c.measures[measure] : c.objective);
  const size = scored.length > 300 ? 4 : 8;
  const points = (name, keep, hue, more) => {
    const some = scored.filter(keep);
    return {
      name,
      marker: { size, color: colour(hue), ...more },
      mode: "markers",
      cliponaxis: false,
      x: some.map((c) => x(c.scored)),
      y: some.map((c) => (!measure && isOff(c) ? edge : value(c))),
      customdata: some.map((c) => c.id),
      text: some.map((c) => `#${c.id}: ${value(c)?.toPrecision(7) ?? "no score"}`),
      hoverinfo: "text",
      showlegend: Boolean(name),
    };
  };
  const isWithin = (y) => y !== null && y > range[0] && y < range[1];
  const line = (name, xs, ys, style) => ({ name, x: xs, y: ys, line: style, mode: "lines", hoverinfo: "skip" });
  const stairs = (name, key, style) => {
    const turns = (s, n, all) => s[key] !== null && (s[key] !== all[n - 1]?.[key] || n === commit - 1);
    const steps = run.standings.slice(0, commit).filter(turns);
    return line(name, steps.map((s) => s[unit]), steps.map((s) => s[key]), { shape: "hv", ...style });
  };
  const end = x(run.standings.length) || 1;
  const trials = run.trials.filter(([at, score]) => at <= commit && score !== null);
  const isPlain = (c) => c.objective !== null && !["dropped early", "not confirmed"].includes(c.fate);
  const ofObjective = [
    {
      ...line("best of a batch of trials", trials.map(([at]) => x(at)), trials.map(([, score]) => score)),
      mode: "markers",
      marker: { size: 4, color: colour("c2") },
    },
    points("candidate", (c) => isPlain(c) && !isOff(c), "faint"),
    points("off the scale", (c) => isPlain(c) && isOff(c), "faint", { symbol: `triangle-${run.maximise ? "down" : "up"}` }),
    points("dropped early", (c) => c.fate === "dropped early", "faint", { symbol: "square-open" }),
    points("not confirmed", (c) => c.fate === "not confirmed", "c4", { symbol: "diamond" }),
    points("no score", (c) => c.objective === null, "bad", { symbol: "x" }),
    line("baseline", isWithin(run.baseline) ? [0, end] : [], [run.baseline, run.baseline], { color: colour("c1"), dash: "dash", width: 1.5 }),
    stairs(`dual bound${isWithin(standing(commit).bound) ? "" : ", off the scale"}`, "bound", { color: colour("c2"), dash: "dot", width: 2 }),
    stairs("best", "objective", { color: colour("c0"), width: 2.5 }),
  ];
  const best = points("best", (c) => c.id === standing(commit).best, "good", { size: 14, symbol: "star" });
  const traces = measure ? [points("candidate", () => true, "faint"), best] : ofObjective;
  traces.push(points("", (c) => c.id === chosen, "ink", { size: 18, symbol: "circle-open" }));
  return draw(byId("progress"), traces, {
    uirevision: `${unit} ${measure}`,
    xaxis: axis(AXES[unit], { range: [-0.02 * end, 1.03 * end] }),
    yaxis: measure ? axis(measure) : axis(run.objective, { range }),
    shapes: run.marks.filter(([at]) => at <= commit).map(([at, what]) => ({
      type: "line", x0: x(at), x1: x(at), yref: "paper", y0: 0, y1: 1,
      line: { color: colour("c4"), dash: "dot", width: 1.5 },
      label: { text: what, textposition: "middle", font: { color: colour("c4") } },
    })),
  });
}
