"""Sending evaluations to a Dask cluster. Each of its workers keeps sandboxes of its own."""

import functools
import secrets
from dataclasses import astuple, replace
from typing import Any

import distributed

from heuristry import __version__
from heuristry.core.messages import CallFailure, Solution
from heuristry.core.processes import Notify
from heuristry.errors import InputError
from heuristry.evaluation.pool import WorkerPool
from heuristry.evaluation.requests import WorkerRequest
from heuristry.tasks.spec import TaskSpec

_TOPIC = "heuristry-solutions"
_SHARDS_AT_ONCE = 16
_SPECS_KEPT = 16


class Cluster(WorkerPool):
    """Scores and experiments go to the cluster, and take no core here."""

    lanes = _SHARDS_AT_ONCE

    def __init__(self, address: str) -> None:
        super().__init__()
        self._address = address
        self._client: Any = None
        self._listeners: dict[str, Notify] = {}

    async def connect(self) -> None:
        if self._client and self._client.status == "running":
            return
        try:
            self._client = await distributed.Client(
                self._address, asynchronous=True, set_as_default=False, timeout=10
            )
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {self._address}: {error}") from None
        self._client.subscribe_topic(_TOPIC, self._hear)

    async def aclose(self) -> None:
        await super().aclose()
        if self._client:
            await self._client.close()

    async def work(self, request: WorkerRequest, on_notice: Notify | None = None) -> Any:
        ticket = secrets.token_hex(8)
        if on_notice:
            self._listeners[ticket] = on_notice
        try:
            worker, answer, last = await self._submit(replace(request, spec=None), ticket)
            if answer is NotImplemented:  # This worker has yet to be sent the task's files.
                where = {"workers": [worker], "allow_other_workers": True}
                _, answer, last = await self._submit(request, ticket, **where)
        finally:
            self._listeners.pop(ticket, None)
        if on_notice and last:  # Its own notice may still be on the way.
            on_notice(last)
        if isinstance(answer, CallFailure):
            raise answer
        return answer

    async def _submit(self, request: WorkerRequest, ticket: str, **where: Any) -> Any:
        """Dask itself runs a lost worker's request again."""
        future = None
        try:
            future = self._client.submit(
                _on_worker, _Sealed(request), ticket, __version__, pure=False, **where
            )
            return await future
        except distributed.KilledWorker:
            raise CallFailure("interrupted", "Dask workers died while they ran it.") from None
        except Exception as error:
            reason = f"The Dask cluster at {self._address} failed: {type(error).__name__}: {error}"
            raise CallFailure("fatal", reason[:400]) from None
        finally:
            if future is not None:
                future.release()

    def _hear(self, event: tuple[float, Any]) -> None:
        ticket, *fields = event[1]
        if listener := self._listeners.get(ticket):
            listener(Solution(*fields))


class _Sealed:
    """Dask takes dataclasses apart, looking for futures in them."""

    def __init__(self, request: WorkerRequest) -> None:
        self.request = request


@functools.cache
def _worker_pool() -> tuple[WorkerPool, dict[str, TaskSpec]]:
    return WorkerPool(distributed.get_worker().state.nthreads), {}


async def _on_worker(sealed: _Sealed, ticket: str, release: str) -> tuple[str, object, object]:
    """Runs on a Dask worker's loop. Gives its address, the answer, and the last solution."""
    request, worker = sealed.request, distributed.get_worker()
    found: list[Solution] = []
    if release != __version__:
        return (
            worker.address,
            CallFailure("fatal", f"A Dask worker has heuristry {__version__}."),
            None,
        )
    pool, specs = _worker_pool()
    task = specs.pop(request.key, request.spec)
    if task is None:
        return worker.address, NotImplemented, None
    specs[request.key] = task
    if len(specs) > _SPECS_KEPT:
        del specs[next(iter(specs))]

    def announce(solution: Solution) -> None:
        found[:] = [solution]
        worker.log_event(_TOPIC, [ticket, *astuple(solution)])

    try:
        answer = await pool.work(replace(request, spec=task), announce)
    except CallFailure as failure:
        answer = failure
    return worker.address, answer, found[0] if found else None
