"""What a run may still spend."""

from typing import Any

from heuristry.methods.engine.method import TESTING, MethodSpec
from heuristry.projections.state import State
from heuristry.projections.work import writes_candidate

_BARREN_REQUESTS = 3


def room(state: State) -> int:
    """The evaluations that are neither spent nor reserved by an open request."""
    reserved = sum(writes_candidate(request.sent) for request in state.work.open.values())
    return state.settings.budget - state.budget.evaluations - reserved


def room_to_retry(state: State) -> int:
    """As `room`, for a request that holds a reservation, which a lowered budget may have voided."""
    waiting = (request for request in state.work.open.values() if request.completed)
    return room(state) + sum(writes_candidate(request.sent) for request in waiting)


def reached(
    method: MethodSpec[Any], state: State, elapsed: float, is_free: bool = False
) -> str | None:
    """Why the search is over, if it is. Work that `is_free` goes on when the budget is spent."""
    settings, best = state.settings, state.best
    # Goals are looked at between steps, so that which reply came first cannot matter.
    searching = any(request.sent.job not in TESTING for request in state.work.open.values())
    is_between = not (searching or state.graph.unscored)
    if is_between and (goal := state.meets_goal(best.objective)):
        return goal
    if solved := method.solved(state):
        return solved
    if state.budget.evaluations >= settings.budget and not is_free:
        return f"The budget of {settings.budget} is spent."
    if settings.max_time is not None and elapsed >= settings.max_time:
        return f"The time limit of {settings.max_time:g} s is reached."
    if is_between and not is_free and is_stagnant(state):
        return (
            f"The patience of {settings.patience} is spent: so many evaluations in a row brought "
            "no new best. To go on, resume with a larger --patience, or with 0 for no limit."
        )
    return None


def is_stagnant(state: State) -> bool:
    """Candidates are counted by their numbers, and not by when their results came."""
    if not state.settings.patience:
        return False
    later = range((state.best.id or 0) + 1, state.work.next_candidate)
    found = (state.graph.candidates.get(number) for number in later)
    written = sum(each is not None and each.origin == "model" for each in found)
    return written + state.tuning.fruitless >= state.settings.patience


def failure_reason(state: State) -> str | None:
    """Why the search needs a person, if it does."""
    work = state.work
    # The last by number, and only between steps, so that the order of arrival cannot matter.
    last = {work.next_candidate - back for back in range(1, _BARREN_REQUESTS + 1)}
    if work.fatal is None and last <= work.unwritten and not state.is_busy:
        return (
            f"The model gave no usable code in {_BARREN_REQUESTS} requests in a row. "
            "`heuristry log` says why each reply was rejected. Try another --model, or raise "
            "model.max_tokens."
        )
    return state.work.fatal
