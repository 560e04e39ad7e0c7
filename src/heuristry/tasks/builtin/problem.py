"""What the built-in problems share: varied instances from fixed seeds, and files of solutions."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from heuristry.tasks.builtin.settings import Tables
from heuristry.tasks.problem import Problem
from heuristry.tasks.spec import SPLITS

_COUNTS = {"train": 12, "val": 8, "test": 8}


class BuiltinProblem(Problem, Tables):
    name: ClassVar[str]
    sizes: ClassVar[Sequence[int]]  # Mixed, so that a set's first few instances stand for it.
    stride: ClassVar[int] = 5  # How far along `sizes` each split starts from the one before.

    size: int | None = Field(None, ge=2, le=2000, description="One size for all instances.")
    count: int | None = Field(None, ge=1, le=64, description="Instances in a set.")
    stress: bool = Field(False, description="Demand validity on tiny, huge and tight instances.")

    def instances(self, split: str) -> list[Any]:
        found, shift = [], SPLITS.index(split)
        for number in range(self.count or _COUNTS[split]):
            size = self.size or self.sizes[(number + self.stride * shift) % len(self.sizes)]
            found.append(self.draw(np.random.RandomState([shift, number]), size, number + shift))
        return found

    def extremes(self) -> list[Any]:
        named = self.extreme_instances(np.random.RandomState(0)) if self.stress else {}
        return [instance | {"_character": name} for name, instance in named.items()]

    @abstractmethod
    def extreme_instances(self, random: np.random.RandomState) -> dict[str, Any]:
        """Feasible instances at the limits of the description, by what is odd about them."""

    @abstractmethod
    def draw(self, random: np.random.RandomState, size: int, turn: int) -> dict[str, Any]:
        """`turn` takes the kinds of instance in rotation. `_character` says which it is."""

    @abstractmethod
    def written(self, instance: Any, solution: Any, objective: float) -> str:
        """A solution in the field's own format."""
