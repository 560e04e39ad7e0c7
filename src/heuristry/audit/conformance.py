"""Does today's code, fed the recorded results, make the recorded decisions and prompts?"""

import itertools
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import TypeVar

from heuristry.actors.supervisor import MODEL_ROLES
from heuristry.audit.check import Check
from heuristry.core.messages import CallFailure, EvaluationResult, Reply, Solution, Sweep
from heuristry.core.settings import OwnMethod
from heuristry.errors import InputError
from heuristry.events import types
from heuristry.events.codec import as_dict, packed, unpacked
from heuristry.events.log import Source
from heuristry.methods.catalogue import method_of, next_step
from heuristry.methods.engine.completion import Result
from heuristry.methods.engine.method import REVISION
from heuristry.methods.engine.questions import Answered
from heuristry.methods.engine.step import Step
from heuristry.methods.parsing.extraction import Program
from heuristry.methods.parsing.replies import UnusableError
from heuristry.methods.rounds.calling import MethodError
from heuristry.projections.record import Record
from heuristry.projections.state import State
from heuristry.runs import own_methods

EventT = TypeVar("EventT")
Vouched = Callable[[OwnMethod], OwnMethod | None]  # What may be run for a stored method.

# These vary with the release or with Python's version, and decide nothing by themselves.
# A reason that a model is shown is checked through the next prompt.
_INCIDENTAL = "release", "fingerprint", "reason"


@dataclass
class _Choices:
    """A user's method, run again if it is vouched for. Otherwise its recorded rounds stand."""

    vouched: Vouched
    doubt: str | None = None

    def propose(self, commit: types.Commit, state: State) -> types.RoundProposed:
        rounds = (each for each in commit.events if isinstance(each, types.RoundProposed))
        recorded = next((each for each in rounds if each.round == len(state.rounds.asked)), None)
        if recorded is None:  # A fault of the method need not come again.
            raise MethodError
        assert state.settings.own_method
        if not (own := self.vouched(state.settings.own_method)):
            self.doubt = "Its code is run only if you give it with --method."
            return recorded
        try:
            return own_methods.propose(state, own)
        except InputError as error:
            self.doubt = str(error)
            return recorded


def examine(
    source: Source, commits: Sequence[types.Commit], vouched: Vouched = lambda own: None
) -> Check:
    """It stops at the first difference, since all that follows would differ too."""
    check, number, skipped, choices = Check(), 1, [], _Choices(vouched)
    try:
        record = Record(commits[0])
        for commit in commits[1:]:
            number, resumed = commit.number, _first(commit, types.RunResumed)
            if not 1 <= (resumed or record.state).revision <= REVISION:
                skipped.append(number)
                record.fold(commit)
                continue
            step = next_step(record, commit.elapsed, partial(choices.propose, commit))
            if difference := _difference(_taken_again(step, source, record, commit), commit.events):
                check.findings.append((number, difference))
                break
            record.mark(commit)
    except Exception as error:  # A doctored log can break any assumption.
        check.findings.append((number, f"it cannot be taken again ({error!r})"))
    if skipped:
        span = f"{len(skipped)} commits, from {skipped[0]} to {skipped[-1]},"
        check.unchecked.append(f"{span} were written by a later revision of the methods.")
    if choices.doubt:
        check.unchecked.append(f"All was checked but the method's own choices. {choices.doubt}")
    return check


def _taken_again(
    step: Step, source: Source, record: Record, commit: types.Commit
) -> list[types.Event]:
    first = commit.events[0]
    requests = [event for event in commit.events if isinstance(event, types.RequestTaken)]
    unrequested = itertools.takewhile(lambda event: event not in requests, commit.events)
    revisions = [e for e in unrequested if isinstance(e, types.RunAmended | types.TaskRevised)]
    if resumed := _first(commit, types.RunResumed):
        step.resume(resumed.epoch, revisions, resumed.revision, resumed.confinement)
        step.take(*requests)
    elif requests:
        step.take(*requests)
    elif isinstance(first, types.DrainBegun):
        step.drain(first.state, first.reason)
    elif forked := _first(commit, types.RunForked):
        step.fork(forked.parent, revisions)
        return step.events
    elif isinstance(first, types.WorkSettled) and first.outcome != "superseded":
        step.complete(first.key, first.attempt, _result(source, record.state, first, commit))
    elif isinstance(first, types.SolutionFound):
        (sent,) = record.state.work.in_flight()
        text = source.blob(first.solution).decode()
        step.complete(sent.key, sent.attempt, Solution(first.objective, first.max_violation, text))
    elif stopped := _first(commit, types.RunStopped):
        step.halt(stopped.state, stopped.reason, revisions)
    if not record.stopped:
        step.decide()
    return step.events


