"""The best candidate so far, and the baseline that it is held against."""

import math
from dataclasses import dataclass

from heuristry.events.types import BaselineScored, CandidateEvaluated, Event


@dataclass(slots=True)
class Best:
    maximise: bool
    id: int | None = None
    objective: float | None = None
    baseline: float | None = None

    def loss(self, objective: float | None) -> float:
        """Lower is better, whichever way the task points, and a failure is worst."""
        if objective is None:
            return math.inf
        return -objective if self.maximise else objective

    def apply(self, event: Event) -> None:
        match event:
            case BaselineScored():
                self.baseline = event.objective
            case CandidateEvaluated(status="ok"):
                rank = self.loss(event.objective), event.candidate
                if self.id is None or rank < (self.loss(self.objective), self.id):
                    self.id, self.objective = event.candidate, event.objective
