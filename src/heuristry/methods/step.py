"""From one result to the next commit: plain code, with no Redis, clock or event loop."""

from collections.abc import Sequence
from dataclasses import dataclass

from heuristry import __version__
from heuristry.events.blobs import Blobs
from heuristry.events.types import (
    DrainBegun,
    Ending,
    Event,
    NoteWritten,
    RequestTaken,
    RunAmended,
    RunForked,
    RunResumed,
    RunStopped,
    WorkOrdered,
)
from heuristry.messages import Result, Work
from heuristry.methods import METHODS, limits, scoring, settlement
from heuristry.methods.method import Decisions, Request
from heuristry.methods.prompts import render
from heuristry.methods.tuning import schedule
from heuristry.projections.memory import OPERATOR
from heuristry.projections.state import Record


@dataclass(frozen=True, slots=True)
class Dispatch:
    """An order to send once it is committed. `setbacks` sets its back-off."""

    order: WorkOrdered
    work: Work
    setbacks: int


class Step:
    """One commit in the making. Its events are applied to the record as they are added."""

    def __init__(self, record: Record, elapsed: float) -> None:
        self.events: list[Event] = []
        self.blobs = Blobs()
        self.dispatches: list[Dispatch] = []
        self.elapsed = elapsed
        self._record = record
        self._state = record.state
        self._method = METHODS[record.state.method]
        self._settings = self._method.settings(**record.state.settings["method"])
        self._unaffordable: str | None = None

    def resume(self, epoch: int, revisions: Sequence[Event] = ()) -> None:
        """Take over a run, new or old. Whatever was in flight will be ordered again."""
        self._supersede()
        self._add(RunResumed(epoch, __version__, self._method.revision), *revisions)

    def fork(self, parent: str, revisions: Sequence[Event]) -> None:
        self._supersede()
        stopped = RunStopped("paused", f"It is a fork of {parent}, ready to resume.")
        self._add(RunForked(parent), *revisions, stopped)

    def settle(self, key: str, attempt: int, result: Result) -> None:
        """Record a result, unless it is late or a repeat."""
        order = self._state.work.open.get(key)
        if order and order.settled is None and order.ordered.attempt == attempt:
            self._add(*settlement.settle(self._state, order, result, self.blobs))

    def take(self, *requests: RequestTaken) -> None:
        """Act on requests from other terminals, unless that has been done."""
        for request in (each for each in requests if each.request not in self._record.requests):
            self._add(request)
            if request.kind == "hint":
                key = f"hint/{len(self._state.memory.hints) + 1}"
                self._add(NoteWritten(key, OPERATOR, "next_step", request.content["text"]))
            elif request.kind == "amend":
                self._add(RunAmended(request.content))
            else:
                self._add(DrainBegun("paused", "It was paused."))

    def drain(self, ending: Ending, reason: str) -> None:
        if not self._state.work.draining:
            self._add(DrainBegun(ending, reason))

    def halt(self, ending: Ending, reason: str, revisions: Sequence[Event] = ()) -> None:
        """Stop at once."""
        self._supersede()
        self._add(*revisions, RunStopped(ending, reason))

    def decide(self) -> None:
        """Add all that follows from the state, and stop the run if nothing more can."""
        while self._search() or self._close():
            pass

    def _search(self) -> bool:
        state, method, verification = self._state, self._method, self._method.verification
        return (
            self._take(self._retries())
            or self._take(verification.decide(state))
            or (verification.is_ready(state) and self._take(method.decide(state, self._settings)))
        )

    def _close(self) -> bool:
        """With nothing in flight, take the closing decisions or stop. Say whether to go on."""
        state = self._state
        if state.work.in_flight():
            return False
        if drain := state.work.draining:
            self._add(RunStopped(drain.state, drain.reason))
        elif trouble := limits.trouble(state):
            self._add(RunStopped("failed", trouble))
        elif self._take(self._method.verification.closing(state)):
            return True
        elif reason := self._unaffordable or limits.reached(state, self.elapsed):
            self._add(RunStopped("finished", reason))
        else:
            assert self._method.stuck, f"{state.method} has nothing to do, and no limit is reached."
            self._add(RunStopped("finished", self._method.stuck(state)))
        return False

    def _retries(self) -> list[Request]:
        waiting = (order.ordered for order in self._state.work.open.values() if order.settled)
        return [Request(old.key, old.job, old.brief, old.candidate) for old in waiting]

    def _take(self, decisions: Decisions) -> bool:
        """Add the facts, and order what the limits allow. Say whether anything was added."""
        before = len(self.events)
        for decision in decisions:
            if isinstance(decision, Request):
                self._order(decision)
            else:
                self._add(decision)
        return len(self.events) > before

    def _order(self, request: Request) -> None:
        state = self._state
        earlier = state.work.orders.get(request.key)
        if state.work.draining or (earlier and (earlier.settled is None or earlier.settled.final)):
            return
        attempt = earlier.ordered.attempt + 1 if earlier else 1
        key, brief, candidate = request.key, request.brief, request.candidate
        work: Work
        if job := self._method.jobs.get(request.job):
            if self._unaffordable or limits.trouble(state) or limits.reached(state, self.elapsed):
                return
            if job.writes_candidate:
                if (limits.room_to_retry if earlier else limits.room)(state) <= 0:
                    return
                candidate = candidate or state.work.next_candidate
            model = state.settings["models"][job.role]
            work = render(state, job, key, brief, earlier)
            reserved = limits.reservation(model, work)
            self._unaffordable = limits.unaffordable(state, reserved)
            if self._unaffordable:
                return
            call = model["name"], self.blobs.add(work.text.encode()), reserved
            order = WorkOrdered(key, attempt, job.role, request.job, brief, candidate, *call)
        else:
            if earlier and state.work.fatal:
                return
            is_new_trial = request.job == schedule.TRY and not earlier
            if is_new_trial and limits.reached(state, self.elapsed, is_free=True):
                return
            work = self._method.verification.work(state, request, self.elapsed)
            order = WorkOrdered(key, attempt, scoring.ROLE, request.job, brief, candidate)
        self._add(order)
        self.dispatches.append(
            Dispatch(order, work, earlier.interruptions + earlier.outages if earlier else 0)
        )

    def _supersede(self) -> None:
        in_flight = [order for order in self._state.work.open.values() if order.settled is None]
        self._add(*map(settlement.supersede, in_flight))

    def _add(self, *events: Event) -> None:
        for event in events:
            self._record.apply(event)
            self.events.append(event)