def _result(source: Source, state: State, done: types.WorkSettled, commit: types.Commit) -> Result:
    """What a role must have reported, for this commit to follow."""
    if done.cause:
        return CallFailure(done.cause, done.reason or "", billed=done.doubtful_usd > 0)
    if done.reply:
        return _answered(source, state, done, commit)
    scored = commit.events[1]
    if isinstance(scored, types.TrialsScored):
        return Sweep(
            scored.points, scored.objectives, scored.cut_short, done.seconds, scored.deficits
        )
    if isinstance(scored, types.ProbeObserved):
        found = (source.blob(scored.solution).decode(),) if scored.solution else ()
        result = EvaluationResult(
            scored.status, scored.objective, (), None, done.seconds, scored.error
        )
        return replace(result, observations=scored.output, solutions=found, bound=scored.bound)
    assert isinstance(scored, types.CandidateEvaluated | types.UnseenScore)
    result = EvaluationResult(scored.status, scored.objective, (), None, done.seconds, scored.error)
    if seen := _first(commit, types.ExperimentObserved):
        files = {name: source.blob(digest) for name, digest in seen.artifacts.items()}
        claim = "optimal" if seen.proved_optimal or seen.claims_optimum else None
        result = replace(result, bound=seen.bound)
        return replace(result, observations=seen.observations, claim=claim, artifacts=files)
    result = replace(result, observations=getattr(scored, "output", ""))
    if proof := scored.solutions:
        result = replace(result, solutions=json.loads(source.blob(proof)))
    shared = {each.name for each in fields(EvaluationResult)} - {"solutions", "seconds"}
    return replace(result, **{key: value for key, value in vars(scored).items() if key in shared})


def _answered(
    source: Source, state: State, done: types.WorkSettled, commit: types.Commit
) -> Answered:
    assert done.reply
    usage = (None, None) if done.estimated else (done.input_tokens, done.output_tokens)
    reply = Reply(source.blob(done.reply).decode(), done.cut_off, *usage, done.seconds)
    sent, role = state.work.requests[done.key].sent, MODEL_ROLES[done.role]
    question = method_of(state).jobs[sent.job].question(state, sent.context)
    if state.revision > 1:
        return role.answer(question, reply)
    # The first parser read this reply. What it made of it stands, if it came from the reply.
    if done.outcome == "unusable":
        return Answered(reply, UnusableError(done.reason))
    proposed = _first(commit, types.CandidateProposed)
    if proposed and proposed.key == done.key and _is_from(proposed.code, reply, state):
        return Answered(reply, Program(proposed.code, proposed.description, proposed.repairs))
    return Answered(reply, role.answer(question, replace(reply, cut_off=False)).answer)


def _is_from(code: str, reply: Reply, state: State) -> bool:
    """Whether each line is the reply's or the initial program's, but for imports and renaming."""
    known, name = reply.text + state.task.baseline, state.task.function
    lines = (line.strip() for line in code.splitlines() if not line.startswith("import "))
    parts = (part for line in lines for part in (re.split(f"_?{name}", line) if name else [line]))
    return all(part in known for part in parts)


def _difference(made: Sequence[types.Event], recorded: Sequence[types.Event]) -> str | None:
    for ours, theirs in itertools.zip_longest(made, recorded):
        if type(ours) is not type(theirs):
            names = [type(event).__name__ if event else "nothing" for event in (theirs, ours)]
            return "it records {} where today's code gives {}".format(*names)
        stored = unpacked(packed(as_dict(ours)))
        for name, value in as_dict(theirs).items():
            if name not in _INCIDENTAL and stored[name] != value:
                return f"today's code gives another {name} in {stored['type']}"
    return None


def _first(commit: types.Commit, kind: type[EventT]) -> EventT | None:
    return next((event for event in commit.events if isinstance(event, kind)), None)
