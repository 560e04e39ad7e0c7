"""What all roles share. An actor holds no state: it does one request and reports the result."""

import asyncio
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pykka
from structlog.contextvars import bound_contextvars

from heuristry.actors.runtime import AsyncioActor
from heuristry.core import waits
from heuristry.core.logs import log as _log
from heuristry.core.messages import CallFailure, Reply
from heuristry.core.settings import Settings
from heuristry.evaluation.pool import WorkerPool
from heuristry.events.log import Log
from heuristry.llm.models import Call, Models
from heuristry.methods.engine.completion import Result
from heuristry.methods.engine.questions import Answered, ModelCall
from heuristry.methods.engine.step import Dispatch
from heuristry.methods.parsing.replies import UnusableError
from heuristry.tasks.spec import TaskSpec

QuestionT = TypeVar("QuestionT")

_LONGEST_BACK_OFF = 30


@dataclass(frozen=True, slots=True)
class Assignment:
    """A committed request, with what its role needs to know about the run."""

    log: Log
    dispatch: Dispatch
    settings: Settings
    task: TaskSpec
    pool: WorkerPool
    coordinator: pykka.ActorRef[Any]

    @property
    def run(self) -> str:
        return self.log.name

    def report(self, result: Result) -> None:
        request = self.dispatch.request
        if self.coordinator.is_alive():
            self.coordinator.tell(Report(request.key, request.attempt, result))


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
    def __init__(self, supervisor: pykka.ActorRef[Any], models: Models) -> None:
        super().__init__()
        self._models = models
        self._supervisor = supervisor
        self._assignment: Assignment  # Only while it works: an idle actor keeps no run in memory.

    async def work(self, assignment: Assignment) -> Result:
        raise NotImplementedError

    async def on_receive(self, message: Assignment) -> None:
        self._assignment = message
        waits.current_run.set(message.run)
        with bound_contextvars(run=message.run, order=message.dispatch.request.key):
            try:
                result = await self.work(message)
            except CallFailure as failure:
                result = failure
        self._report(result)

    def on_failure(self, exception_type: Any, exception_value: Any, traceback: Any) -> None:
        """The supervisor replaces this actor, and the request is sent again as a new attempt."""
        request = self._assignment.dispatch.request
        reason = f"The {request.role} died of {exception_type.__name__}."
        _log.error(reason, run=self._assignment.run, order=request.key, exc_info=exception_value)
        self._report(CallFailure("interrupted", reason, billed=True))

    def _report(self, result: Result) -> None:
        self._assignment.report(result)
        del self._assignment
        self._supervisor.tell(Freed(self.actor_ref))


class ModelRole(RoleActor, Generic[QuestionT]):
    """A role that a model plays. It sends the prompt, and reads the reply as its `read` says."""

    @staticmethod
    def read(question: QuestionT, reply: Reply) -> object:
        """The typed answer, or an UnusableError. It is pure, since the audit calls it too."""
        raise NotImplementedError

    @classmethod
    def answer(cls, question: Any, reply: Reply) -> Answered:
        try:
            return Answered(reply, cls.read(question, reply))
        except UnusableError as error:
            return Answered(reply, error)
        except Exception as error:  # The reply has been paid for, and is committed all the same.
            return Answered(reply, UnusableError.of_fault(error))

    async def work(self, assignment: Assignment) -> Result:
        dispatch, settings = assignment.dispatch, assignment.settings
        assert isinstance(dispatch.work, ModelCall)
        sent, (question, prompt) = dispatch.request, dispatch.work
        model = settings.models[sent.member or sent.role]
        if dispatch.failures:
            waits.retry(
                model.name, pause := min(2 ** min(dispatch.failures, 10) / 4, _LONGEST_BACK_OFF)
            )
            await asyncio.sleep(pause)

        def is_usable(reply: Reply) -> bool:
            return not isinstance(self.answer(question, reply).answer, UnusableError)

        call = Call(
            prompt, sent.call_name(assignment.run), settings.max_cost is not None, is_usable
        )
        try:
            reply = await self._models.complete(model, call)
        except CallFailure as failure:
            if failure.cause in ("outage", "interrupted"):
                waits.outage(model.name, failure.reason)
            raise
        waits.answered(model.name)
        return self.answer(question, reply)
