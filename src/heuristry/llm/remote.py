"""A model behind a Chat Completions endpoint."""

import asyncio
import contextlib
import difflib
import json
import os
import sys
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai
import tenacity

from heuristry.core import waits
from heuristry.core.logs import log as _log
from heuristry.core.messages import LONGEST_REPLY, TOO_LONG, CallFailure, Cause, Prompt, Reply
from heuristry.core.settings import OPENAI_URL, ModelSettings
from heuristry.llm.refusals import RefusalError

Turn = Callable[[], contextlib.AbstractAsyncContextManager[object]]

_LONGEST_WAIT = 600
_LEAST_ROOM = 1024  # Tokens for the reply. A context that leaves fewer is too small.
_MODELS_SHOWN = 20
_UNAVAILABLE = "The model is unavailable. {}"
_back_off = tenacity.wait_exponential(0.5, max=30) + tenacity.wait_random(0, 0.25)


class _BusyError(Exception):
    """A failure that cost nothing and may pass."""

    def __init__(self, reason: str, wait: float = 0.0) -> None:
        super().__init__(reason)
        self.wait = wait


class _BoundedStream(httpx2.AsyncByteStream):
    """A response's body, which is given up as soon as it passes the limit."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > LONGEST_REPLY:
                raise CallFailure("interrupted", TOO_LONG, billed=True)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _bound(response: httpx2.Response) -> None:
    response.stream = _BoundedStream(response.stream)


class RemoteModel:
    def __init__(self, settings: ModelSettings, turn: Turn = contextlib.nullcontext) -> None:
        """Each request is made inside a `turn`, which keeps the endpoint's limits."""
        self._turn = turn
        self._settings = settings
        self._key = os.environ.get(settings.key_env, "").strip()
        self._client = openai.AsyncOpenAI(
            base_url=settings.base_url,
            api_key=self._key or "none",  # Local servers need no key, but the client does.
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=15),
            default_headers={"Accept-Encoding": "identity"},  # So that the bound is on the text.
            http_client=openai.DefaultAsyncHttpxClient(event_hooks={"response": [_bound]}),
        )
        # OpenAI wants the new name for the output limit, which Ollama would ignore in silence.
        self._limits = ["max_tokens", "max_completion_tokens"]
        if settings.base_url == OPENAI_URL:
            self._limits.reverse()
        self._refused: set[str] = set()
        self._schema_failures = 0
        self._most_tokens = sys.maxsize  # The model's own limit on output, once it has shown.

    async def complete(self, prompt: Prompt, capped: bool) -> Reply:
        """The reply, or a CallFailure. `capped` says that a cost cap relies on the output limit."""
        if not (self._key.isascii() and self._key.isprintable()):
            raise CallFailure(
                "fatal", f"{self._settings.key_env} holds characters that no key has."
            )
        # A patient run goes back to its coordinator between tries, where it can be paused.
        is_patient = self._settings.patient
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(_BusyError),
            wait=self._wait,
            stop=tenacity.stop_after_attempt(2 if is_patient else self._settings.retries + 1),
            before_sleep=self._announce,
            reraise=True,
        )
        try:
            reply: Reply = await retrying(self._adapting, prompt, capped)
        except _BusyError as error:
            raise CallFailure(
                "outage" if is_patient else "fatal", _UNAVAILABLE.format(error)
            ) from None
        return reply

    async def close(self) -> None:
        await self._client.close()

    async def _adapting(self, prompt: Prompt, capped: bool) -> Reply:
        """Call, and as the server refuses, ask for a shorter reply or leave a parameter out."""
        suspects: set[str] = set()
        while True:
            prompt = replace(prompt, max_tokens=min(prompt.max_tokens, self._most_tokens))
            request = self._request(prompt, without=self._refused | suspects)
            if capped and not request.keys() & set(self._limits):
                raise CallFailure(
                    "fatal",
                    "The server refuses the limit on output tokens, without which --max-cost "
                    "cannot be kept. Try a lower model.max_tokens.",
                )
            try:
                async with self._turn():
                    reply = await self._call(request)
            except RefusalError as refusal:
                meaning, is_vague = refusal.meaning, refusal.meaning in ("busy", "other")
                if meaning in ("overflow", "limit") and prompt.max_tokens >= 2 * _LEAST_ROOM:
                    prompt = replace(prompt, max_tokens=prompt.max_tokens // 2)
                    self._most_tokens = prompt.max_tokens if meaning == "limit" else sys.maxsize
                elif is_vague and (refused := refusal.refused_parameter(request)):
                    self._refuse(refused)
                elif (
                    is_vague and refusal.status in (400, 422, 500) and "response_format" in request
                ):
                    suspects.add("response_format")  # Some servers choke on it without a word.
                else:
                    return await self._refused_call(refusal)
            else:
                if "response_format" in request or suspects:
                    self._schema_failures = self._schema_failures + 1 if suspects else 0
                if suspects and self._schema_failures > 1:  # Once may have been chance.
                    self._refuse("response_format")
                return reply

    def _refuse(self, parameter: str) -> None:
        self._refused.add(parameter)
        _log.info(f"The server refuses `{parameter}`, so it is left out from now on.")

    def _request(self, prompt: Prompt, without: set[str]) -> dict[str, Any]:
        settings = self._settings
        limits = [name for name in self._limits if name not in without]
        schema = {"name": "answer", "strict": True, "schema": prompt.schema}
        request = {
            "model": settings.name,
            "messages": [{"role": "user", "content": prompt.text}],
            "temperature": settings.temperature,
            "seed": prompt.seed,
            "reasoning_effort": settings.reasoning_effort,
            "response_format": prompt.schema and {"type": "json_schema", "json_schema": schema},
            **dict.fromkeys(limits[:1], prompt.max_tokens),
        }
        return {k: v for k, v in request.items() if v is not None and k not in without}

    async def _call(self, request: dict[str, Any]) -> Reply:
        started = time.monotonic()
        try:
            async with asyncio.timeout(self._settings.timeout):
                # The typed call would check the request and build a reply, both for nothing.
                raw = await self._client.post(
                    "/chat/completions", body=request, cast_to=httpx2.Response
                )
        except TimeoutError:
            reason = f"No reply came within {self._settings.timeout:g} s (model.timeout)."
            raise CallFailure("interrupted", reason, billed=True) from None
        except openai.APIStatusError as error:
            raise RefusalError(
                error.status_code, error.response.text, error.response.headers
            ) from None
        except openai.APIConnectionError as error:
            if isinstance(error.__cause__, CallFailure):
                raise error.__cause__ from None
            url = self._settings.base_url
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise _BusyError(f"Cannot connect to {url}: {error.__cause__}.") from None
            raise CallFailure(
                "interrupted", f"The connection to {url} broke.", billed=True
            ) from None
        try:
            if (body := json.loads(raw.content)).get("error") and not body.get("choices"):
                raise RefusalError(raw.status_code, raw.text, raw.headers)
            return self._reply(body, time.monotonic() - started)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            reason = f"The server's answer is no chat completion: {self._quoted(raw.text)}"
            raise CallFailure("interrupted", reason, billed=True) from None

    def _reply(self, body: Any, seconds: float) -> Reply:
        choice = body["choices"][0]
        ending, error = str(choice.get("finish_reason")), choice.get("error") or body.get("error")
        if error or ending == "error":  # The model broke off, after it may have written much.
            said = RefusalError(200, json.dumps(error or {"message": ending}), {}).message
            reason = f"The model failed in mid-reply. The server said: {self._quoted(said)}"
            raise CallFailure("interrupted", reason, billed=True)
        message = {} if ending.startswith(("content_filter", "refusal")) else choice["message"]
        if not message or message.get("refusal"):
            why = self._quoted(str(message.get("refusal") or ending))
            _log.warning(f"The provider withheld a reply: {why}")
        content = message.get("content") or ""
        if isinstance(content, list):  # Parts, of which some may be thinking.
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        usage = body.get("usage") or {}
        counts = (
            usage.get("prompt_tokens"),
            usage.get("completion_tokens"),
            usage.get("total_tokens"),
        )
        tokens = [n if isinstance(n, int) and 0 <= n < 2**32 else None for n in counts]
        asked, written, total = tokens
        if asked and written and total:  # Some servers count reasoning in the total alone.
            written = max(written, total - asked)
        cut_off = ending.lower() in ("length", "max_tokens")
        return Reply(self._clean(content), cut_off, asked, written, seconds)

    async def _refused_call(self, refusal: RefusalError) -> Reply:
        """An empty reply, if asking in other words may help. Otherwise it raises."""
        said = f"The server said {refusal.status}: {self._quoted(refusal.message)}"
        match refusal.meaning:
            case "cut off":
                return Reply("", cut_off=True)
            case "filtered":
                _log.warning(f"The provider's filter stopped a prompt. {said}")
                return Reply("")
            case "busy":
                raise _BusyError(said, refusal.wait or 0.0)
            case "overflow" | "lost" as meaning:
                cause: Cause = "overflow" if meaning == "overflow" else "interrupted"
                raise CallFailure(cause, said, billed=meaning == "lost")
            case "quota":
                why = "The account's quota or credit is spent."
            case "key":
                problem = "was refused" if self._key else "is not set"
                why = f"The key in {self._settings.key_env} {problem}."
            case "model":
                why = await self._unknown_model()
            case _:
                why = "The request was refused."
        raise CallFailure("fatal", f"{why} {said}")

    async def _unknown_model(self) -> str:
        """A sentence with the server's own models, the nearest names first."""
        name, url = self._settings.name, self._settings.base_url
        # Anthropic's list is not part of its compatible endpoint, and takes the key its own way.
        own = {"x-api-key": self._key, "anthropic-version": "2023-06-01"}
        headers = own if urlsplit(url or "").hostname == "api.anthropic.com" else {}
        try:
            listed = await self._client.models.list(extra_headers=headers, timeout=10)
            names = sorted({self._quoted(each.id)[:80] for each in listed.data})
        except (openai.OpenAIError, CallFailure, ValueError, TypeError, AttributeError):
            names = []
        if not names:
            return f"{url} knows no model {name!r}: check --model and --base-url."
        nearest = difflib.get_close_matches(name, names, _MODELS_SHOWN, cutoff=0)
        more = f", and {len(names) - len(nearest)} more" * (len(names) > len(nearest))
        return f"{url} knows no model {name!r}. It offers {', '.join(nearest)}{more}."

    def _quoted(self, text: str) -> str:
        return " ".join(self._clean(text).split())[:300]

    def _clean(self, text: str) -> str:
        """Storable text: no lone surrogate, and no key that the server echoed."""
        text = text.encode(errors="replace").decode()
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text

    def _announce(self, state: tenacity.RetryCallState) -> None:
        _log.warning(f"{_failure(state)} Trying again in {state.upcoming_sleep:.1f} s.")
        waits.outage(self._settings.name, _UNAVAILABLE.format(_failure(state)))
        waits.retry(self._settings.name, state.upcoming_sleep)

    def _wait(self, state: tenacity.RetryCallState) -> float:
        return max(_back_off(state), min(_failure(state).wait, _LONGEST_WAIT))


def _failure(state: tenacity.RetryCallState) -> _BusyError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, _BusyError)
    return error
