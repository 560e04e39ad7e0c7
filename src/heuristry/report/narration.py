"""An event in one line of plain words."""

from heuristry.events import types
from heuristry.report.text import line, number

_SETS: dict[type, str] = {
    types.HeldOutScored: "on unseen instances",
    types.ValidationScored: "in validation",
    types.RematchScored: "on fresh seeds",
}


def narrate(event: types.Event) -> str:
    return line(_words(event), 400 if isinstance(event, types.RunStopped) else 160)


def is_notable(event: types.Event) -> bool:
    """Whether someone watching a run would want to hear of it."""
    if isinstance(event, types.WorkSettled):
        return event.outcome in ("unusable", "unavailable") and event.cause != "fatal"
    notable = types.BaselineScored, types.CandidateEvaluated, types.IdeaRecorded, types.NoteWritten
    turns = types.SolutionFound, types.MoveChosen, types.TuningEnded, types.DrainBegun
    checks = types.ValidationScored, types.ChallengeDecided, types.ProbeWritten, types.ProbeObserved
    return isinstance(event, (*notable, *turns, *checks))


def _words(event: types.Event) -> str:
    match event:
        case types.RunStarted():
            return f"started {event.method} on {event.task['name']}"
        case types.RunResumed():
            sandbox = f", with the sandbox: {event.confinement}" if event.confinement else ""
            return f"writer {event.epoch} took the run{sandbox}"
        case types.RunAmended():
            return f"changed {', '.join(event.changes)}"
        case types.RequestTaken():
            return f"took a request to {event.kind}"
        case types.DrainBegun():
            return f"awaiting the last results. {event.reason}"
        case types.RunForked():
            return f"forked from {event.parent}"
        case types.TaskRevised():
            return "took up the edited task"
        case types.RunStopped():
            return f"{event.state}: {event.reason}"
        case types.WorkOrdered():
            again = f", attempt {event.attempt}" if event.attempt > 1 else ""
            return f"asked the {event.role} for {event.key}{again}"
        case types.WorkSettled():
            return f"{event.key} {event.outcome}" + (f": {event.reason}" if event.reason else "")
        case types.BaselineScored():
            return f"the baseline scored {number(event.objective)}"
        case types.CandidateProposed():
            return f"#{event.candidate} proposed: {event.description}"
        case types.CandidateEvaluated():
            original = f"repeats #{event.copy_of}, which " if event.copy_of is not None else ""
            return f"#{event.candidate} {original}{_outcome(event)}"
        case types.SolutionFound():
            return f"#{event.candidate} found a solution of objective {number(event.objective)}"
        case types.ExperimentObserved(artifacts=files):
            return f"#{event.candidate} left {len(files)} files. {event.observations[-120:]}"
        case types.ProbeWritten():
            return f"{event.key}, before #{event.candidate}: {event.purpose}"
        case types.ProbeObserved():
            return f"{event.key} {event.error or 'printed: ' + event.output[-120:]}"
        case types.MoveChosen():
            grounds = f", since {event.grounds}" if event.grounds else ""
            return f"next: {event.kind}, idea {event.idea}, from #{event.parent}{grounds}"
        case types.UnseenScore():
            who = "the baseline" if event.candidate is None else f"#{event.candidate}"
            where = _SETS[type(event)]
            return f"{where}, {who} {_outcome(event)}"
        case types.ChallengeDecided():
            return f"#{event.candidate} is {'the' if event.won else 'no'} new best: {event.grounds}"
        case types.TrialsScored():
            scores = ", ".join("failed" if o is None else f"{o:.5g}" for o in event.objectives)
            return f"{event.key} scored {scores}"
        case types.TuningEnded():
            result = "found nothing better" if event.child is None else f"gave #{event.child}"
            return f"tuning #{event.candidate} in {event.trials} trials {result}"
        case types.EdgeAdded():
            parents = ", ".join(f"#{parent}" for parent in event.parents)
            return f"#{event.child} from {parents} ({event.kind}): {event.rationale}"
        case types.FrontierSet():
            members = ", ".join(f"#{member}" for member in event.members)
            return f"round {event.round}, step {event.step}: going on from {members}"
        case types.RoundProposed(requests=requests):
            written = sum(each[0] == "write" for each in requests)
            return f"round {event.round}: {written} to write, {len(requests) - written} to reflect"
        case types.IdeaRecorded():
            parents = "".join(f" #{parent}" for parent in event.parents)
            return f"idea {event.idea} ({event.status}){parents}: {event.text}"
        case types.NoteWritten():
            label = f" ({event.label})" if event.label else ""
            return f"{event.author} to {event.audience}{label}: {event.text}"
    return type(event).__name__


def _outcome(event: types.CandidateEvaluated | types.UnseenScore) -> str:
    if event.status != "ok":
        return f"failed ({event.status}): {event.error}"
    if vars(event).get("dropped"):
        return f"was dropped, at an estimated {number(event.objective)}"
    return "found no solution" if event.objective is None else f"scored {number(event.objective)}"
