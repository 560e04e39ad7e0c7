"""Arguments and output that several commands share."""

import json
import logging
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from heuristry.errors import InputError
from heuristry.report.text import inert

T = TypeVar("T")

Run = Annotated[str, typer.Argument(metavar="RUN", help="The run's name.")]
TaskName = Annotated[
    str,
    typer.Argument(
        metavar="TASK", help="One of `heuristry tasks`, your own file or folder, or a MIP model."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Model = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A model's name, `local`, or local:NAME or local:FOLDER."),
]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="A Chat Completions server.")]
Budget = Annotated[
    int | None,
    typer.Option(metavar="N", help="Candidates in all (50), or the method tune's trials (300)."),
]
Tune = Annotated[
    int | None, typer.Option(metavar="N", help="Free trials that tune each promising candidate.")
]
MaxCost = Annotated[float | None, typer.Option(metavar="USD", help="A hard cap on model cost.")]
MaxTime = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Active time, summed over resumes.")
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Seeds all draws. [default: 0]")]
Sandbox = Annotated[
    str | None, typer.Option(metavar="on|off", help="Confine candidates. [default: on]")
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A setting, such as task.timeout=30."),
]
Instances = Annotated[
    list[Path] | None,
    typer.Option(metavar="PATH", help="A file or folder of your own instances. May be repeated."),
]
TrustTask = Annotated[
    bool, typer.Option("--trust-task", help="Let an imported run's own task code run, unconfined.")
]
Dask = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Score on this Dask scheduler's cluster.")
]
Config = Annotated[Path | None, typer.Option(metavar="FILE.toml", help="A file of settings.")]


def print_json(document: object) -> None:
    print(json.dumps(document), flush=True)


def confirm(sentence: str, document: object, as_json: bool) -> None:
    print(json.dumps(document) if as_json else inert(sentence))


def write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def until_signalled(work: Awaitable[T], cure: Callable[[], str | None]) -> T:
    """Ctrl-C or SIGTERM cancels the work, and `cure` gives the command that goes on with it."""
    import asyncio
    import signal

    async def watched() -> T:
        task = asyncio.ensure_future(work)
        for number in signal.SIGINT, signal.SIGTERM:
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        return await task

    try:
        return asyncio.run(watched())
    except asyncio.CancelledError:
        print("Interrupted." + (f" Go on with: {cure()}" if cure() else ""), file=sys.stderr)
        raise typer.Exit(130) from None


class _Sentences(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(inert(self.format(record)), file=sys.stderr, flush=True)


def log_plainly() -> None:
    """Send warnings and notices to standard error, as sentences."""
    logger = logging.getLogger("heuristry")
    logger.addHandler(_Sentences())
    logger.setLevel(logging.INFO)
