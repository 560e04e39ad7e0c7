"""The local model's process: downloads, quantises and samples with mistral.rs."""

import fcntl
import functools
import json
import random
import shutil
from pathlib import Path
from typing import Any

from mistralrs import ChatCompletionRequest, ModelDType, Runner, Which

from heuristry.core.messages import CallFailure, Prompt, Reply
from heuristry.core.processes import serve


def download(name: str) -> str:
    from huggingface_hub import snapshot_download

    wanted = ["*.json", "*.safetensors", "*.jinja", "tokenizer.model"]
    return str(snapshot_download(name, allow_patterns=wanted, ignore_patterns=["*/*"]))


def quantise(folder: str, cache: Path) -> str:
    """The cache folder appears whole or not at all."""
    with (cache.parent / "quantise.lock").open("wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not cache.exists():
            draft = cache.parent / "draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            # Reading the weights as float32, the default, takes half as much memory again.
            weights = Which.Plain(folder, dtype=ModelDType.BF16, write_uqff=f"{draft}/q4k.uqff")
            Runner(weights, in_situ_quant="Q4K")
            draft.rename(cache)
    return str(cache)


@functools.cache
def _runner(cache: Path) -> Any:
    shards = sorted(file.name for file in cache.glob("*.uqff"))
    runner = Runner(Which.Plain(str(cache), from_uqff=shards))
    # Its sampler takes no seed and always starts alike, so a resumed run would get its first
    # replies again. Drawing some tokens first moves the stream along.
    runner.send_chat_completion_request(_request("Count to 100.", random.randint(1, 24), 1.0))
    return runner


def _request(text: str, max_tokens: int, temperature: float, **grammar: str) -> Any:
    return ChatCompletionRequest(
        model="default",
        messages=[{"role": "user", "content": text}],
        max_tokens=max_tokens,
        temperature=temperature,
        top_p=0.95,
        enable_thinking=False,
        # After its code, a small model tends to start over until it runs out of tokens.
        stop_seqs=["\n```\n"],
        **grammar,
    )


def answer(cache: Path, prompt: Prompt, temperature: float) -> Reply:
    grammar = {"grammar": json.dumps(prompt.schema), "grammar_type": "json_schema"}
    request = _request(
        prompt.text, prompt.max_tokens, temperature, **(grammar if prompt.schema else {})
    )
    response = _runner(cache).send_chat_completion_request(request)
    choice, usage = response.choices[0], response.usage
    text, cut_off = choice.message.content or "", choice.finish_reason == "length"
    return Reply(text, cut_off, usage.prompt_tokens, usage.completion_tokens)


def _dispatch(request: tuple[Any, ...], _notify: object) -> object:
    name, *arguments = request
    actions: dict[str, Any] = {"download": download, "quantise": quantise, "answer": answer}
    try:
        return actions[name](*arguments)
    except Exception as error:
        said = str(error).strip().partition("\n")[0][:300]
        overflows = name == "answer" and ("exceed" in said or "too long" in said)
        return CallFailure("overflow" if overflows else "fatal", f"{type(error).__name__}: {said}")


def main() -> None:
    serve(_dispatch)
