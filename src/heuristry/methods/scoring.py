"""The verifier's share of a search for a heuristic: each candidate, and the closing score."""

import json

from heuristry.events.blobs import Blobs
from heuristry.events.types import (
    CandidateEvaluated,
    Event,
    HeldOutScored,
    WorkOrdered,
)
from heuristry.messages import Findings, Trial, Verdict
from heuristry.methods.method import Decisions, Request
from heuristry.projections.state import Record, State

ROLE = "verifier"
SCORE, HOLD_OUT = "score", "hold_out"


def decide(state: State) -> Decisions:
    """Score every candidate but a twin, which copies its verdict."""
    decisions: list[Event | Request] = []
    for candidate in state.graph.unscored.values():
        twin = state.graph.scored_twin[candidate.fingerprint]
        if twin is candidate:
            decisions.append(_request(SCORE, candidate.id))
        elif twin.status != "pending":
            verdict = twin.status, twin.objective, twin.error, twin.seconds, twin.feedback
            decisions.append(CandidateEvaluated(candidate.id, *verdict, copy_of=twin.id))
    return decisions


def closing(record: Record) -> list[Request]:
    """Score the winner and the baseline on instances that the search never saw."""
    best = record.state.best.id
    if best is None or not record.state.task["instances"]["test"]["count"]:
        return []
    return [_request(HOLD_OUT, number) for number in (best, None) if number not in record.held_out]


def is_ready(state: State) -> bool:
    return True


def work(state: State, request: Request, elapsed: float) -> Trial:
    number = request.candidate
    code = state.task["baseline"] if number is None else state.graph.candidates[number].code
    if request.job == HOLD_OUT:
        return Trial(
            code, "test", state.solver_seed, count=state.task["instances"]["test"]["count"]
        )
    return Trial(code, "train", state.solver_seed)


def read(
    state: State, order: WorkOrdered, verdict: Verdict | Findings, blobs: Blobs
) -> list[Event]:
    assert isinstance(verdict, Verdict)
    number, status, objective = order.candidate, verdict.status, verdict.objective
    # A score that a clock cut short cannot be repeated, so its solutions are kept as the proof.
    proof = blobs.add(json.dumps(verdict.solutions).encode()) if verdict.cut_short else None
    if order.job == HOLD_OUT:
        details = verdict.per_instance, verdict.gap_percent, verdict.error
        return [HeldOutScored(number, status, objective, *details, solutions=proof)]
    assert number is not None
    notes = verdict.error, verdict.seconds, verdict.feedback
    return [CandidateEvaluated(number, status, objective, *notes, solutions=proof)]


def _request(job: str, candidate: int | None) -> Request:
    return Request(f"{job}/{'baseline' if candidate is None else candidate}", job, {}, candidate)
