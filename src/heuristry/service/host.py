"""Works on every queued run that no one else holds."""

import asyncio
import contextlib
import itertools

import structlog

from heuristry.actors import launch
from heuristry.actors.team import Team
from heuristry.core.logs import log as _log
from heuristry.errors import DamagedLogError, FencedError, HeuristryError, NewerLogError, StoreError
from heuristry.events import lease, queue
from heuristry.events.log import Log
from heuristry.events.store import Store
from heuristry.events.types import Commit, RunStopped
from heuristry.events.writer import Writer
from heuristry.projections.record import Record
from heuristry.report.narration import is_notable, narrate
from heuristry.runs.records import Snapshot
from heuristry.runs.stopping import stop_idle

_POLL_SECONDS = 0.25
_FRUITLESS_STARTS = 8


class Host:
    def __init__(self, store: Store, team: Team, most_runs: int) -> None:
        self.serving: dict[str, asyncio.Task[None]] = {}
        self._store = store
        self._team = team
        self._most_runs = most_runs

    async def serve(self, stopping: asyncio.Event) -> None:
        """Until `stopping` is set. Then its runs drain, and go back into the queue."""
        while not stopping.is_set():
            try:
                for name in await asyncio.to_thread(self._free_runs, set(self.serving)):
                    self.serving[name] = asyncio.create_task(self._serve_run(name))
            except StoreError as error:
                _log.error(str(error))
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), _POLL_SECONDS)
        for task in self.serving.values():
            task.cancel()
        await asyncio.gather(*self.serving.values(), return_exceptions=True)

    def _free_runs(self, own: set[str]) -> list[str]:
        """A few at a time, so that services that share a queue each get some."""
        queue.announce_service(self._store)
        others = (name for name in queue.names(self._store) if name not in own)
        free = (name for name in others if not lease.has_writer(Log(self._store, name)))
        return list(itertools.islice(free, min(8, self._most_runs - len(own))))

    async def _serve_run(self, name: str) -> None:
        structlog.contextvars.bind_contextvars(run=name)
        log = Log(self._store, name)
        try:
            with contextlib.closing(await asyncio.to_thread(Writer, log)) as writer:
                if not log.exists() or await self._is_over(writer):
                    queue.drop(log)
        except (FencedError, NewerLogError, StoreError) as error:
            # It stays in the queue, for whoever is next.
            _log.warning(str(error))
            await asyncio.sleep(2)
        finally:
            del self.serving[name]

    async def _is_over(self, writer: Writer) -> bool:
        """Work on the run, and say whether it needs no more service."""
        try:
            record = await asyncio.to_thread(Record.of, writer.log.commits())
        except NewerLogError:  # A service of a later release may share the queue.
            raise
        except DamagedLogError as error:
            _log.error(str(error))
            return True
        pause = record.state.work.draining
        if record.stopped and record.stopped.state not in ("queued", "interrupted"):
            return True
        if not record.stopped and pause and pause.state == "paused":
            stop_idle(writer, record, pause.state, pause.reason)
            return True
        try:
            if not record.stopped and record.fruitless_starts >= _FRUITLESS_STARTS:
                raise HeuristryError(f"The service died here {_FRUITLESS_STARTS} times in a row.")
            await launch.resume(self._team, writer, record, {}, _tell, None)
        except (FencedError, StoreError):
            raise
        except Exception as error:  # One run's trouble must not reach the others.
            is_expected = isinstance(error, HeuristryError)
            reason = str(error) if is_expected else f"A fault in heuristry: {type(error).__name__}."
            _log.error(reason, exc_info=not is_expected)
            stop_idle(writer, Record.of(writer.log.commits()), "failed", reason)
        return True


def _tell(run: Snapshot, commit: Commit) -> None:
    request = getattr(commit.events[0], "key", None)
    for event in commit.events:
        if is_notable(event) or isinstance(event, RunStopped):
            _log.info(narrate(event), run=run.name, order=request, commit=commit.number)
