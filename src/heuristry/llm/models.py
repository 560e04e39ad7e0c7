"""The models that one process talks to, shared by its runs."""

import collections
import contextlib
import sys
from collections.abc import AsyncIterator, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from heuristry.gates import Claim, Gate
from heuristry.llm.local import LocalModel
from heuristry.llm.settings import ModelSettings, is_local
from heuristry.messages import Prompt, Reply

if TYPE_CHECKING:
    from heuristry.llm.remote import RemoteModel


@dataclass(frozen=True)
class Ceiling:
    """Limits for each endpoint that no run's own settings can raise."""

    concurrency: int | None
    rate: float | None


class Models:
    def __init__(self, ceiling: Ceiling | None = None) -> None:
        self._ceiling = ceiling or Ceiling(None, None)
        self._local: dict[str, LocalModel] = {}
        self._users: collections.Counter[str] = collections.Counter()
        self._remote: dict[ModelSettings, RemoteModel] = {}
        self._gates: dict[object, Gate] = collections.defaultdict(Gate)

    @contextlib.asynccontextmanager
    async def ready(self, models: Iterable[Mapping[str, Any]]) -> AsyncIterator[None]:
        """Prepare a run's local models, and stop each when its last run is done."""
        names = {model["name"] for model in models if is_local(model["name"])}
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

    async def complete(self, model: Mapping[str, Any], prompt: Prompt, capped: bool) -> Reply:
        settings = ModelSettings(**model)
        if is_local(settings.name):
            return await self._local[settings.name].complete(prompt, settings)
        if settings not in self._remote:
            from heuristry.llm.remote import RemoteModel  # openai is slow to import.

            self._remote[settings] = RemoteModel(settings, lambda: self._turn(settings))
        return await self._remote[settings].complete(prompt, capped)

    @contextlib.asynccontextmanager
    async def _turn(self, model: ModelSettings) -> AsyncIterator[None]:
        """A run's own limits have a gate of their own, so that they slow no run with others."""
        own = self._gates[model.base_url, model.concurrency, model.rate]
        async with (
            own.turn(_claim(model.concurrency, model.rate)),
            self._gates[model.base_url].turn(_claim(self._ceiling.concurrency, self._ceiling.rate)),
        ):
            yield

    async def close(self) -> None:
        for remote in self._remote.values():
            await remote.close()


def _claim(concurrency: int | None, rate: float | None) -> Claim:
    calls = concurrency or sys.maxsize
    return Claim(calls, calls, interval=60 / rate if rate else 0)
