"""What a run has spent."""

from dataclasses import dataclass

from heuristry.events.types import CandidateProposed, Event, TrialsScored, WorkOrdered, WorkSettled


@dataclass(slots=True)
class Budget:
    evaluations: int = 0
    trials: int = 0  # Of tuning. Only in the method tune are they evaluations too.
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0
    doubtful_usd: float = 0.0
    priced: bool = True  # False once a model without a price has been called.

    def apply(self, event: Event) -> None:
        match event:
            case CandidateProposed(origin="model"):
                self.evaluations += 1
            case TrialsScored(job="try"):
                self.trials += len(event.points)
                self.evaluations += len(event.points) * event.charged
            case WorkOrdered(reserved_usd=None):
                self.priced = False
            case WorkSettled():
                self.model_calls += event.reply is not None
                self.input_tokens += event.input_tokens or 0
                self.output_tokens += event.output_tokens or 0
                self.cost_usd += event.cost_usd
                self.doubtful_usd += event.doubtful_usd
