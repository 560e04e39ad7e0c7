"""Which orders are open, and what their attempts have met."""

from dataclasses import dataclass, field

from heuristry.events.types import (
    CandidateProposed,
    DrainBegun,
    Event,
    RunResumed,
    WorkOrdered,
    WorkSettled,
)


@dataclass(slots=True)
class Order:
    """An order's latest attempt; `settled` is None while that is in flight."""

    ordered: WorkOrdered
    settled: WorkSettled | None = None
    rejections: int = 0
    last_rejection: str | None = None
    overflows: int = 0
    # Both since the run was last resumed:
    interruptions: int = 0
    outages: int = 0


@dataclass(slots=True)
class Orders:
    orders: dict[str, Order] = field(default_factory=dict)
    open: dict[str, Order] = field(default_factory=dict)
    next_candidate: int = 1
    written: int = 0  # Candidates that a model has been asked for.
    # All three since the run was last resumed:
    draining: DrainBegun | None = None
    fatal: str | None = None
    unwritten: set[int] = field(default_factory=set)  # Candidates whose orders gave no code.

    def is_done(self, key: str) -> bool:
        return key in self.orders and key not in self.open

    def in_flight(self) -> list[WorkOrdered]:
        return [order.ordered for order in self.open.values() if order.settled is None]

    def apply(self, event: Event) -> None:
        match event:
            case WorkOrdered():
                order = self.orders.setdefault(event.key, Order(event))
                order.ordered, order.settled = event, None
                self.open[event.key] = order
                self.next_candidate = max(self.next_candidate, (event.candidate or 0) + 1)
                self.written += event.attempt == 1 and writes_candidate(event)
            case CandidateProposed(origin="tune"):
                self.next_candidate = event.candidate + 1
            case WorkSettled():
                self._settle(self.open[event.key], event)
            case DrainBegun():
                self.draining = event
            case RunResumed():
                self.draining, self.fatal, self.unwritten = None, None, set()
                for order in self.open.values():
                    order.interruptions = order.outages = 0

    def _settle(self, order: Order, event: WorkSettled) -> None:
        order.settled = event
        if event.outcome == "unusable":
            order.rejections += 1
            order.last_rejection = event.reason
        order.overflows += event.cause == "overflow"
        order.interruptions += event.cause == "interrupted"
        order.outages += event.cause == "outage"
        if event.cause == "fatal":
            self.fatal = event.reason
        if event.final:
            del self.open[event.key]
            if order.ordered.candidate and event.outcome == "unusable":
                self.unwritten.add(order.ordered.candidate)


def writes_candidate(ordered: WorkOrdered) -> bool:
    return ordered.candidate is not None and ordered.model is not None
