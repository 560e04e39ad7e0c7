"""The verifier's share of every search: the baseline, each candidate, and the closing score."""

from heuristry.events.types import (
    BaselineScored,
    CandidateEvaluated,
    Event,
    HeldOutScored,
    WorkOrdered,
)
from heuristry.messages import Setback, Trial, Verdict
from heuristry.methods.method import Decisions, Request
from heuristry.projections.state import Record, State

ROLE = "verifier"
SCORE, HOLD_OUT = "score", "hold_out"


def decide(state: State) -> Decisions:
    """Score the baseline, then every candidate but a twin, which copies its verdict."""
    if state.best.baseline is None:
        return [_request(SCORE, None)]
    decisions: list[Event | Request] = []
    for candidate in state.graph.unscored.values():
        twin = state.graph.scored_twin[candidate.fingerprint]
        if twin is candidate:
            decisions.append(_request(SCORE, candidate.id))
        elif twin.status != "pending":
            verdict = twin.status, twin.objective, twin.error, twin.seconds
            decisions.append(CandidateEvaluated(candidate.id, *verdict, copy_of=twin.id))
    return decisions


def closing(record: Record) -> list[Request]:
    """Score the winner and the baseline on instances that the search never saw."""
    best = record.state.best.id
    if best is None or not record.state.task["instances"]["test"]["count"]:
        return []
    return [_request(HOLD_OUT, number) for number in (best, None) if number not in record.held_out]


def trial(state: State, job: str, candidate: int | None) -> Trial:
    code = state.task["baseline"] if candidate is None else state.graph.candidates[candidate].code
    return Trial(code, "test" if job == HOLD_OUT else "train", state.solver_seed)


def read(order: WorkOrdered, verdict: Verdict) -> list[Event]:
    number, status, objective = order.candidate, verdict.status, verdict.objective
    if order.job == HOLD_OUT:
        details = verdict.per_instance, verdict.gap_percent, verdict.error
        return [HeldOutScored(number, status, objective, *details)]
    if number is not None:
        return [CandidateEvaluated(number, status, objective, verdict.error, verdict.seconds)]
    if verdict.objective is None:
        raise Setback("fatal", f"The task's own baseline failed: {verdict.error}")
    return [BaselineScored(verdict.objective, verdict.seconds)]


def _request(job: str, candidate: int | None) -> Request:
    return Request(f"{job}/{'baseline' if candidate is None else candidate}", job, {}, candidate)
