"""The verifier's share of a search for a heuristic: candidates, tuning, test scores."""

import json
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any, Literal

from pydantic import Field

from heuristry.core.messages import Batch, EvaluationResult, Sweep, Trial
from heuristry.core.settings import Section
from heuristry.events.blobs import Blobs
from heuristry.events.types import (
    BaselineScored,
    CandidateEvaluated,
    Event,
    HeldOutScored,
    RematchScored,
    ValidationScored,
    WorkOrdered,
)
from heuristry.methods import racing
from heuristry.methods.engine.method import (
    HOLD_OUT,
    REMATCH,
    SCORE,
    VALIDATE,
    Decisions,
    Request,
    VerifierResult,
)
from heuristry.methods.tuning import schedule
from heuristry.projections.state import State

_KINDS = {  # By job: the split, and the event.
    SCORE: ("train", CandidateEvaluated),
    REMATCH: ("train", RematchScored),
    VALIDATE: ("val", ValidationScored),
    HOLD_OUT: ("test", HeldOutScored),
}
_SMALL = 128 << 10  # In bytes. Larger solutions are kept only for a new best, or as the only proof.


class Selection(Section):
    """The settings of every method that designs a heuristic."""

    select: Literal["train", "val"] = Field("train", description="The set that chooses the best.")


def decide(state: State) -> Decisions:
    """Score every candidate but a duplicate, which copies its original's results."""
    scores = _next_solver(state) if state.task.is_solver else _all_unscored(state)
    return [*scores, *_validations(state)] or schedule.decide(state)


def _all_unscored(state: State) -> Iterator[Event | Request]:
    for candidate in state.graph.unscored.values():
        original = state.graph.scored_duplicate[candidate.fingerprint]
        if original is candidate:
            yield _request(SCORE, candidate.id)
        elif original.result:
            yield _copy(original.result, candidate.id)


def _validations(state: State) -> Iterator[Event | Request]:
    for number in state.validation.due:
        trained = None if number is None else state.graph.candidates[number].result
        if trained is None or trained.copy_of is None:
            yield _request(VALIDATE, number)
        elif validated := state.validation.scores.get(trained.copy_of):
            yield _copy(validated, trained.candidate)


def _next_solver(state: State) -> Decisions:
    if (candidate := racing.next_in_line(state)) is None:
        return racing.challenge(state)
    earlier = state.graph.repeats(candidate)
    result = None if earlier is None else state.graph.candidates[earlier].result
    return [_copy(result, candidate.id) if result else racing.entry(state, candidate)]


def finish(state: State) -> Decisions:
    """Score the winner and the baseline on instances, and seeds, that the search never saw."""
    if state.tuning.current or state.best.id is None:
        return schedule.conclude(state)
    rivals, requests = (state.best.id, None)[: 1 + bool(state.task.baseline)], []
    if state.task.test.count:
        requests += [_request(HOLD_OUT, number) for number in rivals]
    if state.task.is_noisy:
        requests += [schedule.retest(state, number) for number in rivals]
    return requests


def is_ready(state: State) -> bool:
    return not schedule.is_tuning(state)


def work(state: State, request: Request, elapsed: float) -> Trial | Batch:
    if request.job in schedule.JOBS:
        return schedule.batch(state, request)
    split, context = _KINDS[request.job][0], request.context
    seed, count = context.get("seed", state.solver_seed), state.task.instances[split].count
    return Trial(
        state.code_of(request.candidate),
        split,
        seed,
        count,
        rival=state.rival(context.get("rival")),
    )


def record(state: State, request: WorkOrdered, result: VerifierResult, blobs: Blobs) -> list[Event]:
    if request.job in schedule.JOBS:
        return schedule.record(request, result if isinstance(result, Sweep) else None)
    assert isinstance(result, EvaluationResult)
    kept = _kept(result, blobs, _is_new_best(state, request, result.objective))
    if result.dropped and (rival := state.rival(request.context["rival"])):
        result = replace(result, objective=rival.estimate(result), gap_percent=None)
    more = {"candidate": request.candidate, "solutions": kept, "output": result.observations}
    return [_event(_KINDS[request.job][1], result, **more)]


def split_of(score: object) -> str:
    """The set of instances that a recorded score is of."""
    return next((split for split, kind in _KINDS.values() if type(score) is kind), "train")


def record_baseline(result: EvaluationResult, blobs: Blobs) -> Event:
    return _event(BaselineScored, result, solutions=_kept(result, blobs, is_best=True))


def _event(kind: Any, result: EvaluationResult, **more: object) -> Event:
    """An event holds those parts of the result that it has a field for."""
    known = {each.name: getattr(result, each.name) for each in fields(result)} | more
    event: Event = kind(
        **{each.name: known[each.name] for each in fields(kind) if each.name in known}
    )
    return event


def _is_new_best(state: State, request: WorkOrdered, objective: float | None) -> bool:
    if (number := request.candidate) is None or request.job in (HOLD_OUT, REMATCH):
        return True
    if request.job == SCORE:
        return state.leader.is_beaten_by(number, objective)
    return state.best.is_beaten_by(number, state.graph.candidates[number].objective, objective)


def _kept(result: EvaluationResult, blobs: Blobs, is_best: bool) -> str | None:
    """The digest of the solutions, which prove a score that a rerun may not give again."""
    content = json.dumps(result.solutions).encode()
    is_wanted = is_best or result.cut_short or len(content) <= _SMALL
    return blobs.add(content) if result.solutions and is_wanted else None


def _copy(result: CandidateEvaluated | ValidationScored, number: int) -> Event:
    return replace(
        result, candidate=number, copy_of=result.candidate, solutions=None, cut_short=False
    )


def _request(job: str, candidate: int | None) -> Request:
    return Request(f"{job}/{'baseline' if candidate is None else candidate}", job, {}, candidate)
