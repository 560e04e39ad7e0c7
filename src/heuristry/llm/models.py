"""The models that one process talks to, shared by its runs."""

import collections
import contextlib
import sys
from collections.abc import AsyncIterator, Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from heuristry.core import waits
from heuristry.core.concurrency import Claim, RateLimiter
from heuristry.core.messages import Prompt, Reply
from heuristry.core.settings import ModelSettings
from heuristry.llm import command, folder
from heuristry.llm.local import LocalModel

if TYPE_CHECKING:
    from heuristry.llm.remote import RemoteModel


class Ceiling(NamedTuple):
    """Limits for each endpoint that no run's own settings can raise."""

    concurrency: int | None
    rate: float | None


class Call(NamedTuple):
    """`name` is the same when a call is made again after a crash, and is like no other call's."""

    prompt: Prompt
    name: str
    is_capped: bool  # Whether a cost cap relies on the limit of output tokens.
    is_usable: Callable[[Reply], bool]


class Models:
    def __init__(self, ceiling: Ceiling | None = None) -> None:
        self._ceiling = ceiling or Ceiling(None, None)
        self._local: dict[str, LocalModel] = {}
        self._users: collections.Counter[str] = collections.Counter()
        self._remote: dict[ModelSettings, RemoteModel] = {}
        self._own: dict[object, RateLimiter] = collections.defaultdict(lambda: RateLimiter("rate"))
        self._shared: dict[str, RateLimiter] = collections.defaultdict(RateLimiter)

    @contextlib.asynccontextmanager
    async def ready(self, models: Collection[ModelSettings]) -> AsyncIterator[None]:
        """Prepare a run's models, and stop each local one when its last run is done."""
        for model in (model for model in models if model.route == "command"):
            command.require_program(model)
        names = {model.name for model in models if model.route == "local"}
        self._users.update(names)
        try:
            for name in names:
                await self._local.setdefault(name, LocalModel(name)).prepare()
            yield
        finally:
            self._users.subtract(names)
            for name in names:
                if not self._users[name] and name in self._local:
                    await self._local.pop(name).close()

    async def complete(self, settings: ModelSettings, call: Call) -> Reply:
        """The reply, or a CallFailure."""
        if settings.route == "local":
            return await self._local[settings.name].complete(call.prompt, settings)
        if settings.route == "folder":
            stem = Path(settings.argument, call.name)
            return await folder.complete(stem, call.prompt, call.is_usable)
        if settings.route == "command":
            async with self._turn(settings):
                return await command.complete(settings, call.prompt)
        if settings not in self._remote:
            from heuristry.llm.remote import RemoteModel  # openai is slow to import.

            self._remote[settings] = RemoteModel(settings, lambda: self._turn(settings))
        return await self._remote[settings].complete(call.prompt, call.is_capped)

    @contextlib.asynccontextmanager
    async def _turn(self, model: ModelSettings) -> AsyncIterator[None]:
        """A run's own limits have their own limiter, so that they slow no other run."""
        endpoint = model.base_url or model.name
        own = self._own[endpoint, model.concurrency, model.rate]
        async with (
            own.turn(_claim(model.concurrency, model.rate)),
            self._shared[endpoint].turn(_claim(*self._ceiling)),
        ):
            with waits.waiting("silence", f"{model.timeout:g}"):
                yield

    async def close(self) -> None:
        for remote in self._remote.values():
            await remote.close()


def _claim(concurrency: int | None, rate: float | None) -> Claim:
    calls = concurrency or sys.maxsize
    return Claim(calls, calls, interval=60 / rate if rate else 0)
