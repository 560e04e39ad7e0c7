"""Offline bin packing, solved by an ant colony."""

from typing import Any

import numpy as np
from pydantic import Field

from heuristry.errors import InvalidAnswerError
from heuristry.kernels import bpp_colony
from heuristry.tasks.answers import finite, numbers
from heuristry.tasks.builtin.benchmark import LARGEST
from heuristry.tasks.builtin.colony import Colony, ant_seed
from heuristry.tasks.builtin.packing import PackingTask, capacity
from heuristry.tasks.builtin.settings import Lenient
from heuristry.tasks.instance_types import Packing
from heuristry.tasks.task import Heuristic


class BppAco(Colony, PackingTask, Lenient):
    """Bin packing: pair desirabilities for an ant colony."""

    name = "bpp-aco"
    description = (
        "An ant colony solves the bin packing problem. Each ant fills one bin at a time, adding "
        "an item j that fits with probability proportional to the mean, over the items i already "
        "in the bin, of the pair's pheromone times its desirability. You design the desirability, "
        "which is computed once."
    )
    baseline_name = "the size of the item to add"
    baseline = '''
import numpy as np


def heuristics(demand: np.ndarray, capacity: int) -> np.ndarray:
    """demand holds the n item sizes, as integers.

    Return an (n, n) array of finite, positive desirabilities: entry [i, j] is for adding item j
    to a bin that holds item i.
    """
    return np.tile(demand / demand.max(), (len(demand), 1))
'''
    sets = {"train": (5, [500]), "val": (64, [120, 500, 1000]), "test": (64, [120, 500, 1000])}
    seeds = {"train": 5, "val": 3, "test": 4}
    most_items = LARGEST

    ants: int = Field(20, ge=1, le=10_000, description="Ants in the colony.")
    iterations: int = Field(15, ge=1, le=100_000, description="Rounds of building and depositing.")
    decay: float = Field(0.95, gt=0, le=1, description="The share of pheromone kept each round.")

    def draw(self, random: np.random.RandomState, size: int) -> Packing:
        return self.sized(Packing(random.randint(20, 101, size), 150))

    def solve(self, instance: Packing, heuristic: Heuristic) -> Any:
        sizes, room = instance.sizes, capacity(instance)
        pairs = np.maximum(numbers(heuristic(sizes, room), sizes.shape * 2), 0)
        if np.isinf(pairs).any():
            self.tolerate("An entry is not finite", "an infinity counts as a million")
        pairs = finite(np.minimum(pairs, 1e6))
        if not pairs.any():
            raise InvalidAnswerError("No desirability is positive.")
        pairs = np.clip(pairs, 1e-6, 1e6)
        pairs = np.maximum(pairs / pairs.max(), 1e-6)
        problem = sizes.astype(float), float(room), pairs
        return bpp_colony.search(*problem, *self.colony(), ant_seed())
