"""The one actor of a run that owns its log and its projections."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pykka

from heuristry.actors.roles import Assignment, Report
from heuristry.actors.runtime import AsyncioActor
from heuristry.events import inbox
from heuristry.events.types import Commit, Ending, Event, RequestTaken
from heuristry.events.writer import Writer
from heuristry.methods.step import Step
from heuristry.projections.state import Record
from heuristry.tasks.evaluator import Evaluator
from heuristry.tasks.spec import TaskSpec

Watcher = Callable[[Record, Commit], None]


@dataclass(frozen=True, slots=True)
class Resume:
    """The first message, for a new run as for an old one."""

    revisions: Sequence[Event]
    requests: Sequence[RequestTaken] = ()


@dataclass(frozen=True, slots=True)
class Drain:
    """Order nothing more, and stop when the last result is in."""

    ending: Ending
    reason: str


@dataclass(frozen=True, slots=True)
class Halt:
    ending: Ending
    reason: str


class Coordinator(AsyncioActor):
    """For each message: take a step, commit it, and only then send its orders."""

    def __init__(
        self,
        writer: Writer,
        record: Record,
        bench: tuple[TaskSpec, Evaluator],
        supervisor: pykka.ActorRef[Any],
        watcher: Watcher,
        stopped: asyncio.Future[None],
    ) -> None:
        super().__init__()
        self._writer = writer
        self._record = record
        self._bench = bench
        self._supervisor = supervisor
        self._watcher = watcher
        self._stopped = stopped
        self._origin = time.monotonic() - record.elapsed

    async def on_receive(
        self, message: Resume | Report | RequestTaken | Drain | Halt | Exception
    ) -> None:
        if self._stopped.done():
            return
        record = self._record
        step = Step(record, time.monotonic() - self._origin)
        match message:
            case Exception():
                raise message
            case Resume():
                step.resume(self._writer.lease.epoch, message.revisions)
                step.take(*message.requests)
            case RequestTaken():
                step.take(message)
            case Drain():
                step.drain(message.ending, message.reason)
            case Report():
                step.settle(message.key, message.attempt, message.result)
            case Halt():
                drain = record.state.work.draining  # A shutdown does not undo a pause.
                step.halt(
                    *((drain.state, drain.reason) if drain else (message.ending, message.reason))
                )
        if step.events:
            try:
                if not record.stopped:
                    step.decide()
            finally:  # Even a fault in the method must not lose the reply that was paid for.
                await self._commit(step)
        if isinstance(message, RequestTaken):
            await asyncio.to_thread(inbox.discard, self._writer.log, message)
        for dispatch in step.dispatches:
            context = record.state.settings, *self._bench, self.actor_ref
            self._supervisor.tell(Assignment(self._writer.log, dispatch, *context))
        if step.events and record.stopped:
            self._stopped.set_result(None)

    def on_failure(self, exception_type: Any, exception_value: Any, traceback: Any) -> None:
        if not self._stopped.done():
            self._stopped.set_exception(exception_value)

    async def _commit(self, step: Step) -> None:
        record = self._record
        commit = await asyncio.to_thread(
            self._writer.commit, step.events, step.blobs, step.elapsed, record.commits, record.head
        )
        record.mark(commit)
        self._watcher(record, commit)
