"""The knapsack problem, solved one item at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np

from heuristry.errors import InputError, InvalidAnswerError
from heuristry.tasks.answers import Floats
from heuristry.tasks.builtin.knapsacks import KnapsackTask, capacities, unit
from heuristry.tasks.files.text import File
from heuristry.tasks.instance_types import Knapsack
from heuristry.tasks.task import Heuristic

_OPTIMUM_SECONDS = 10.0


class KpConstruct(KnapsackTask):
    """Knapsack: choose the next item to pack."""

    name = "kp-construct"
    description = (
        "A knapsack is filled one item at a time, until no item fits. You design the rule that "
        "picks the next item."
    )
    baseline_name = "the best ratio of value to weight"
    baseline = '''
import numpy as np


def select_next_item(remaining_capacity: float, weights: np.ndarray, values: np.ndarray) -> int:
    """weights and values describe every item not yet taken, those that are too heavy included.

    Return the index of an item whose weight is at most remaining_capacity.
    """
    ratios = values / np.maximum(weights, 1e-12)
    return int(np.argmax(np.where(weights <= remaining_capacity, ratios, -1)))
'''
    shard = 16
    sets = {"train": (64, [100]), "val": (64, [50, 100, 200]), "test": (1000, [50, 100, 200, 500])}
    seeds = {"train": 3333, "val": 3333, "test": 3333}

    def draw(self, random: np.random.RandomState, size: int) -> Knapsack:
        items, capacity = random.rand(size, 2), 12.5 if size == 50 else 25
        return self.sized(Knapsack(items[:, 1], items[:, :1], np.array([capacity])))

    def read_file(self, file: File) -> list[Knapsack]:
        found = super().read_file(file)
        if any(instance.weights.shape[1] > 1 for instance in found):
            raise InputError(
                f"The items of {file.name} have several weights. Use mkp-aco for those."
            )
        return found

    def adapter(self) -> Callable[[Heuristic], Heuristic]:
        def fill(select: Heuristic, room: float, weights: Floats, values: Floats) -> list[int]:
            left, taken = np.arange(len(weights)), []
            while left.size and weights[left].min() <= room:
                index = select(room, weights[left], values[left])
                if not isinstance(index, int | np.integer) or not 0 <= index < left.size:
                    raise InvalidAnswerError(
                        f"It returned {str(index)[:60]}, which is no index of an item."
                    )
                taken.append(int(left[int(index)]))
                if weights[taken[-1]] > room:
                    raise InvalidAnswerError("It chose an item heavier than remaining_capacity.")
                room -= float(weights[taken[-1]])
                left = left[left != taken[-1]]
            return taken

        return lambda select: lambda *instance: fill(select, *instance)

    def solve(self, instance: Knapsack, heuristic: Heuristic) -> Any:
        weight, value = unit(instance, instance.weights), unit(instance, instance.values)
        room = float(capacities(instance)[0]) / weight
        return heuristic(room, instance.weights[:, 0] / weight, instance.values / value)

    def reference(self, instance: Knapsack) -> tuple[float, str] | None:
        import highspy

        solver = highspy.Highs()
        solver.silent()
        options = {"threads": 1, "time_limit": _OPTIMUM_SECONDS, "mip_feasibility_tolerance": 1e-9}
        for option, setting in (options | {"mip_rel_gap": 0.0, "mip_abs_gap": 0.0}).items():
            solver.setOptionValue(option, setting)
        taken, room = solver.addBinaries(len(instance.values)), float(capacities(instance)[0])
        solver.addConstr(solver.qsum(taken * instance.weights[:, 0]) <= room)
        solver.maximize(solver.qsum(taken * instance.values))
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        return float(instance.values[solver.vals(taken) > 0.5].sum()), "the exact optimum"
