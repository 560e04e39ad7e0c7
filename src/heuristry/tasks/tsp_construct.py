"""The travelling salesman problem, solved one city at a time."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from pydantic import Field

from heuristry.sandbox.wire import InvalidAnswerError
from heuristry.tasks.answers import Floats
from heuristry.tasks.benchmark import Benchmark
from heuristry.tasks.routing import Cities
from heuristry.tasks.task import Heuristic

_SET = "is a Python set: convert it with list() before indexing with it"
_ARRAY = "is an integer array, nearest first"


class TspConstruct(Benchmark):
    """Travelling salesman: choose the next city of a tour."""

    name = "tsp-construct"
    description = (
        "A travelling salesman's tour is built one city at a time. It starts at the destination "
        "city and must return there after visiting all others. You design the rule that picks "
        "the next city."
    )
    objective = "mean tour length"
    baseline_name = "nearest neighbour"
    baseline = f'''
import numpy as np


def select_next_node(
    current_node: int, destination_node: int, unvisited_nodes: set, distance_matrix: np.ndarray
) -> int:
    """unvisited_nodes {_SET}.
    distance_matrix has shape (n, n).

    Return one member of unvisited_nodes, not a position in it.
    """
    return min(unvisited_nodes, key=distance_matrix[current_node].__getitem__)
'''
    shard = 16
    sets = {
        "train": (64, [50]),
        "val": (64, [20, 50, 100, 200]),
        "test": (64, [20, 50, 100, 200, 500, 1000]),
    }
    seeds = {"train": 1234, "val": 1234, "test": 1234}

    unvisited: Literal["set", "array"] = Field("set", description="The type of unvisited_nodes.")

    def baseline_source(self) -> str:
        source = super().baseline_source()
        if self.unvisited == "array":
            return source.replace(_SET, _ARRAY).replace(": set,", ": np.ndarray,")
        return source

    def draw(self, random: np.random.RandomState, size: int) -> Cities:
        return Cities(random.rand(size, 2))

    def adapter(self) -> Callable[[Heuristic], Heuristic]:
        as_array = self.unvisited == "array"

        def build_tour(select: Heuristic, distances: Floats) -> list[int]:
            tour, unvisited = [0], set(range(1, len(distances)))
            while unvisited:
                offer: Any = unvisited.copy()
                if as_array:
                    offer = np.array(sorted(unvisited))
                    offer = offer[np.argsort(distances[tour[-1], offer], kind="stable")]
                node = select(tour[-1], 0, offer, distances.copy())
                if isinstance(node, np.ndarray) and node.size == 1:
                    node = node.item()
                if not isinstance(node, int | float | np.number) or node not in unvisited:
                    raise InvalidAnswerError(
                        f"It returned {str(node)[:60]}, which is not one of unvisited_nodes."
                    )
                tour.append(int(node))
                unvisited.remove(tour[-1])
            return tour

        return lambda select: lambda distances: build_tour(select, distances)

    def solve(self, instance: Cities, heuristic: Heuristic) -> Any:
        return heuristic(instance.distances())

    def score(self, instance: Cities, solution: Any) -> float:
        return instance.tour_length(solution)
