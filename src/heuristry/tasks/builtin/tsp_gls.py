"""The travelling salesman problem, solved by guided local search."""

from typing import Any

import numpy as np
from pydantic import Field

from heuristry.kernels import tsp_gls
from heuristry.tasks.answers import numbers
from heuristry.tasks.builtin import routing
from heuristry.tasks.builtin.settings import Lenient
from heuristry.tasks.instance_types import Cities
from heuristry.tasks.task import Heuristic


class TspGls(routing.TspTask, Lenient):
    """Travelling salesman: which edges guided local search should penalise."""

    name = "tsp-gls"
    description = (
        "Guided local search solves the travelling salesman problem. To escape a local optimum, "
        "it penalises the tour's edge with the highest badness / (1 + its penalties so far), and "
        "searches on. You design the badness, which is computed once from the distances."
    )
    baseline_name = "the distance itself"
    baseline = '''
import numpy as np


def heuristics(distance_matrix: np.ndarray) -> np.ndarray:
    """distance_matrix has shape (n, n), positive entries, and 1e-5 on its diagonal.

    Return an (n, n) array of finite, positive numbers, high for edges that a short tour avoids.
    """
    return distance_matrix
'''
    sets = {
        "train": (10, [200]),
        "val": (64, [20, 50, 100, 200]),
        "test": (64, [20, 50, 100, 200, 500, 1000]),
    }
    seeds = {"train": 5, "val": 3, "test": 4}
    bundle = 16

    moves: int = Field(30, ge=1, le=10_000, description="Moves in a perturbation.")
    iterations: int = Field(1200, ge=0, le=10**6, description="Perturbations in all.")

    def solve(self, instance: Cities, heuristic: Heuristic) -> Any:
        distances = routing.distances(instance, diagonal=1e-5)
        guide = numbers(heuristic(distances), distances.shape)
        np.fill_diagonal(guide, 0.0)
        if not np.isfinite(guide).all():
            self.tolerate("An entry is not finite", "an edge with nan is never penalised")
            guide = np.nan_to_num(guide, nan=0.0, posinf=1e300, neginf=0.0)
        return tsp_gls.search(distances, guide, self.moves, self.iterations)
