"""Vehicle routing with time windows, for a whole solver.

Instances are drawn much as Solomon (1987), and Gehring and Homberger (1999), describe for theirs.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from heuristry.errors import InvalidAnswerError
from heuristry.tasks.answers import Floats, Ints
from heuristry.tasks.builtin.fleets import PATTERNS, ROUTES, Fleet, places
from heuristry.tasks.files import hours, solver_instances
from heuristry.tasks.instance_types import METRICS, through_depot

_TOLERANCE = 1e-6  # Sums of tenths are not exact.


class Vrptw(Fleet):
    """Vehicle routing with time windows: a whole solver."""

    name = "vrptw"
    description = (
        "Solve the vehicle routing problem with time windows. Node 0 is the depot, and the others "
        "are customers: from 1 to 2,000 of them. There may be at most `vehicles` routes, and their "
        "total distance is minimised. The `demands` of a route sum to at most `capacity`.\n\n"
        "A distance, which is also the travel time, is the Euclidean one between two rows of "
        "`coordinates`, cut to one decimal: floor(10 d) / 10. A route leaves the depot at its "
        "`ready` time or later, and must be back by its `due` time. At a customer, service must "
        "start between `ready` and `due`, and takes `service`. A vehicle that comes early waits. "
        f"Times and demands need not be whole, and the checker forgives 1e-6 in a time.\n\n{ROUTES}"
    )
    baseline_name = "nearest neighbour"
    baseline = """
import numpy as np


def solve(instance, seconds, seed):
    places, demands, due = instance["coordinates"], instance["demands"], instance["due"]

    def away(node):
        return np.floor(10 * np.sqrt(((places - places[node]) ** 2).sum(axis=1))) / 10

    waiting, latest, routes = np.arange(len(due)) > 0, due[0] - away(0) - instance["service"], []
    while waiting.any() and all(routes[-1:]):
        route, here, room, now = [], 0, instance["capacity"], instance["ready"][0]
        while True:
            start = np.maximum(now + away(here), instance["ready"])
            options = waiting & (demands <= room) & (start <= np.minimum(due, latest) + 1e-7)
            if not options.any():
                break
            here = int(np.where(options, away(here) + 0.5 * (start - now), np.inf).argmin())
            route.append(here)
            waiting[here], room = False, room - demands[here]
            now = start[here] + instance["service"][here]
        routes.append(route)
    return routes
