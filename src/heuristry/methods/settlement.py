"""What one attempt's result means, as events."""

from dataclasses import replace

from heuristry.events.blobs import Blobs
from heuristry.events.types import Event, WorkSettled
from heuristry.messages import Findings, Reply, Result, Setback, Solution, Sweep, Verdict
from heuristry.methods import METHODS, limits, scoring
from heuristry.methods.automip import experiments
from heuristry.methods.method import UnusableError
from heuristry.methods.prompts import TERSEST
from heuristry.projections.state import State
from heuristry.projections.work import Order

_ASK_AGAIN = 3
_EVALUATOR_DEATHS = 3


def settle(state: State, order: Order, result: Result, blobs: Blobs) -> list[Event]:
    ordered = order.ordered
    done = WorkSettled(ordered.key, ordered.attempt, ordered.role, "ok", final=True)
    if isinstance(result, Reply):
        return _replied(state, order, result, replace(done, reply=blobs.add(result.text.encode())))
    if isinstance(result, Solution):  # The experiment goes on.
        return experiments.improvement(state, ordered.candidate or 0, result, blobs)
    if isinstance(result, Setback):
        result = _escalated(state, order, result)
    if isinstance(result, Verdict | Sweep | Findings):
        try:
            facts = METHODS[state.method].verification.read(state, ordered, result, blobs)
            return [replace(done, seconds=result.seconds), *facts]
        except Setback as setback:
            result = setback
    return [
        replace(
            done,
            outcome="unavailable",
            final=False,
            cause=result.cause,
            reason=result.reason,
            doubtful_usd=(ordered.reserved_usd or 0.0) if result.billed else 0.0,
        )
    ]


def supersede(order: Order) -> WorkSettled:
    """Give up an attempt whose result will never be heard. A call may have been billed."""
    ordered = order.ordered
    lost = WorkSettled(ordered.key, ordered.attempt, ordered.role, "superseded", final=False)
    return replace(lost, doubtful_usd=ordered.reserved_usd or 0.0)


def _replied(state: State, order: Order, reply: Reply, settled: WorkSettled) -> list[Event]:
    ordered = order.ordered
    settled = replace(
        settled,
        cut_off=reply.cut_off,
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
        seconds=reply.seconds,
    )
    if reply.input_tokens is None or reply.output_tokens is None:
        settled = replace(settled, doubtful_usd=ordered.reserved_usd or 0.0)
    else:
        model = state.settings["models"][ordered.role]
        cost = limits.cost(model, reply.input_tokens, reply.output_tokens)
        settled = replace(settled, cost_usd=cost or 0.0)
    job = METHODS[state.method].jobs[ordered.job]
    try:
        return [settled, *job.read(state, ordered, reply)]
    except UnusableError as error:
        final = order.rejections >= _ASK_AGAIN
        settled = replace(settled, outcome="unusable", final=final, reason=str(error))
        return [settled, *(job.fallback(state, ordered) if final else ())]


def _escalated(state: State, order: Order, setback: Setback) -> Setback | Verdict:
    """What a setback becomes when the order has met it too often."""
    role = order.ordered.role
    if setback.cause == "overflow" and order.overflows >= TERSEST:
        return Setback("fatal", f"Even the shortest prompt is too long. {setback.reason}")
    if setback.cause != "interrupted":
        return setback
    if role == scoring.ROLE:
        if order.interruptions + 1 >= _EVALUATOR_DEATHS:
            return Verdict("error", error="The evaluator died each time that it ran this program.")
    elif order.interruptions >= state.settings["models"][role]["retries"]:
        return Setback("fatal", f"The model keeps failing. {setback.reason}", setback.billed)
    return setback
