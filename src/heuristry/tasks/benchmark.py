"""What the built-in tasks share: published data sets, made again from their seeds."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from heuristry.tasks.task import SPLITS, Task

LARGEST = 2000
_CLOSING_COUNT = 64
_OWN_SEED = 20_260_101


class Benchmark(Task):
    # By split: how many instances of which sizes, in the order drawn.
    sets: ClassVar[Mapping[str, tuple[int, Sequence[int]]]]
    # By split. Splits with the same seed continue one stream.
    seeds: ClassVar[Mapping[str, int]]

    size: int | None = Field(None, ge=2, le=LARGEST, description="Instance size.")
    count: int | None = Field(None, ge=1, le=1000, description="Instances in the set.")

    @abstractmethod
    def draw(self, random: np.random.RandomState, size: int) -> Any:
        """The next instance of a stream."""

    def instances(self, split: str) -> Sequence[Any]:
        """The published set of this size. Other sizes, and any more instances, are our own."""
        size = self.size or self.sets["train"][1][0]
        count = self.count or min(self.sets[split][0], _CLOSING_COUNT)
        published = self._published(split, size)[:count]
        own = np.random.RandomState([_OWN_SEED, SPLITS.index(split), size])
        return [*published, *(self.draw(own, size) for _ in range(count - len(published)))]

    def _published(self, split: str, size: int) -> list[Any]:
        if size not in self.sets[split][1]:
            return []
        random = np.random.RandomState(self.seeds[split])
        for earlier in (name for name in SPLITS if self.seeds[name] == self.seeds[split]):
            count, sizes = self.sets[earlier]
            for each in sizes:
                drawn = [self.draw(random, each) for _ in range(count)]
                if (earlier, each) == (split, size):
                    return drawn
        raise AssertionError("The split's own stream holds the set.")
