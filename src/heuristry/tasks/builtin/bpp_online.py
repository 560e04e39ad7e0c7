"""Bin packing in which each item must be placed before the next is seen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from heuristry.errors import InvalidAnswerError
from heuristry.tasks.builtin.packing import PackingTask, capacity
from heuristry.tasks.builtin.settings import Lenient
from heuristry.tasks.instance_types import Packing
from heuristry.tasks.task import Heuristic

# The published sets, in the order drawn: split, count, size, and whether for large bins.
_STREAM = [
    *(("train", 1, size, False) for size in (5000, 1000)),
    *(("val", 5, size, False) for size in (5000, 1000)),
    *(("test", 5, size, large) for large in (False, True) for size in (1000, 5000, 10_000)),
]


class BppOnline(PackingTask, Lenient):
    """Online bin packing: rank the bins for each item."""

    name = "bpp-online"
    description = (
        "Items arrive one at a time, and each must be put into a bin before the next is seen. You "
        "design the rule that scores the bins in which the item fits; it goes into the first bin "
        "with the highest score. Empty bins are always among those on offer."
    )
    baseline_name = "best fit"
    baseline = '''
import numpy as np


def priority(item: float, bins_remain_cap: np.ndarray) -> np.ndarray:
    """bins_remain_cap holds, as integers, the room left in each bin in which the item fits.

    Return an array of the same shape, with a score for each bin.
    """
    return -(bins_remain_cap - item)
'''
    aliases = ("score",)
    most_items = 100_000

    size: int | None = Field(None, ge=2, le=100_000, description="Items in an instance.")

    def draw(self, random: np.random.RandomState, size: int) -> Packing:
        sizes = np.round(np.minimum(45 * random.weibull(3, size), 100))
        return Packing(sizes.astype(np.int64), 100)

    def instances(self, split: str) -> Sequence[Packing]:
        """Training uses two sizes at capacities 100 and 500, unless settings choose among them."""
        random, drawn = self.stream(1234), {}
        for name, count, size, large in _STREAM:
            drawn[name, size, large] = [self.draw(random, size) for _ in range(count)]
        is_training, large = split == "train", split == "test" and self.capacity == 500
        sizes = [self.size] if self.size else [5000, 1000] if is_training else [5000]
        count = self.count or (1 if is_training else 5)
        found = [
            instance
            for size in sizes
            for instance in self.topped_up(drawn.get((split, size, large), []), split, size, count)
        ]
        if is_training and self.capacity is None:
            return found + [replace(instance, capacity=500) for instance in found]
        return [self.sized(instance) for instance in found]

    def adapter(self) -> Callable[[Heuristic], Heuristic]:
        def adapt(priority: Heuristic) -> Heuristic:
            room: Any = None
            met_nan = False

            def place(item: int, count: int = 0) -> int:
                """With a count, start afresh with so many bins, and say if a score has been NaN."""
                nonlocal room, met_nan
                if count:
                    room = np.full(count, item)
                    return met_nan
                fitting = (room >= item).nonzero()[0]
                scores = np.asarray(priority(float(item), room[fitting]))
                if scores.shape != fitting.shape or scores.dtype.kind not in "biuf":
                    raise InvalidAnswerError("Expected an array of numbers, one for each bin.")
                best = scores.argmax()
                met_nan = met_nan or bool(scores[best] != scores[best])
                room[fitting[best]] -= item
                return int(fitting[best])

            return place

        return adapt

    def solve(self, instance: Packing, heuristic: Heuristic) -> Any:
        """The sandbox holds no item before its turn, and each instance has a process of its own."""
        heuristic(capacity(instance), len(instance.sizes))
        bins = heuristic.one_by_one(instance.sizes.tolist())
        if heuristic(0, 1) is True:
            self.tolerate("A score is nan", "the first bin with such a score is taken")
        return bins
