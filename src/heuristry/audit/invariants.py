"""Does the log keep the rules? Budgets, ancestry, completions, and the method's own."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace

from heuristry.audit.check import Check, Score
from heuristry.events import types
from heuristry.methods import racing
from heuristry.methods.catalogue import method_of
from heuristry.methods.engine import limits, metering
from heuristry.methods.engine.method import REVISION
from heuristry.projections.record import Record
from heuristry.projections.state import State
from heuristry.projections.work import writes_candidate


def examine(commits: Sequence[types.Commit]) -> Check:
    check, number = Check(), 1
    try:
        record = Record(replace(commits[0], events=commits[0].events[:1]))
        state, method = record.state, method_of(record.state)
        settings = method.settings_of(state)
        for commit in replace(commits[0], events=commits[0].events[1:]), *commits[1:]:
            number = commit.number
            for event in commit.events:
                if problem := _violation(record, event) or method.violation(state, settings, event):
                    check.findings.append((number, problem))
                record.apply(event)
    except Exception as error:  # A doctored log can break any assumption.
        check.findings.append((number, f"it does not fit the log before it ({error!r})"))
    return check


def _violation(record: Record, event: types.Event) -> str | None:
    state = record.state
    match event:
        case types.RunStarted():
            return "the run was started twice"
        case types.WorkOrdered():
            return "work was requested after a stop" if record.stopped else _request(state, event)
        case types.RequestTaken() if event.request in record.requests:
            return "a request was taken twice"
        case types.WorkSettled():
            request = state.work.open.get(event.key)
            if not request or request.completed or request.sent.attempt != event.attempt:
                return f"attempt {event.attempt} at {event.key} was completed twice, or never sent"
        case types.CandidateProposed():
            return _proposal(state, event)
        case types.CandidateEvaluated():
            return _evaluation(state, event) or _mean(state, "train", event)
        case types.BaselineScored():
            return _mean(state, "train", event)
        case types.UnseenScore() if (event.status == "ok") != (event.objective is not None):
            return "the status and the objective of a score on unseen instances disagree"
        case types.HeldOutScored():
            return _mean(state, "test", event)
        case types.RematchScored():
            return _mean(state, "train", event)
        case types.ChallengeDecided() if racing.challenge(state) != [event]:
            return f"the results do not bear out the decision on #{event.candidate}"
        case types.ValidationScored():
            return _validation(state, event) or _mean(state, "val", event)
        case types.TrialsScored():
            return _trials(state, event)
        case types.ProbeObserved() if event.bound is not None and event.key in state.tree.probes:
            return f"the bound of {event.key} comes from a model's program"
        case types.ExperimentObserved() if event.candidate and event.bound is not None:
            return f"the bound of #{event.candidate} comes from a model's program"
        case types.EdgeAdded():
            known = state.graph.candidates
            if not all(parent in known and parent < event.child for parent in event.parents):
                return f"a parent of #{event.child} is not an earlier candidate"
            if known[event.child].edge:
                return f"#{event.child} was given two edges"
        case types.SolutionFound() if not state.best.beats(event.objective, state.best.objective):
            return "a new incumbent was no improvement"
    return None


def _request(state: State, event: types.WorkOrdered) -> str | None:
    earlier = state.work.requests.get(event.key)
    if earlier and not earlier.awaits_retry:
        return f"{event.key} was sent while in flight, or after it was done"
    if event.attempt != (earlier.sent.attempt + 1 if earlier else 1):
        return f"the attempts at {event.key} are misnumbered"
    if writes_candidate(event) and (limits.room_to_retry if earlier else limits.room)(state) <= 0:
        return "a candidate was requested beyond the budget"
    if metering.unaffordable(state, event.reserved_usd):
        return "a call was requested beyond the cost cap"
    return None


def _proposal(state: State, event: types.CandidateProposed) -> str | None:
    if event.candidate in state.graph.candidates:
        return f"#{event.candidate} was proposed twice"
    if event.origin in ("start", "root"):
        return "only #0 may come from outside the search" if event.candidate else None
    if event.origin == "tune":
        return None if state.tuning.current else f"#{event.candidate} comes from no tuning"
    work = state.work
    if not (work.is_done(event.key) and work.requests[event.key].sent.candidate == event.candidate):
        return f"#{event.candidate} answers no request"
    return None


def _trials(state: State, event: types.TrialsScored) -> str | None:
    if not state.work.is_done(event.key):
        return f"the trials of {event.key} answer no request"
    context = state.work.requests[event.key].sent.context
    requested = context.get("count") or len(context["points"])
    if not len(event.points) == len(event.objectives) == requested:
        return f"{event.key} has another number of trials than was requested"
    return None


def _evaluation(state: State, event: types.CandidateEvaluated) -> str | None:
    number, objective = event.candidate, event.objective
    if number not in state.graph.unscored:
        return f"#{number} was scored twice, or never proposed"
    if objective is not None and not math.isfinite(objective):
        return f"the objective of #{number} is not finite"
    if state.best.is_mip:
        is_unproven = state.best.beats(objective, state.best.objective)
        return f"#{number} claims an objective that no stored solution has" if is_unproven else None
    if (event.status == "ok") != (objective is not None):
        return f"the status and the objective of #{number} disagree"
    if event.copy_of is not None:
        original, own = state.graph.pick([event.copy_of, number])
        copied = own.fingerprint, event.status, objective
        if copied != (original.fingerprint, original.status, original.objective):
            return f"#{number} is no true copy of #{original.id}"
    is_bare = 1 < state.revision <= REVISION and state.task.function and not event.solutions
    is_kept = state.task.is_solver or state.leader.is_beaten_by(number, objective)
    if is_bare and is_kept and event.copy_of is None and objective is not None:
        return f"#{number} is a new best, but its solutions were not stored"
    return None


def _validation(state: State, event: types.ValidationScored) -> str | None:
    if event.candidate is None or event.copy_of is None:
        return None
    original, own = state.graph.pick([event.copy_of, event.candidate])
    is_same = event.objective == state.validation.scores[original.id].objective
    is_true = is_same and original.fingerprint == own.fingerprint
    return None if is_true else f"#{own.id} is no true copy of #{original.id}"


def _mean(state: State, split: str, event: Score) -> str | None:
    if not event.per_instance or vars(event).get("dropped"):
        return None
    is_whole = len(event.per_instance) == state.task.instances[split].count
    is_mean = event.objective == statistics.mean(event.per_instance)
    return None if is_whole and is_mean else "a score is not the mean over its instances"
