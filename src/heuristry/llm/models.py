"""The models that one process talks to, shared by its runs."""

import collections
import contextlib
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
        self._gates: dict[str | None, Gate] = collections.defaultdict(Gate)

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

            calls = min(filter(None, [settings.concurrency, self._ceiling.concurrency]))
            rate = min(filter(None, [settings.rate, self._ceiling.rate]), default=None)
            gate, claim = (
                self._gates[settings.base_url],
                Claim(calls, calls, 1, 60 / rate if rate else 0),
            )
            self._remote[settings] = RemoteModel(settings, lambda: gate.turn(claim))
        return await self._remote[settings].complete(prompt, capped)

    async def close(self) -> None:
        for remote in self._remote.values():
            await remote.close()
