"""The actors, models and cores of one process, ready to take on runs."""

import asyncio
import contextlib
from collections.abc import Sequence
from typing import Any, Self

import pykka

from heuristry.actors.coordinator import Coordinator, Halt, Resume, Watcher
from heuristry.actors.roles import Author, Verifier
from heuristry.actors.runtime import kill
from heuristry.actors.supervisor import Supervisor, Withdraw
from heuristry.events.types import Event
from heuristry.events.writer import Writer
from heuristry.llm.models import Models
from heuristry.methods import scoring
from heuristry.projections.state import Record
from heuristry.tasks.evaluator import Evaluator
from heuristry.tasks.spec import TaskSpec


class Team:
    def __init__(self) -> None:
        self.models = Models()
        self.evaluator = Evaluator()
        self._supervisor = Supervisor.start(self._hire)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._supervisor.stop(block=False)
        await self.evaluator.aclose()
        await self.models.close()

    async def drive(
        self,
        writer: Writer,
        record: Record,
        task: TaskSpec,
        revisions: Sequence[Event],
        watcher: Watcher,
    ) -> None:
        """Work on a run until it stops. Cancelling this interrupts it cleanly."""
        loop = asyncio.get_running_loop()
        stopped: asyncio.Future[None] = loop.create_future()
        coordinator = Coordinator.start(writer, record, task, self._supervisor, watcher, stopped)

        def tell(message: object) -> None:
            with contextlib.suppress(pykka.ActorDeadError):
                coordinator.tell(message)

        writer.lease.on_loss = lambda: loop.call_soon_threadsafe(tell, writer.fenced())
        tell(Resume(revisions))
        try:
            await asyncio.shield(stopped)
        except asyncio.CancelledError:
            tell(Halt("interrupted", "It was interrupted."))
            await stopped
            raise
        finally:
            writer.lease.on_loss = lambda: None
            await kill(coordinator)
            await self._supervisor.ask(Withdraw(writer.log.name), block=False)

    def _hire(self, role: str, supervisor: pykka.ActorRef[Any]) -> pykka.ActorRef[Any]:
        if role == scoring.ROLE:
            return Verifier.start(supervisor, self.evaluator)
        return Author.start(supervisor, self.models)
