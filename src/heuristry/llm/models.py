"""The models that one process talks to, shared by its runs."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from heuristry.llm.local import LocalModel
from heuristry.llm.settings import ModelSettings, is_local
from heuristry.messages import Prompt, Reply

if TYPE_CHECKING:
    from heuristry.llm.remote import RemoteModel


class Models:
    def __init__(self) -> None:
        self._local: dict[str, LocalModel] = {}
        self._remote: dict[ModelSettings, RemoteModel] = {}

    async def prepare(self, models: Iterable[Mapping[str, Any]]) -> None:
        """Make local models ready to answer."""
        for name in {model["name"] for model in models}:
            if is_local(name):
                await self._local.setdefault(name, LocalModel(name)).prepare()

    async def complete(self, model: Mapping[str, Any], prompt: Prompt, capped: bool) -> Reply:
        settings = ModelSettings(**model)
        if is_local(settings.name):
            return await self._local[settings.name].complete(prompt, settings)
        if settings not in self._remote:
            from heuristry.llm.remote import RemoteModel  # openai is slow to import.

            self._remote[settings] = RemoteModel(settings)
        return await self._remote[settings].complete(prompt, capped)

    async def close(self) -> None:
        for local in self._local.values():
            await local.close()
        for remote in self._remote.values():
            await remote.close()
