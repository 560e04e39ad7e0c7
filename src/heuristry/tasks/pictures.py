"""Solutions drawn with Matplotlib: routes, schedules, bins and selections."""

import io
import re
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from heuristry.core.text import inert
from heuristry.tasks import instance_types
from heuristry.tasks.answers import Floats, Ints

Axes = Any  # Matplotlib's, which is imported only when something is drawn.

_STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "font.size": 9}  # Text stays text.
_FAINT = "#a5aeba"
_MOST_BINS, _MOST_NUMBERS, _LONGEST_KEY = 60, 120, 120
_MOST_DOTS = 2000  # Dots along the routes, which names keep clear of.
_INCHES = 11  # The width of a schedule, or of routes with names.
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])


def as_svg(painters: Sequence[Callable[[Axes], object]]) -> list[str]:
    """A picture from each painter, all on the same scales, so that they can be compared."""
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        panels = [Figure((6, 6)).add_subplot() for _ in painters]
        for paint, axes in zip(painters, panels, strict=True):
            paint(axes)
        for name in "xlim", "ylim":
            limits = [getattr(axes, f"get_{name}")() for axes in panels]
            is_inverted = bool(limits[0][0] > limits[0][1])
            widest = sorted([np.min(limits), np.max(limits)], reverse=is_inverted)
            for axes in panels:
                axes.set(**{name: widest})
        return [_svg(axes.figure) for axes in panels]


def _svg(figure: Any) -> str:
    content = io.StringIO()
    figure.savefig(content, format="svg", bbox_inches="tight", metadata={"Date": None})
    return inert(content.getvalue())  # XML has no place for a control character in a name.


def benchmark(axes: Axes, instance: Any, solution: Any) -> None:
    match instance:
        case instance_types.Cities():
            _walks(axes, instance, [solution])
        case instance_types.Deliveries():
            _walks(axes, instance.cities, [[0, *route] for route in solution["routes"]])
        case instance_types.Prizes():
            _walks(axes, instance.cities, [solution])
        case instance_types.Knapsack():
            _selection(axes, instance, np.asarray(solution, int))
        case instance_types.Packing():
            _bins(axes, instance, np.asarray(solution))
        case instance_types.FlowShop():
            machines = np.indices(instance.times.shape)[1]
            starts = _flow_starts(instance.times, solution)
            schedule(axes, machines, starts, instance.times, instance.labels, first=1)


def _walks(axes: Axes, cities: instance_types.Cities, walks: Sequence[Any]) -> None:
    routes(axes, cities.places(), walks, cities.labels, cities.is_on_globe)


def routes(
    axes: Axes, places: Floats, walks: Sequence[Any], names: Sequence[str], is_on_globe: bool
) -> None:
    """Closed walks from a common start. On the globe, a place is a latitude and a longitude."""
    aspect = 1 / max(0.1, np.cos(np.radians(places[:, 0].mean()))) if is_on_globe else 1
    places = places[:, ::-1] if is_on_globe else places[:, :2]
    is_named = len(names) <= _MOST_NUMBERS or not all(name.isdecimal() for name in names)
    for number, walk in enumerate(walks, 1):
        stops, label = places[[*walk, walk[0]]].T, f"Route {number}"
        (line,) = axes.plot(*stops[:, 1:-1], ".-", linewidth=1.2, markersize=4, label=label)
        legs = "-" if len(walks) == 1 else ":"  # Many full lines to one depot hide the routes.
        for leg in stops[:, :2], stops[:, -2:]:
            axes.plot(*leg, legs, linewidth=1.2 if legs == "-" else 0.7, color=line.get_color())
        if len(places) <= _MOST_NUMBERS:
            arrow = {"arrowstyle": "->", "color": line.get_color(), "linewidth": 0.7}
            axes.annotate("", stops[:, 1], stops[:, :2].mean(axis=1), arrowprops=arrow)
    axes.scatter(*places.T, 6, _FAINT)
    axes.scatter(*places[walks[0][0]], 50, "black", "s", zorder=3)
    if names and is_named:
        _label(axes, places, walks, [*map(_short, names)], aspect)
    if 1 < len(walks) <= 10:  # Beyond that, the colours repeat.
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=5, frameon=False)
    axes.set_aspect(aspect)
    axes.set_axis_off()


