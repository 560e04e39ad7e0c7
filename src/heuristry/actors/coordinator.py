"""The one actor of a run that owns its log and its projections."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pykka

from heuristry.actors.role import Assignment, Report
from heuristry.actors.runtime import AsyncioActor
from heuristry.core.logs import log as _log
from heuristry.evaluation.pool import WorkerPool
from heuristry.events import inbox
from heuristry.events.types import Commit, Ending, Event, RequestTaken
from heuristry.events.writer import Writer
from heuristry.methods.catalogue import next_step
from heuristry.methods.engine.step import Step
from heuristry.projections.record import Record
from heuristry.runs import own_methods
from heuristry.tasks.spec import TaskSpec

OnCommit = Callable[[Commit], None]


@dataclass(frozen=True, slots=True)
class Resume:
    """The first message, for a new run as for an old one."""

    revisions: Sequence[Event]
    requests: Sequence[RequestTaken] = ()
    confinement: str | None = None


@dataclass(frozen=True, slots=True)
class Stop:
    """Request nothing more, and stop `at_once`, or else when the last result is in."""

    ending: Ending
    reason: str
    at_once: bool


class Coordinator(AsyncioActor):
    """For each message: take a step, commit it, and only then send its requests."""

    def __init__(
        self,
        writer: Writer,
        record: Record,
        task: TaskSpec,
        pool: WorkerPool,
        supervisor: pykka.ActorRef[Any],
        watcher: OnCommit,
        stopped: asyncio.Future[None],
    ) -> None:
        super().__init__()
        self._writer = writer
        self._record = record
        self._task = task
        self._pool = pool
        self._supervisor = supervisor
        self._watcher = watcher
        self._has_warned = False
        self._stopped = stopped
        self._origin = time.monotonic() - record.elapsed

    async def on_receive(self, message: Resume | Report | RequestTaken | Stop | Exception) -> None:
        if self._stopped.done():
            return
        record = self._record
        step = next_step(record, time.monotonic() - self._origin, own_methods.propose)
        match message:
            case Exception():
                raise message
            case Resume():
                step.resume(
                    self._writer.lease.epoch, message.revisions, confinement=message.confinement
                )
                step.take(*message.requests)
            case RequestTaken():
                step.take(message)
            case Stop(at_once=False):
                step.drain(message.ending, message.reason)
            case Report():
                step.complete(message.key, message.attempt, message.result)
            case Stop() if drain := record.state.work.draining:  # A shutdown does not undo a pause.
                step.halt(drain.state, drain.reason)
            case Stop():
                step.halt(message.ending, message.reason)
        if step.events:
            try:
                if not record.stopped:
                    step.decide()
            finally:  # Even a fault in the method must not lose the reply that was paid for.
                await self._commit(step)
        if isinstance(message, RequestTaken):
            await asyncio.to_thread(inbox.discard, self._writer.log, message)
        for dispatch in step.dispatches:
            context = record.state.settings, self._task, self._pool, self.actor_ref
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
        self._watcher(commit)
        if not self._has_warned and (doubt := record.state.doubt):
            self._has_warned = True
            _log.warning(doubt, run=self._writer.log.name)
