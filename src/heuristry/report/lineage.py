"""Where a candidate came from."""

from difflib import unified_diff

from heuristry.core.races import deficits, margin
from heuristry.projections.graph import Candidate
from heuristry.projections.state import State
from heuristry.report.text import against


def derivation(state: State, candidate: Candidate) -> tuple[tuple[int, ...], str | None]:
    """Its parents and its directive. A rollout that lost has both, though it has no edge."""
    if candidate.edge:
        return candidate.edge.parents, candidate.edge.rationale
    request = state.work.requests.get(candidate.key)
    idea = state.ideas.get(request.sent.context.get("idea", "")) if request else None
    return (idea.parents, idea.text) if idea else ((), None)


def ancestors(state: State, candidate: Candidate) -> list[Candidate]:
    """Newest first."""
    found: set[int] = set()
    waiting = list(derivation(state, candidate)[0])
    while waiting:
        if (number := waiting.pop()) not in found:
            found.add(number)
            waiting += derivation(state, state.graph.candidates[number])[0]
    return state.graph.pick(sorted(found, reverse=True))


def base(state: State, candidate: Candidate) -> int | None:
    """The parent to compare it with: the one that it edited, or else the best."""
    parents = state.ranked(derivation(state, candidate)[0])
    if candidate.edits and parents[1:]:
        lines = set(candidate.code.splitlines())
        parents.sort(key=lambda number: len(lines ^ set(state.code_of(number).splitlines())))
    return parents[0] if parents else None


def diff(state: State, candidate: Candidate) -> str | None:
    """Against its `base`. An edit with no parent was made to the task's own program."""
    if (parent := base(state, candidate)) is None and not candidate.edits:
        return None
    old, new = map(state.task.listings, (state.code_of(parent), candidate.code))
    titles = "baseline" if parent is None else f"#{parent}", f"#{candidate.id}"
    lines: list[str] = []
    for (name, _, before), (_, _, after) in zip(old, new, strict=True):
        theirs, ours = (f"{title} {name}".rstrip() for title in titles)
        lines += unified_diff(before.splitlines(), after.splitlines(), theirs, ours, lineterm="")
    return "\n".join(lines)


def gain(state: State, candidate: Candidate) -> str | None:
    """As in "1% better than its parent #3", once both it and its `base` have a score."""
    if (number := base(state, candidate)) is None:
        return None
    ours, theirs = candidate.result, state.graph.candidates[number].result
    if not (ours and theirs) or ours.objective is None or theirs.objective is None:
        return None
    if not state.task.is_solver:
        return (
            f"{against(ours.objective, theirs.objective, state.task.maximise)} its parent #{number}"
        )
    behind = deficits(ours, theirs, state.task.maximise)
    some = f", on {len(behind)} instances" if ours.dropped or theirs.dropped else ""
    return f"{margin(behind)} its parent #{number}{some}"
