"""The best candidate so far, and the baseline that it is held against."""

import math
from dataclasses import dataclass

from heuristry.events.types import BaselineScored, CandidateEvaluated, Event, SolutionFound


@dataclass(slots=True)
class Best:
    """On a MIP instance, the best is whichever experiment found the incumbent."""

    maximise: bool
    is_mip: bool
    tolerance: float
    id: int | None = None
    objective: float | None = None
    baseline: float | None = None

    def loss(self, objective: float | None) -> float:
        """Lower is better, whichever way the task points, and a failure is worst."""
        if objective is None:
            return math.inf
        return -objective if self.maximise else objective

    def margin(self, objective: float) -> float:
        """Objectives that differ by no more than this are the same."""
        return self.tolerance * max(1.0, abs(objective))

    def beats(self, objective: float | None, other: float | None) -> bool:
        return self.loss(objective) < self.loss(other) - self.margin(other or 0.0)

    def apply(self, event: Event) -> None:
        match event:
            case BaselineScored():
                self.baseline = event.objective
            case SolutionFound():
                self.id, self.objective = event.candidate, event.objective
            case CandidateEvaluated(candidate=0) if self.is_mip:
                self.baseline = self.objective
            case CandidateEvaluated(status="ok") if not self.is_mip:
                rank = self.loss(event.objective), event.candidate
                if self.id is None or rank < (self.loss(self.objective), self.id):
                    self.id, self.objective = event.candidate, event.objective
