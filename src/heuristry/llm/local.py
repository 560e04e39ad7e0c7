"""An open-weights model that runs on this machine, in a child process."""

import asyncio
import hashlib
import importlib.util
import re
import time
from pathlib import Path
from typing import IO

import platformdirs

from heuristry.core import waits
from heuristry.core.children import Child, ChildDiedError
from heuristry.core.logs import log as _log
from heuristry.core.messages import CallFailure, Prompt, Reply
from heuristry.core.settings import ModelSettings
from heuristry.errors import HeuristryError, InputError

DEFAULT = "HuggingFaceTB/SmolLM3-3B"
DEFAULT_NEEDS = "a 6.2 GB download, 12 GB of memory to quantise it once, and 6 GB to run it"


def is_installed() -> bool:
    return all(map(importlib.util.find_spec, ("mistralrs", "huggingface_hub")))


class LocalModel:
    """Serves one call at a time, to every role that names it."""

    def __init__(self, name: str) -> None:
        self._source = name.partition(":")[2] or DEFAULT
        self._cache = platformdirs.user_cache_path("heuristry") / "models" / _label(self._source)
        self._turn = asyncio.Lock()
        self._engine: Child | None = None
        self._engine_log: IO[bytes] | None = None

    async def prepare(self) -> None:
        """Download and quantise the weights, unless they are cached."""
        if not is_installed():
            raise InputError(
                "The local model needs the `local` extra. In the heuristry folder, run: "
                'pip install ".[local]"'
            )
        async with self._turn:
            if self._cache.exists():
                return
            if self._source == DEFAULT:
                _log.info(f"The first use of {DEFAULT} takes {DEFAULT_NEEDS}.")
            folder = self._source
            if not Path(folder).is_dir():
                _log.info(f"Fetching {self._source}.")
                folder = await self._once(Child("heuristry.llm.local_worker"), "download", folder)
            _log.info(f"Quantising it into {self._cache}, which takes a minute or two.")
            await self._once(self._quiet_child(), "quantise", folder, self._cache)

    async def complete(self, prompt: Prompt, settings: ModelSettings) -> Reply:
        async with self._turn:
            self._engine = self._engine or self._quiet_child()
            started = time.monotonic()
            request = "answer", self._cache, prompt, settings.temperature
            try:
                async with asyncio.timeout(settings.timeout):
                    with waits.waiting("silence", f"{settings.timeout:g}"):
                        answer: Reply | CallFailure = await self._engine.ask(request)
            except TimeoutError:
                reason = f"No reply came within {settings.timeout:g} s (model.timeout)."
                raise CallFailure("interrupted", reason) from None
            except ChildDiedError as death:
                raise CallFailure("interrupted", _death_message(death)) from None
        if isinstance(answer, CallFailure):
            raise answer
        tokens = answer.input_tokens, answer.output_tokens
        return Reply(answer.text, answer.cut_off, *tokens, time.monotonic() - started)

    async def close(self) -> None:
        if self._engine:
            await self._engine.stop()
        if self._engine_log:
            self._engine_log.close()

    def _quiet_child(self) -> Child:
        self._cache.parent.mkdir(parents=True, exist_ok=True)
        self._engine_log = self._engine_log or (self._cache.parent / "engine.log").open("wb")
        return Child("heuristry.llm.local_worker", stderr=self._engine_log)

    async def _once(self, child: Child, *request: object) -> str:
        """One request to a process of its own, so that its memory is given back."""
        try:
            answer: str | CallFailure = await child.ask(request)
        except ChildDiedError as death:
            raise HeuristryError(_death_message(death)) from None
        finally:
            await child.stop()
        if isinstance(answer, CallFailure):
            raise InputError(
                f"Cannot use {self._source} as a local model. Name a Hugging Face model or a "
                f"folder with safetensors weights. {answer.reason}"
            )
        return answer


def _death_message(death: ChildDiedError) -> str:
    return f"The local model's process {death}. It may have run out of memory."


def _label(source: str) -> str:
    """A cache folder's name, which changes when a source folder's weights do."""
    files = sorted(Path(source).glob("*.safetensors")) if Path(source).is_dir() else []
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    mark = hashlib.sha256(repr((source, stamps)).encode()).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9.]+', '-', Path(source).name)}-{mark}"
