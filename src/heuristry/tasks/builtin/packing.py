"""What the bin packing tasks share. A solution gives each item's bin."""

import math
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from heuristry.errors import InvalidAnswerError
from heuristry.tasks.answers import integers
from heuristry.tasks.builtin.benchmark import Benchmark, labelled, require_at_most
from heuristry.tasks.files.packing import read_packing
from heuristry.tasks.files.text import File, checked_capacity
from heuristry.tasks.instance_types import Packing


class PackingTask(Benchmark):
    objective = "mean number of bins"
    pooled_gap = True
    most_items: ClassVar[int]

    capacity: float | None = Field(None, gt=0, le=10**9, description="Replaces the instance's own.")

    def read_file(self, file: File) -> list[Packing]:
        found = read_packing(file)
        for instance in found:
            require_at_most(len(instance.sizes), self.most_items, "items", file.name)
        return [self.sized(instance, file.name) for instance in found]

    def sized(self, instance: Packing, source: str = "A drawn instance") -> Packing:
        if self.capacity is not None:
            units = math.floor(self.capacity / instance.unit + 1e-6)
            instance = replace(instance, capacity=units, best_known=None)
        capacity = None if instance.capacity is None else instance.capacity * instance.unit
        checked_capacity(source, capacity, instance.sizes.max() * instance.unit, "an item")
        return instance

    def score(self, instance: Packing, solution: Any) -> float:
        bins, count = integers(solution, "packing"), len(instance.sizes)
        if len(bins) != count or bins.min() < 0 or bins.max() >= count:
            raise InvalidAnswerError("The packing does not give each item a bin.")
        if np.bincount(bins, instance.sizes).max() > capacity(instance):
            raise InvalidAnswerError("A bin holds more than its capacity.")
        return float(len(np.unique(bins)))

    def reference(self, instance: Packing) -> tuple[float, str]:
        if instance.best_known:
            return instance.best_known, "the file's best known value"
        return -(-int(instance.sizes.sum()) // capacity(instance)), "the lower bound L1"

    def present(self, instance: Packing, solution: Any) -> Any:
        bins: dict[int, list[int]] = {}
        for item, number in enumerate(solution):
            bins.setdefault(int(number), []).append(item)
        return {"bins": [labelled(items, instance.labels) for items in bins.values()]}


def capacity(instance: Packing) -> int:
    assert instance.capacity is not None
    return instance.capacity
