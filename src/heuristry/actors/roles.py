"""The role actors. They hold no state: each does one order and reports the result."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pykka
import structlog

from heuristry.actors.runtime import AsyncioActor
from heuristry.errors import HeuristryError
from heuristry.events.log import Log
from heuristry.gates import current_run
from heuristry.llm.models import Models
from heuristry.logs import log as _log
from heuristry.messages import Batch, Experiment, Prompt, Result, Setback, Trial
from heuristry.methods.step import Dispatch
from heuristry.sweeping import sweep
from heuristry.tasks.evaluator import Evaluator
from heuristry.tasks.spec import TaskSpec

_LONGEST_BACK_OFF = 30


@dataclass(frozen=True, slots=True)
class Assignment:
    """A committed order, with what its role needs to know about the run."""

    log: Log
    dispatch: Dispatch
    settings: Mapping[str, Any]
    task: TaskSpec
    evaluator: Evaluator
    coordinator: pykka.ActorRef[Any]

    @property
    def run(self) -> str:
        return self.log.name

    def report(self, result: Result) -> None:
        order = self.dispatch.order
        if self.coordinator.is_alive():
            self.coordinator.tell(Report(order.key, order.attempt, result))


@dataclass(frozen=True, slots=True)
class Report:
    key: str
    attempt: int
    result: Result


@dataclass(frozen=True, slots=True)
class Freed:
    """To the supervisor: this actor has reported, or died trying."""

    actor: pykka.ActorRef[Any]


class RoleActor(AsyncioActor):
    def __init__(self, supervisor: pykka.ActorRef[Any]) -> None:
        super().__init__()
        self._supervisor = supervisor
        self._assignment: Assignment  # Only while it works: an idle actor keeps no run in memory.

    async def work(self, assignment: Assignment) -> Result:
        raise NotImplementedError

    async def on_receive(self, message: Assignment) -> None:
        self._assignment = message
        current_run.set(message.run)
        with structlog.contextvars.bound_contextvars(
            run=message.run, order=message.dispatch.order.key
        ):
            try:
                result = await self.work(message)
            except Setback as setback:
                result = setback
        self._report(result)

    def on_failure(self, exception_type: Any, exception_value: Any, traceback: Any) -> None:
        """The supervisor replaces this actor, and the order is sent again as a new attempt."""
        order = self._assignment.dispatch.order
        reason = f"The {order.role} died of {exception_type.__name__}."
        _log.error(reason, run=self._assignment.run, order=order.key, exc_info=exception_value)
        self._report(Setback("interrupted", reason, billed=True))

    def _report(self, result: Result) -> None:
        self._assignment.report(result)
        del self._assignment
        self._supervisor.tell(Freed(self.actor_ref))


class Author(RoleActor):
    """Policy, world model, critic, generator or compressor: a role that a model plays."""

    def __init__(self, supervisor: pykka.ActorRef[Any], models: Models) -> None:
        super().__init__(supervisor)
        self._models = models

    async def work(self, assignment: Assignment) -> Result:
        dispatch, settings = assignment.dispatch, assignment.settings
        assert isinstance(dispatch.work, Prompt)
        if dispatch.setbacks:
            await asyncio.sleep(min(2 ** min(dispatch.setbacks, 10) / 4, _LONGEST_BACK_OFF))
        model = settings["models"][dispatch.order.role]
        capped = settings["max_cost"] is not None
        return await self._models.complete(model, dispatch.work, capped)


class Verifier(RoleActor):
    async def work(self, assignment: Assignment) -> Result:
        work, task = assignment.dispatch.work, assignment.task
        if isinstance(work, Trial):
            return await assignment.evaluator.evaluate(task, work)
        if isinstance(work, Batch):
            return await sweep(assignment.evaluator, task, work)
        assert isinstance(work, Experiment)
        names = filter(None, [work.incumbent, *work.artifacts.values()])
        try:
            blobs = await asyncio.to_thread(lambda: {n: assignment.log.blob(n) for n in names})
        except HeuristryError as error:
            raise Setback("fatal", str(error)) from None
        return await assignment.evaluator.experiment(task, work, blobs, assignment.report)
