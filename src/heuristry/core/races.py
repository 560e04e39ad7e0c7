"""Comparing two solvers by their results on the same instances and seeds.

Instances differ in scale, so what is averaged is a difference in percent, and never an objective.
"""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple, Protocol

CHECKPOINTS = 3, 5, 9, 17, 33  # After so many instances, a clear loser is dropped.
EXTREME_SHARE = 0.25  # Of the time for an instance, on one of a problem's extremes.


class Results(Protocol):
    @property
    def per_instance(self) -> tuple[float, ...]: ...

    @property
    def gaps(self) -> tuple[float, ...]: ...


class Rival(NamedTuple):
    """The training results of the solver to beat."""

    objective: float
    per_instance: tuple[float, ...]
    gaps: tuple[float, ...]
    maximise: bool

    def estimate(self, ours: Results) -> float:
        """Its own mean objective, made worse by as much as these results are worse than its."""
        loss = abs(self.objective) * deficit(ours, self, self.maximise) / 100
        return self.objective + (-loss if self.maximise else loss)

    def clearly_beats(self, ours: Results) -> bool:
        return is_clear(deficits(ours, self, self.maximise))


def is_clear(found: Sequence[float]) -> bool:
    """Whether these deficits show a loss, by a one-sided paired t-test at about 95%."""
    if len(found) < 2:
        return found[0] > 0
    quantile = 1.645 + 2.55 / (len(found) - 1)  # Close to that of Student's t.
    return statistics.mean(found) > quantile * standard_error(found)


def standard_error(found: Sequence[float]) -> float:
    return statistics.stdev(found) / math.sqrt(len(found)) if found[1:] else 0.0


def deficits(ours: Results, theirs: Results, maximise: bool) -> list[float]:
    """How much worse ours is on each instance, in percent of its reference or of the larger."""
    if ours.gaps and theirs.gaps:
        return [a - b for a, b in zip(ours.gaps, theirs.gaps, strict=False)]
    pairs = zip(ours.per_instance, theirs.per_instance, strict=False)
    return [100 * (b - a if maximise else a - b) / (max(abs(a), abs(b)) or 1) for a, b in pairs]


def deficit(ours: Results, theirs: Results, maximise: bool) -> float:
    return statistics.mean(deficits(ours, theirs, maximise))


def margin(found: Sequence[float]) -> str:
    """Deficits in words, as in "0.210% better than"."""
    behind = statistics.mean(found)
    return (
        f"{abs(behind):.3f}% {'worse' if behind > 0 else 'better'} than" if behind else "level with"
    )