def _label(
    axes: Axes, places: Floats, walks: Sequence[Any], names: Sequence[str], aspect: float
) -> None:
    """Each name goes on that side of its place where it covers the least of the picture."""
    axes.figure.set_size_inches(_INCHES, _INCHES)
    size = float(np.clip(70 / np.sqrt(len(places)), 2, 9))
    points = places * [1, aspect]
    points = points * 0.7 * _INCHES * 72 / (np.ptp(points, axis=0).max() or 1)
    steps = _MOST_DOTS // len(points)
    legs = [np.linspace(points[walk], points[np.roll(walk, 1)], steps) for walk in map(list, walks)]
    middles = np.vstack([points, points, *(leg.reshape(-1, 2) for leg in legs)])  # Names go first.
    halves = np.full(middles.shape, 2.0)
    for number, (place, name) in enumerate(zip(places, names, strict=False)):
        half = np.array([0.3 * size * len(name), 0.55 * size])
        shifts = _SIDES * (half + 3)
        apart = np.abs(points[number] + shifts[:, None] - middles)
        shift = shifts[np.maximum(halves + half - apart, 0).prod(axis=2).sum(axis=1).argmin()]
        middles[number], halves[number] = points[number] + shift, half
        look = {"textcoords": "offset points", "ha": "center", "va": "center", "size": size}
        axes.annotate(name, place, shift, **look)


def schedule(
    axes: Axes,
    machines: Ints,
    starts: Floats,
    durations: Floats,
    jobs: Sequence[str] = (),
    names: Sequence[str] = (),
    first: int = 0,
) -> None:
    """A Gantt chart. The arrays have a row for each job. The nameless count from `first`."""
    from matplotlib import colormaps, patches

    count, end = int(machines.max()) + 1, float((starts + durations).max())
    marks = keys = [_short(it) for it in jobs] or [str(n + first) for n in range(len(machines))]
    if has_long_names := max(map(len, marks)) > 4:  # They would not fit on the bars.
        marks = [str(n + 1) for n in range(len(marks))]
        keys = [f"{mark}: {name}" for mark, name in zip(marks, keys, strict=True)]
    names = [_short(it) for it in names] or [str(n + first) for n in range(count)]
    colours = 0.25 + 0.75 * colormaps["tab20"](np.arange(len(keys)) % 20)
    axes.figure.set_size_inches(_INCHES, 1 + 0.28 * count)
    letter = 5 * (end or 1) / (0.75 * _INCHES * 72)  # The time that a letter takes up.
    for machine in range(count):
        rows, steps = np.nonzero((machines == machine) & (durations > 0))
        bars = np.column_stack([starts[rows, steps], durations[rows, steps]])
        axes.broken_barh(bars, (machine - 0.4, 0.8), fc=colours[rows], ec="white", linewidth=0.3)
        for job, (start, length) in zip(rows, bars, strict=True):
            if length >= letter * len(marks[job]):
                middle = start + length / 2, machine
                axes.text(*middle, marks[job], ha="center", va="center", size=6, in_layout=False)
    axes.axvline(end, color="black", linestyle="--", linewidth=1)
    axes.text(end, -0.7, f"makespan {end:.10g}", ha="right", va="bottom")
    axes.set_yticks(range(count), names[:count])
    axes.set(xlim=(0, 1.01 * end or 1), ylim=(count - 0.4, -0.6), xlabel="time", ylabel="machine")
    if len(keys) <= (_LONGEST_KEY if has_long_names else 20):
        swatches = [patches.Patch(color=colour) for colour in colours]
        place = {
            "loc": "upper left",
            "bbox_to_anchor": (0, -0.5 / (0.22 * count + 0.8)),
            "ncols": 7,
        }
        axes.legend(swatches, keys, title="job", frameon=False, fontsize=7, **place)


def _flow_starts(times: Floats, order: Sequence[int]) -> Floats:
    starts, free = np.zeros(times.shape), np.zeros(times.shape[1])
    for job in order:
        ready = 0.0
        for machine, duration in enumerate(times[job]):
            starts[job, machine] = max(ready, free[machine])
            ready = free[machine] = starts[job, machine] + duration
    return starts


def _selection(axes: Axes, instance: instance_types.Knapsack, chosen: Ints) -> None:
    weights = instance.weights.mean(axis=1)
    axes.scatter(weights, instance.values, 14, _FAINT, label="left out")
    axes.scatter(weights[chosen], instance.values[chosen], 14, label=f"{len(chosen)} chosen")
    axes.set(xlabel="mean weight" if instance.weights.shape[1] > 1 else "weight", ylabel="value")
    axes.legend()


def _bins(axes: Axes, instance: instance_types.Packing, bins: Ints) -> None:
    loads = np.bincount(bins, instance.sizes)
    used = np.argsort(-loads, kind="stable")[: np.count_nonzero(loads)]
    step = -(-len(used) // _MOST_BINS)
    for place in range(0, len(used), step):
        sizes = instance.sizes[bins == used[place]] * instance.unit
        colours = [f"C{n % 10}" for n in range(len(sizes))]
        axes.bar(place + 1, sizes, 0.85 * step, sizes.cumsum() - sizes, color=colours)
    axes.axhline((instance.capacity or 0) * instance.unit, color="black", linestyle="--")
    some = f", of which one in {step} is drawn" * (step > 1)
    axes.set(xlabel=f"{len(used)} bins, the fullest first{some}", ylabel="load")


def _short(name: str) -> str:
    name = re.sub(r"\s+", " ", str(name))
    return name if len(name) <= 30 else f"{name[:15]}…{name[-14:]}"
