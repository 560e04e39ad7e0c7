"""The travelling salesman problem, solved by an ant colony."""

from typing import Any

from heuristry.kernels import tsp_colony
from heuristry.tasks.builtin import routing
from heuristry.tasks.builtin.colony import Colony, ant_seed, desirability
from heuristry.tasks.instance_types import Cities
from heuristry.tasks.task import Heuristic


class TspAco(Colony, routing.TspTask):
    """Travelling salesman: edge desirabilities for an ant colony."""

    name = "tsp-aco"
    description = (
        "An ant colony solves the travelling salesman problem. Each ant picks its next city with "
        "probability proportional to the edge's pheromone times its desirability. You design the "
        "desirability, which is computed once from the distances: the more sharply it favours "
        "the edges of a short tour, the better the ants do."
    )
    baseline_name = "plain inverse distance"
    baseline = '''
import numpy as np


def heuristics(distance_matrix: np.ndarray) -> np.ndarray:
    """distance_matrix has shape (n, n), positive entries, and 1 on its diagonal.

    Return an (n, n) array of finite, positive desirabilities, high for good edges.
    """
    return 1 / distance_matrix
'''
    sets = {"train": (5, [50]), "val": (64, [20, 50, 100]), "test": (64, [20, 50, 100])}
    seeds = {"train": 1234, "val": 1234, "test": 1234}

    def solve(self, instance: Cities, heuristic: Heuristic) -> Any:
        distances = routing.distances(instance, diagonal=1.0)
        edges = desirability(heuristic(distances), distances.shape)
        return tsp_colony.search(distances, edges, *self.colony(), ant_seed())
