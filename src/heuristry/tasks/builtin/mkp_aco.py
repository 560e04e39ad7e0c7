"""The multidimensional knapsack problem, solved by an ant colony."""

from typing import Any

import numpy as np
from pydantic import Field

from heuristry.kernels import mkp_colony
from heuristry.tasks.builtin.colony import Colony, ant_seed, desirability
from heuristry.tasks.builtin.knapsacks import KnapsackTask, capacities, unit
from heuristry.tasks.instance_types import Knapsack
from heuristry.tasks.task import Heuristic


class MkpAco(Colony, KnapsackTask):
    """Multidimensional knapsack: item desirabilities for an ant colony."""

    name = "mkp-aco"
    description = (
        "An ant colony solves the multidimensional knapsack problem. Each ant adds items that "
        "still fit in every dimension, with probability proportional to the item's pheromone "
        "times its desirability. You design the desirability, which is computed once."
    )
    baseline_name = "prize over total weight"
    baseline = '''
import numpy as np


def heuristics(prize: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """prize has shape (n,). weight has shape (n, m), and each of the m capacities is 1.

    Return an (n,) array of finite, positive desirabilities, high for good items.
    """
    return prize / (weight.sum(axis=1) + 1e-12)
'''
    sets = {
        "train": (5, [100]),
        "val": (5, [100, 300, 500]),
        "test": (64, [100, 200, 300, 500, 1000]),
    }
    seeds = {"train": 1234, "val": 3456, "test": 4567}

    ants: int = Field(10, ge=1, le=10_000, description="Ants in the colony.")
    iterations: int = Field(50, ge=1, le=100_000, description="Rounds of building and depositing.")

    def draw(self, random: np.random.RandomState, size: int) -> Knapsack:
        prizes, weights = random.rand(size), random.rand(size, 5)
        weights /= random.uniform(weights.max(axis=0), weights.sum(axis=0))
        return self.sized(Knapsack(prizes, weights, np.ones(5)))

    def solve(self, instance: Knapsack, heuristic: Heuristic) -> Any:
        prizes, limits = instance.values / unit(instance, instance.values), capacities(instance)
        items = desirability(heuristic(prizes, instance.weights / limits), prizes.shape)
        weights, limits = np.ascontiguousarray(instance.weights), np.ascontiguousarray(limits)
        return mkp_colony.search(prizes, weights, limits, items, *self.colony(), ant_seed())

    def reference(self, instance: Knapsack) -> tuple[float, str] | None:
        return (instance.best_known, "the file's best known value") if instance.best_known else None
