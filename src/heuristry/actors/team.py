"""The actors, models and cores of one process, ready to take on runs."""

import asyncio
import contextlib
import importlib.util
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import pykka

from heuristry.actors.coordinator import Coordinator, OnCommit, Resume, Stop
from heuristry.actors.runtime import kill
from heuristry.actors.supervisor import Supervisor, Withdraw
from heuristry.core import waits
from heuristry.errors import InputError, StoreError
from heuristry.evaluation.pool import WorkerPool
from heuristry.events import inbox
from heuristry.events.types import Ending, Event
from heuristry.events.waits import publish
from heuristry.events.writer import Writer
from heuristry.llm.models import Ceiling, Models
from heuristry.projections.record import Record
from heuristry.sandbox.confinement import mechanism
from heuristry.tasks.spec import TaskSpec

_INBOX_SECONDS = 0.25


@dataclass(frozen=True)
class TeamSettings:
    """How a team treats its runs. A cancelled run has `grace` seconds to hear its last replies."""

    shared: bool = False
    ending: Ending = "interrupted"
    reason: str = "It was interrupted."
    grace: float = 0.0
    ceiling: Ceiling | None = None
    dask: str | None = None  # For runs that name no cluster of their own.


class Team:
    def __init__(self, settings: TeamSettings | None = None) -> None:
        self._settings = settings or TeamSettings()
        self.models = Models(self._settings.ceiling)
        self.pool = WorkerPool(shared=self._settings.shared)
        self._clusters: dict[str, Any] = {}
        self._connecting = asyncio.Lock()
        self._roles = Supervisor.start(self.models)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._roles.stop(block=False)
        for pool in self.pool, *self._clusters.values():
            await pool.aclose()
        await self.models.close()

    async def pool_at(self, address: str | None) -> WorkerPool:
        if not (address := address or self._settings.dask):
            return self.pool
        if not importlib.util.find_spec("distributed"):
            raise InputError('--dask needs its extra. In the clone, run: pip install ".[dask]"')
        from heuristry.evaluation.cluster import Cluster

        cluster: Cluster = self._clusters.setdefault(address, Cluster(address))
        async with self._connecting:
            await cluster.connect()
        return cluster

    async def drive(
        self,
        writer: Writer,
        record: Record,
        task: TaskSpec,
        pool: WorkerPool,
        revisions: Sequence[Event],
        watcher: OnCommit,
    ) -> None:
        """Work on a run until it stops. Cancelling this stops it cleanly."""
        loop, settings = asyncio.get_running_loop(), self._settings
        confinement = mechanism() if pool is self.pool else "cluster"
        resume = Resume(
            revisions, inbox.waiting(writer.log), confinement if task.confined else "off"
        )
        stopped: asyncio.Future[None] = loop.create_future()
        coordinator = Coordinator.start(writer, record, task, pool, self._roles, watcher, stopped)

        def tell(message: object) -> None:
            with contextlib.suppress(pykka.ActorDeadError):
                coordinator.tell(message)

        writer.lease.on_loss = lambda: loop.call_soon_threadsafe(tell, writer.fenced())
        post = asyncio.create_task(_keep_in_touch(writer, record, tell))
        tell(resume)
        try:
            await asyncio.shield(stopped)
        except asyncio.CancelledError:
            if settings.grace:
                tell(Stop(settings.ending, settings.reason, at_once=False))
                await asyncio.wait([stopped], timeout=settings.grace)
            tell(Stop(settings.ending, settings.reason, at_once=True))
            await stopped
            raise
        finally:
            writer.lease.on_loss = lambda: None
            post.cancel()
            await kill(coordinator)
            await self._roles.ask(Withdraw(writer.log.name), block=False)


async def _keep_in_touch(writer: Writer, record: Record, tell: Callable[[object], None]) -> None:
    """Bring the requests of other terminals, and publish what the run is waiting for."""
    published: list[waits.Wait] = []
    stopping: list[waits.Wait] = []
    with waits.watched(writer.log.name) as current:
        while True:
            await asyncio.sleep(_INBOX_SECONDS)
            with contextlib.suppress(StoreError):  # The next commit reports an outage.
                for request in await asyncio.to_thread(inbox.waiting, writer.log):
                    tell(request)
                if not stopping and (drain := record.state.work.draining):
                    stopping = [waits.Wait("drain", drain.reason, record.time)]
                if (now := stopping + current()) != published:
                    await asyncio.to_thread(publish, writer, now)
                    published = now
