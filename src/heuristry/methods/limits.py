"""What a run may still spend."""

import json
from collections.abc import Mapping
from typing import Any

from heuristry.messages import Prompt
from heuristry.methods.scoring import CLOSING
from heuristry.projections.state import State
from heuristry.projections.work import writes_candidate

_BARREN_ORDERS = 3
_CHAT_OVERHEAD_TOKENS = 400  # Servers wrap a prompt in a template, often with a system message.


def room(state: State) -> int:
    """The evaluations that are neither spent nor reserved by an open order."""
    reserved = sum(writes_candidate(order.ordered) for order in state.work.open.values())
    budget: int = state.settings["budget"]
    return budget - state.budget.evaluations - reserved


def room_to_retry(state: State) -> int:
    """As `room`, for an order that holds a reservation, which a lowered budget may have voided."""
    waiting = (order for order in state.work.open.values() if order.settled)
    return room(state) + sum(writes_candidate(order.ordered) for order in waiting)


def cost(model: Mapping[str, Any], input_tokens: int, output_tokens: int) -> float | None:
    if model["input_price"] is None:
        return None
    usd: float = input_tokens * model["input_price"] + output_tokens * model["output_price"]
    return usd / 1e6


def reservation(model: Mapping[str, Any], prompt: Prompt) -> float | None:
    """The most that a call can cost: no token is shorter than a byte."""
    size = len(prompt.text.encode()) + len(json.dumps(prompt.schema or ""))
    return cost(model, size + _CHAT_OVERHEAD_TOKENS, prompt.max_tokens)


def unaffordable(state: State, reserved: float | None) -> str | None:
    """Why a call with this reservation may not be made, if it may not."""
    cap = state.settings["max_cost"]
    held = sum(order.reserved_usd or 0 for order in state.work.in_flight())
    used = state.budget.cost_usd + state.budget.doubtful_usd + held
    if cap is None or not reserved or used + reserved <= cap:
        return None
    return (
        f"The cost cap of ${cap:g} is reached: ${used:.4f} is spent, and the next call could "
        f"cost ${reserved:.4f}. Raise --max-cost, or lower model.max_tokens to reserve less."
    )


def reached(state: State, elapsed: float, is_free: bool = False) -> str | None:
    """Why the search is over, if it is. Work that `is_free` goes on when the budget is spent."""
    settings, best = state.settings, state.best
    # Goals are looked at between steps, so that which reply came first cannot matter.
    searching = any(order.ordered.job not in CLOSING for order in state.work.open.values())
    if not searching and not state.graph.unscored and (goal := state.meets_goal(best.objective)):
        return goal
    root = state.tree.nodes.get(0)
    if root and root.proved_optimal and settings["method"]["stop_at_optimum"]:
        return (
            "The plain solver run proved its solution optimal, so there is nothing to search for."
        )
    if state.budget.evaluations >= settings["budget"] and not is_free:
        return f"The budget of {settings['budget']} is spent."
    if settings["max_time"] is not None and elapsed >= settings["max_time"]:
        return f"The time limit of {settings['max_time']:g} s is reached."
    return None


def trouble(state: State) -> str | None:
    """Why the search needs a person, if it does."""
    work = state.work
    # The last by number, and only between steps, so that the order of arrival cannot matter.
    last = {work.next_candidate - back for back in range(1, _BARREN_ORDERS + 1)}
    if work.fatal is None and last <= work.unwritten and not state.is_busy:
        return (
            f"The model gave no usable code in {_BARREN_ORDERS} orders in a row. `heuristry log` "
            "says why each reply was rejected. Try another --model, or raise model.max_tokens."
        )
    return state.work.fatal
