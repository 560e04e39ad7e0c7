"""Does today's code, fed the recorded results, make the recorded decisions and prompts?"""

import itertools
import json
from collections.abc import Sequence
from typing import TypeVar

import msgpack

from heuristry.audit.findings import Check
from heuristry.events import types
from heuristry.events.codec import as_dict
from heuristry.events.log import Source
from heuristry.messages import Findings, Reply, Result, Setback, Solution, Sweep, Verdict
from heuristry.methods import METHODS
from heuristry.methods.step import Step
from heuristry.projections.state import Record

EventT = TypeVar("EventT")

# These vary with the release or with Python's version, and decide nothing by themselves.
# A reason that a model is shown is checked through the next prompt.
_INCIDENTAL = "release", "fingerprint", "reason"


def examine(source: Source, commits: Sequence[types.Commit]) -> Check:
    """It stops at the first difference, since all that follows would differ too."""
    check, number, skipped = Check(), 1, []
    try:
        record = Record(commits[0])
        today = METHODS[record.state.method].revision
        revision = getattr(commits[0].events[0], "revision", None)
        for commit in commits[1:]:
            number = commit.number
            if resumed := _first(commit, types.RunResumed):
                revision = resumed.revision
            if revision != today:
                skipped.append(number)
                record.fold(commit)
            elif difference := _difference(_taken_again(source, record, commit), commit.events):
                check.findings.append((number, difference))
                break
            record.mark(commit)
    except Exception as error:  # A doctored log can break any assumption.
        check.findings.append((number, f"it cannot be taken again ({error!r})"))
    if skipped:
        span = f"{len(skipped)} commits, from {skipped[0]} to {skipped[-1]},"
        check.unchecked.append(f"{span} were written by another revision of the method.")
    return check


def _taken_again(source: Source, record: Record, commit: types.Commit) -> list[types.Event]:
    step, first = Step(record, commit.elapsed), commit.events[0]
    requests = [event for event in commit.events if isinstance(event, types.RequestTaken)]
    unrequested = itertools.takewhile(lambda event: event not in requests, commit.events)
    revisions = [e for e in unrequested if isinstance(e, types.RunAmended | types.TaskRevised)]
    if resumed := _first(commit, types.RunResumed):
        step.resume(resumed.epoch, revisions)
        step.take(*requests)
    elif requests:
        step.take(*requests)
    elif isinstance(first, types.DrainBegun):
        step.drain(first.state, first.reason)
    elif forked := _first(commit, types.RunForked):
        step.fork(forked.parent, revisions)
        return step.events
    elif isinstance(first, types.WorkSettled) and first.outcome != "superseded":
        step.settle(first.key, first.attempt, _result(source, first, commit))
    elif isinstance(first, types.SolutionFound):
        (order,) = record.state.work.in_flight()
        text = source.blob(first.solution).decode()
        step.settle(order.key, order.attempt, Solution(first.objective, first.max_violation, text))
    elif stopped := _first(commit, types.RunStopped):
        step.halt(stopped.state, stopped.reason, revisions)
    if not record.stopped:
        step.decide()
    return step.events


def _result(source: Source, settled: types.WorkSettled, commit: types.Commit) -> Result:
    """What a role must have reported, for this commit to follow."""
    if settled.cause:
        return Setback(settled.cause, settled.reason or "", billed=settled.doubtful_usd > 0)
    if settled.reply:
        usage = settled.input_tokens, settled.output_tokens, settled.seconds
        return Reply(source.blob(settled.reply).decode(), settled.cut_off, *usage)
    scored = commit.events[1]
    if isinstance(scored, types.TrialsScored):
        return Sweep(scored.points, scored.objectives, scored.cut_short, settled.seconds)
    assert isinstance(scored, types.CandidateEvaluated | types.HeldOutScored)
    if seen := _first(commit, types.ExperimentObserved):
        files = {name: source.blob(digest) for name, digest in seen.artifacts.items()}
        left = seen.observations, "optimal" if seen.proved_optimal else None, files
        return Findings(scored.status, scored.objective, scored.error, settled.seconds, *left)
    return Verdict(
        scored.status,
        scored.objective,
        per_instance=getattr(scored, "per_instance", ()),
        gap_percent=getattr(scored, "gap_percent", None),
        seconds=settled.seconds,
        error=scored.error,
        cut_short=scored.solutions is not None,
        solutions=json.loads(source.blob(scored.solutions)) if scored.solutions else (),
        feedback=getattr(scored, "feedback", None),
        gaps=getattr(scored, "gaps", ()),
    )


def _difference(made: Sequence[types.Event], recorded: Sequence[types.Event]) -> str | None:
    for ours, theirs in itertools.zip_longest(made, recorded):
        if type(ours) is not type(theirs):
            names = [type(event).__name__ if event else "nothing" for event in (theirs, ours)]
            return "it records {} where today's code gives {}".format(*names)
        stored = msgpack.unpackb(msgpack.packb(as_dict(ours)), use_list=False)
        for name, value in as_dict(theirs).items():
            if name not in _INCIDENTAL and stored[name] != value:
                return f"today's code gives another {name} in {stored['type']}"
    return None


def _first(commit: types.Commit, kind: type[EventT]) -> EventT | None:
    return next((event for event in commit.events if isinstance(event, kind)), None)
