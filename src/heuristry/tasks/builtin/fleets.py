"""What the two vehicle routing problems share."""

from abc import abstractmethod
from typing import Any

import numpy as np
from pydantic import Field

from heuristry.errors import InvalidAnswerError
from heuristry.tasks import pictures
from heuristry.tasks.answers import Floats, Ints, integers
from heuristry.tasks.builtin.problem import BuiltinProblem
from heuristry.tasks.builtin.settings import Depots
from heuristry.tasks.instance_types import through_depot

ROUTES = (
    "A solution is a list of routes, and a route lists its customers in order, without the depot, "
    "as in [[3, 1], [2]]. Every customer must be in exactly one route."
)
PATTERNS = "scattered", "clustered", "partly clustered"


class Fleet(BuiltinProblem, Depots):
    objective = "mean distance"

    capacity: float | None = Field(None, gt=0, le=1e15, description="Replaces a file's own.")

    @abstractmethod
    def between(self, instance: Any, a: Ints, b: Ints) -> Floats: ...

    def check(self, instance: Any, routes: list[Ints]) -> None:
        """Whatever else the routes must keep to."""

    def score(self, instance: Any, solution: Any) -> float:
        routes = _routes(solution)
        demands, served = instance["demands"], np.concatenate([[0], *routes])
        if (strays := served[1:][(served[1:] < 1) | (served[1:] >= len(demands))]).size:
            raise InvalidAnswerError(
                f"{strays[0]} is none of the customers 1 to {len(demands) - 1}."
            )
        visits = np.bincount(served, minlength=len(demands))
        if (wrong := np.flatnonzero(visits != 1)).size:
            raise InvalidAnswerError(f"Customer {wrong[0]} is served {visits[wrong[0]]} times.")
        for route in routes:
            if (load := demands[route].sum()) > instance["capacity"] * (1 + 1e-9):
                raise InvalidAnswerError(
                    f"The route that starts with customer {route[0]} carries {load:g}, and the "
                    f"capacity is {instance['capacity']:g}."
                )
        self.check(instance, routes)
        walk = through_depot(routes)
        return round(float(self.between(instance, walk[:-1], walk[1:]).sum()), 6)

    def reference(self, instance: Any) -> tuple[float, str] | None:
        if "_character" not in instance:
            return instance["_best_known"] and (instance["_best_known"], "the best known solution")
        program: dict[str, Any] = {}
        exec(self.baseline_source(), program)
        return self.score(instance, program["solve"](instance, 0, 0)), self.baseline_name

    def picture(self, instance: Any, solution: Any, axes: Any) -> None:
        walks, names = [[0, *route] for route in solution if route], instance.get("_labels", ())
        pictures.routes(axes, instance["coordinates"], walks, names, "_on_globe" in instance)

    def written(self, instance: Any, solution: Any, objective: float) -> str:
        routes = enumerate(filter(None, solution), 1)
        lines = [f"Route #{number}: {' '.join(map(str, route))}\n" for number, route in routes]
        return f"{''.join(lines)}Cost {objective:.12g}\n"

    def table(self, instance: Any, solution: Any) -> list[list[Any]]:
        """A row for each stop. It ends with the columns of the user's that had no other use."""
        routes = _routes(solution)
        sizes, nodes = [len(route) for route in routes], np.concatenate(routes)
        walks = (through_depot([route]) for route in routes)
        lengths = [self.between(instance, walk[:-1], walk[1:]).sum() for walk in walks]
        loads = [instance["demands"][route].sum() for route in routes]
        labels = instance.get("_labels")
        unit = f" ({instance['_unit']})" if instance.get("_unit") else ""
        columns = [
            ["route", *np.repeat(range(1, len(routes) + 1), sizes).tolist()],
            ["stop", *(stop + 1 for size in sizes for stop in range(size))],
            ["name", *(labels[n] for n in nodes)] if labels else ["customer", *nodes.tolist()],
            *self.timetable(instance, routes),
            ["demand", *map(_shown, instance["demands"][nodes])],
            ["route load", *map(_shown, np.repeat(loads, sizes))],
            [f"route distance{unit}", *map(_shown, np.repeat(lengths, sizes))],
            *([name, *(cells[n] for n in nodes)] for name, *cells in instance.get("_unused", ())),
        ]
        return [list(row) for row in zip(*columns, strict=True)]

    def timetable(self, instance: Any, routes: list[Ints]) -> list[list[Any]]:
        """The table's columns of times, if it has any."""
        return []


def _routes(solution: Any) -> list[Ints]:
    if not isinstance(solution, list):
        raise InvalidAnswerError("The solution is not a list of routes.")
    return [found for route in solution if (found := integers(route, "route")).size]


def _shown(amount: float) -> float:
    return int(amount) if amount == int(amount) else round(float(amount), 6)


def places(
    random: np.random.RandomState,
    count: int,
    pattern: str,
    side: float,
    clusters: int,
    spread: float,
) -> Floats:
    """Whole coordinates in a square. Clusters thin out with the distance from their centres."""
    points = random.uniform(0, side, (count, 2))
    grouped = count * {"scattered": 0, "clustered": 2, "partly clustered": 1}[pattern] // 2
    centres = random.uniform(0.05 * side, 0.95 * side, (clusters, 2))
    angles, radii = random.uniform(0, 2 * np.pi, grouped), random.gamma(2, spread, grouped)
    offsets = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    points[:grouped] = centres[random.randint(len(centres), size=grouped)] + offsets
    shuffled: Floats = random.permutation(points).clip(0, side).round()
    return shuffled
