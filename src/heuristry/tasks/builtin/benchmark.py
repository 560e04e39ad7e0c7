"""What the built-in tasks share: published data sets made from their seeds, or the user's files."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from heuristry.errors import InputError
from heuristry.tasks import pictures
from heuristry.tasks.builtin.settings import Tables
from heuristry.tasks.files.folders import each_read
from heuristry.tasks.files.text import MOST_INSTANCES, Choices, File
from heuristry.tasks.spec import SPLITS
from heuristry.tasks.task import Task

LARGEST = 2000
_OWN_SEEDS = 100_000_000


class Benchmark(Task, Tables):
    name: ClassVar[str]
    # By split: how many instances of which sizes, in the order drawn.
    sets: ClassVar[Mapping[str, tuple[int, Sequence[int]]]]
    # By split. Splits with the same seed continue one stream.
    seeds: ClassVar[Mapping[str, int]]
    # So many drawn instances may share a process, if the candidate is quick.
    bundle: ClassVar[int] = 1

    size: int | None = Field(None, ge=2, le=LARGEST, description="Instance size.")
    count: int | None = Field(None, ge=1, le=MOST_INSTANCES, description="Instances in a set.")
    hold_out: float = Field(0.25, ge=0, le=0.5, description="The share of your own kept unseen.")

    @abstractmethod
    def draw(self, random: Any, size: int) -> Any:
        """The next instance of a stream."""

    @abstractmethod
    def read_file(self, file: File) -> Sequence[Any]:
        """The instances in a file of the user's, ready to solve."""

    def picture(self, instance: Any, solution: Any, axes: Any) -> None:
        pictures.benchmark(axes, instance, solution)

    def stream(self, seed: int) -> Any:
        return np.random.RandomState(seed)

    def instances(self, split: str) -> Sequence[Any]:
        """The published set of this size. Other sizes, and any more instances, are our own."""
        size, count = self.size or self.sets["train"][1][0], self.count or self.sets[split][0]
        return self.topped_up(self._published(split, size), split, size, count)

    def topped_up(self, published: list[Any], split: str, size: int, count: int) -> list[Any]:
        own = self.stream(_OWN_SEEDS * (1 + SPLITS.index(split)) + size)
        return [*published[:count], *(self.draw(own, size) for _ in range(count - len(published)))]

    def supplied(self, files: Mapping[str, bytes]) -> list[Any]:
        """The instances in the user's files."""
        if self.size or self.count:
            raise InputError("A size or a count cannot be given together with --instances.")
        found: list[Any] = []

        def read(name: str) -> Sequence[Any]:
            return self.read_file(File(name, files[name], Choices.of(self)))

        for name, instances in each_read(files, read):
            found += instances
            if len(found) > MOST_INSTANCES:
                raise InputError(f"With {name}, the instances pass the limit of {MOST_INSTANCES}.")
        return found

    def _published(self, split: str, size: int) -> list[Any]:
        if size not in self.sets[split][1]:
            return []
        random = self.stream(self.seeds[split])
        for earlier in (name for name in SPLITS if self.seeds[name] == self.seeds[split]):
            count, sizes = self.sets[earlier]
            for each in sizes:
                drawn = [self.draw(random, each) for _ in range(count)]
                if (earlier, each) == (split, size):
                    return drawn
        raise AssertionError("The split's own stream holds the set.")


def labelled(indices: Iterable[Any], labels: Sequence[str]) -> list[str | int]:
    """Nodes or items by the file's own names for them, or else counted from 0."""
    return [labels[index] if labels else int(index) for index in indices]


def require_at_most(count: int, limit: int, what: str, file: str) -> None:
    if count > limit:
        raise InputError(f"{file} has {count:,} {what}, and this task takes at most {limit:,}.")
