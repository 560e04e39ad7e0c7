"""The verifier's share of a search for a heuristic: candidates, tuning, closing scores."""

import json

from heuristry.events.blobs import Blobs
from heuristry.events.types import (
    CandidateEvaluated,
    Event,
    HeldOutScored,
    WorkOrdered,
)
from heuristry.messages import Batch, Findings, Sweep, Trial, Verdict
from heuristry.methods.method import Decisions, Request
from heuristry.methods.tuning import schedule
from heuristry.projections.state import State

ROLE = "verifier"
SCORE, HOLD_OUT = "score", "hold_out"
CLOSING = HOLD_OUT, schedule.RETEST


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
    return decisions or schedule.decide(state)


def closing(state: State) -> Decisions:
    """Score the winner and the baseline on instances, and seeds, that the search never saw."""
    if state.tuning.current or state.best.id is None:
        return schedule.conclude(state)
    rivals, requests = (state.best.id, None), []
    if state.task["instances"]["test"]["count"]:
        requests += [_request(HOLD_OUT, number) for number in rivals]
    if state.is_noisy:
        requests += [schedule.retest(state, number) for number in rivals]
    return requests


def is_ready(state: State) -> bool:
    return not schedule.holds_the_floor(state)


def work(state: State, request: Request, elapsed: float) -> Trial | Batch:
    if request.job in schedule.JOBS:
        return schedule.batch(state, request)
    code = state.code_of(request.candidate)
    if request.job == HOLD_OUT:
        return Trial(
            code, "test", state.solver_seed, count=state.task["instances"]["test"]["count"]
        )
    return Trial(code, "train", state.solver_seed)


def read(
    state: State, order: WorkOrdered, verdict: Verdict | Sweep | Findings, blobs: Blobs
) -> list[Event]:
    if order.job in schedule.JOBS:
        return schedule.read(order, verdict if isinstance(verdict, Sweep) else None)
    assert isinstance(verdict, Verdict)
    number, status, objective = order.candidate, verdict.status, verdict.objective
    # A score that a clock cut short cannot be repeated, so its solutions are kept as the proof.
    proof = blobs.add(json.dumps(verdict.solutions).encode()) if verdict.cut_short else None
    if order.job == HOLD_OUT:
        details = verdict.per_instance, verdict.gap_percent, verdict.error
        return [HeldOutScored(number, status, objective, *details, proof, verdict.gaps)]
    assert number is not None
    notes = verdict.error, verdict.seconds, verdict.feedback
    return [CandidateEvaluated(number, status, objective, *notes, solutions=proof)]


def _request(job: str, candidate: int | None) -> Request:
    return Request(f"{job}/{'baseline' if candidate is None else candidate}", job, {}, candidate)