"""
    sizes = 1000, 1000, 1000, 600, 1000, 1000, 800, 1000, 1000, 400, 1000, 200

    vehicles: int | None = Field(None, ge=1, description="Replaces a file's own number.")
    speed: float | None = Field(None, gt=0, le=1e9, description="For a table: km or units an hour.")

    def draw(self, random: np.random.RandomState, size: int, turn: int) -> dict[str, Any]:
        pattern, is_long, side = PATTERNS[turn % 3], turn % 2, max(100, size / 2)
        if is_clustered := pattern == "clustered":
            points = places(random, size + 1, pattern, side, 1 + size // 10, (2.5, 4)[is_long])
            horizon = round((1150 + 1.35 * side, 3450 + 0.9 * side)[is_long])
        else:
            points = places(random, size + 1, pattern, side, 1 + size // 50, 5)
            horizon = round(side * (3.8, 15)[is_long])
        points[0] = round(side / 2)
        instance: dict[str, Any] = {
            "vehicles": max(size // 4, min(size, 40)),
            "capacity": (200.0, 700.0 if is_clustered else 1000.0)[is_long],
            "coordinates": points,
            "demands": np.append(0.0, np.ceil(random.triangular(0, 10, 42, size))),
            "ready": np.zeros(size + 1),
            "due": np.full(size + 1, float(horizon)),
            "service": np.append(0.0, np.full(size, 90.0 if is_clustered else 10.0)),
        }
        reach = np.ceil(METRICS["euclidean"](points, points[0]))
        last = horizon - reach - instance["service"]
        middles = _planned(instance)[0] if is_clustered else random.uniform(reach, last)
        share = (1, 0.5, 1, 0.75, 1, 0.25, 1)[turn % 7]
        width = (0.016, 0.06, 0.006, 0.03, 0.016)[turn % 5] * (4 if is_clustered else 1 + is_long)
        halves = np.where(random.rand(size + 1) < share, width * horizon / 2, horizon)
        instance["ready"][1:] = np.floor(middles - halves).clip(0)[1:]
        instance["due"][1:] = np.minimum(np.ceil(middles + halves), last)[1:]
        return instance | {
            "_character": f"{size} customers, {pattern}, {('short', 'long')[is_long]} routes, "
            f"{share:.0%} with windows of {width:.1%} of the day"
        }

    def extreme_instances(self, random: np.random.RandomState) -> dict[str, Any]:
        usual, huge = self.draw(random, 100, 0), self.draw(random, 2000, 0)
        arrivals, routes = _planned(usual)
        fixed = {"ready": arrivals, "due": np.append(usual["due"][0], arrivals[1:])}
        open_all_day = {"ready": np.zeros(2001), "due": np.full(2001, 1e7)}
        return {
            "one customer": self.draw(random, 1, 0),
            "three customers at the depot, with no demand": self.draw(random, 3, 0)
            | {"coordinates": np.zeros((4, 2)), "demands": np.zeros(4)},
            "2,000 customers with narrow windows": huge,
            "2,000 customers, one vehicle, and a day of 10 million": huge
            | open_all_day
            | {"vehicles": 1, "capacity": 1e9},
            "windows of no width, and just enough vehicles": usual
            | fixed
            | {"vehicles": routes + 1},
            "fractional times and demands, and a depot that opens late": usual
            | {key: usual[key] + 480.125 for key in ("ready", "due")}
            | {"service": usual["service"] / 3, "demands": usual["demands"] / 70, "capacity": 2.5},
        }

    def load(self, path: Path) -> Any:
        return solver_instances.vrptw(path, self)

    def between(self, instance: Any, a: Ints, b: Ints) -> Floats:
        points = instance["coordinates"]
        return np.floor(10 * METRICS["euclidean"](points[a], points[b])) / 10

    def check(self, instance: Any, routes: list[Ints]) -> None:
        if len(routes) > instance["vehicles"]:
            raise InvalidAnswerError(
                f"There are {len(routes)} routes, and {instance['vehicles']} vehicles."
            )
        for node, now in self._visits(instance, routes):
            if now > (due := instance["due"][node]) + _TOLERANCE:
                place = f"Customer {node}" if node else "The depot"
                raise InvalidAnswerError(f"{place} is reached at {now:.1f}, but is due at {due:g}.")

    def timetable(self, instance: Any, routes: list[Ints]) -> list[list[Any]]:
        """The time at which each stop's service starts."""
        unit = instance.get("_minutes")
        starts = (now for node, now in self._visits(instance, routes) if node)
        return [["start", *(hours.shown(now * unit) if unit else round(now, 1) for now in starts)]]

    def _visits(self, instance: Any, routes: list[Ints]) -> Iterator[tuple[int, float]]:
        """Each customer with the start of its service, and each return to the depot."""
        ready, service = instance["ready"].tolist(), instance["service"].tolist()
        walk = through_depot(routes)
        legs, now = self.between(instance, walk[:-1], walk[1:]).tolist(), ready[0]
        for node, leg in zip(walk[1:].tolist(), legs, strict=True):
            yield node, (now := max(now + leg, ready[node]))
            now = now + service[node] if node else ready[0]


def _planned(instance: dict[str, Any]) -> tuple[Floats, int]:
    """Each customer's time on routes that ignore the windows, and the number of those routes.

    A route starts at the farthest customer who is left, and goes on to the nearest.
    """
    points, demands, service = (instance[key] for key in ("coordinates", "demands", "service"))
    away = np.floor(10 * METRICS["euclidean"](points[:, None], points)) / 10
    latest = instance["due"][0] - np.ceil(away[0]) - service - 1
    waiting, times, routes = np.arange(len(points)) > 0, np.zeros(len(points)), 0
    while waiting.any():
        node = int(np.where(waiting, away[0], -1).argmax())
        now, room, routes = away[0, node], instance["capacity"], routes + 1
        while True:
            times[node], waiting[node], room = round(now, 1), False, room - demands[node]
            starts = now + service[node] + away[node]
            node = int(np.where(waiting, starts, np.inf).argmin())
            if not waiting[node] or demands[node] > room or (now := starts[node]) > latest[node]:
                break
    return times, routes
