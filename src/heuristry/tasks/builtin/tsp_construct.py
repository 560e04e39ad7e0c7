"""The travelling salesman problem, solved one city at a time."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from pydantic import Field

from heuristry.errors import InvalidAnswerError
from heuristry.tasks.answers import Floats
from heuristry.tasks.builtin import routing
from heuristry.tasks.instance_types import Cities
from heuristry.tasks.task import Heuristic

_SET = "is a Python set: convert it with list() before indexing with it"
_ARRAY = "is an integer array, nearest first"


class TspConstruct(routing.TspTask):
    """Travelling salesman: choose the next city of a tour."""

    name = "tsp-construct"
    description = (
        "A travelling salesman's tour is built one city at a time. It starts at the destination "
        "city and must return there after visiting all others. You design the rule that picks "
        "the next city."
    )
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

    def adapter(self) -> Callable[[Heuristic], Heuristic]:
        as_array = self.unvisited == "array"

        def consult(select: Heuristic, node: int, offer: Any, distances: Floats) -> Any:
            """Each call may alter its matrix. A large one is copied only once that is tried."""
            if not distances.flags.writeable:
                try:
                    return select(node, 0, offer.copy(), distances)
                except ValueError as error:
                    if "read-only" not in str(error):
                        raise
                    distances.flags.writeable = True
            return select(node, 0, offer.copy(), distances.copy())

        def build_tour(select: Heuristic, distances: Floats) -> list[int]:
            distances = distances.copy()
            tour, unvisited = [0], set(range(1, len(distances)))
            distances.flags.writeable = len(distances) <= 100
            while unvisited:
                offer: Any = unvisited
                if as_array:
                    offer = np.array(sorted(unvisited))
                    offer = offer[np.argsort(distances[tour[-1], offer], kind="stable")]
                node = consult(select, tour[-1], offer, distances)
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
        return heuristic(routing.distances(instance, diagonal=0.0))
