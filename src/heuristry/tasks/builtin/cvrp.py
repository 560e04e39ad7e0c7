"""Capacitated vehicle routing, for a whole solver.

Instances are drawn much as Uchoa and others (2017) describe for their X set.
"""

from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field

from heuristry.tasks.answers import Floats, Ints
from heuristry.tasks.builtin.fleets import PATTERNS, ROUTES, Fleet, places
from heuristry.tasks.files import solver_instances
from heuristry.tasks.instance_types import METRICS

_DEMANDS = {
    "unit demands": (1, 1),
    "demands of 1 to 10": (1, 10),
    "demands of 50 to 100": (50, 100),
    "demands of 1 to 100": (1, 100),
    "demands of 5 to 10": (5, 10),
    "small or large demands by quadrant": (1, 50),
    "many small demands and a few large": (1, 10),
}
_STOPS = 10, 5, 15, 7, 20, 4, 23, 9, 6, 13, 17, 8, 11  # On a route, on average.


class Cvrp(Fleet):
    """Capacitated vehicle routing: a whole solver."""

    name = "cvrp"
    description = (
        "Solve the capacitated vehicle routing problem. Node 0 is the depot, and the others are "
        "customers: from 1 to 2,000 of them. Each route leaves the depot, serves customers whose "
        "`demands` sum to at most `capacity`, and returns. Any number of routes is allowed, and "
        "their total distance is minimised. Demands and the capacity need not be whole.\n\n"
        "`distances` is usually empty. Then a distance is the Euclidean one between two rows of "
        "`coordinates`, rounded to the nearest integer. Otherwise it is the full symmetric matrix, "
        f"of real numbers on any scale, and the coordinates are only a rough guide.\n\n{ROUTES}"
    )
    baseline_name = "nearest neighbour"
    baseline = """
import numpy as np


def solve(instance, seconds, seed):
    places, demands, matrix = instance["coordinates"], instance["demands"], instance["distances"]
    waiting, routes = np.arange(len(demands)) > 0, []
    while waiting.any():
        route, here, room = [], 0, instance["capacity"]
        while (options := waiting & (demands <= room)).any():
            away = matrix[here] if len(matrix) else np.hypot(*(places - places[here]).T)
            here = int(np.where(options, away, np.inf).argmin())
            route.append(here)
            waiting[here], room = False, room - demands[here]
        routes.append(route)
    return routes
"""
    sizes = 400, 150, 800, 250, 600, 200, 1000, 120, 500, 300, 700, 350

    rounding: Literal["file", "none"] = Field("file", description="Round as a file's metric says.")

    def draw(self, random: np.random.RandomState, size: int, turn: int) -> dict[str, Any]:
        pattern, (mix, (least, most)) = PATTERNS[turn % 3], [*_DEMANDS.items()][turn % 7]
        depot = ("central", "corner", "random", "random")[turn % 4]
        points = places(random, size + 1, pattern, 1000, random.randint(3, 9), 40)
        points[0] = {"central": (500, 500), "corner": (0, 0)}.get(depot, points[0])
        demands = random.randint(least, most + 1, size + 1).astype(float)
        if mix.startswith("many"):
            large = random.rand(size + 1) < random.uniform(0.05, 0.3)
            demands[large] = random.randint(50, 101, large.sum())
        if mix.endswith("quadrant"):
            demands += 50 * ((points[:, 0] < 500) == (points[:, 1] < 500))
        demands[0], stops = 0, _STOPS[turn % 13] + random.uniform(-0.5, 0.5)
        matrix = np.zeros((0, 0))
        if turn == 1 and size <= 300:  # Roads are longer than straight lines, by varying amounts.
            detours = random.uniform(0.55, 0.7, (size + 1, size + 1))
            matrix = (
                METRICS["euclidean"](points[:, None], points) * (detours + detours.T) / 50
            ).round(3)
        roads = ", a distance matrix" * bool(matrix.size)
        return {
            "capacity": float(max(demands.max(), np.ceil(stops * demands[1:].mean()))),
            "coordinates": points,
            "demands": demands,
            "distances": matrix,
            "_character": f"{size} customers, {pattern}, {depot} depot, {mix}, "
            f"about {stops:.0f} a route{roads}",
        }

    def extreme_instances(self, random: np.random.RandomState) -> dict[str, Any]:
        usual, roads = self.draw(random, 60, 3), self.draw(random, 60, 1)
        huge, demands = self.draw(random, 2000, 3), usual["demands"]
        return {
            "one customer": self.draw(random, 1, 0),
            "three customers at the depot, with no demand": self.draw(random, 3, 0)
            | {"coordinates": np.zeros((4, 2)), "demands": np.zeros(4)},
            "2,000 customers that all fit one vehicle": huge | {"capacity": 1e9},
            "2,000 customers, of whom few can share a vehicle": huge | {"capacity": 100.0},
            "coordinates of up to 100 million, and fractional demands": usual
            | {"coordinates": usual["coordinates"] * 1e5, "demands": demands / 70, "capacity": 2.5},
            "a matrix of distances below 0.01": roads | {"distances": roads["distances"] / 1e4},
        }

    def load(self, path: Path) -> Any:
        return solver_instances.cvrp(path, self)

    def between(self, instance: Any, a: Ints, b: Ints) -> Floats:
        points, matrix = instance["coordinates"], instance["distances"]
        lengths: Floats = matrix[a, b] if matrix.size else METRICS["EUC_2D"](points[a], points[b])
        return lengths
