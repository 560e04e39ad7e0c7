"""What the knapsack tasks share."""

from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from heuristry.errors import InvalidAnswerError
from heuristry.tasks.answers import Floats, subset
from heuristry.tasks.builtin.benchmark import Benchmark, labelled, require_at_most
from heuristry.tasks.files.knapsack import read_knapsack
from heuristry.tasks.files.text import File, checked_capacity
from heuristry.tasks.instance_types import Knapsack

_MOST_ITEMS = 10_000
_ROUNDING = 1e-12  # A sum in another order may differ by this much.


class KnapsackTask(Benchmark):
    objective = "mean total value"
    maximise = True

    capacity: float | None = Field(None, gt=0, description="Replaces the instance's own.")

    def read_file(self, file: File) -> list[Knapsack]:
        found = [self.sized(instance) for instance in read_knapsack(file)]
        for instance in found:
            require_at_most(len(instance.values), _MOST_ITEMS, "items", file.name)
            if instance.capacities is None:
                checked_capacity(file.name, None, 0)
        return found

    def sized(self, instance: Knapsack) -> Knapsack:
        if self.capacity is None:
            return instance
        capacities = np.full(instance.weights.shape[1], self.capacity)
        return replace(instance, capacities=capacities, best_known=None)

    def score(self, instance: Knapsack, solution: Any) -> float:
        items = subset(solution, len(instance.values), "selection")
        if np.any(instance.weights[items].sum(axis=0) > capacities(instance) * (1 + _ROUNDING)):
            raise InvalidAnswerError("The chosen items weigh more than the knapsack holds.")
        return float(instance.values[items].sum())

    def present(self, instance: Knapsack, solution: Any) -> Any:
        return {"items": labelled(sorted(solution), instance.labels)}


def capacities(instance: Knapsack) -> Floats:
    assert instance.capacities is not None
    return instance.capacities


def unit(instance: Knapsack, numbers: Floats) -> float:
    """What brings a file's numbers to at most 1: a power of two, so that dividing is exact."""
    largest = float(numbers.max())
    return 2.0 ** float(np.ceil(np.log2(largest))) if instance.name and largest > 0 else 1.0
