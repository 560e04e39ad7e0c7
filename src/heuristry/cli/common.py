"""Arguments and output that several commands share."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from heuristry.report.text import inert

Run = Annotated[str, typer.Argument(metavar="RUN", help="The run's name.")]
TaskName = Annotated[str, typer.Argument(metavar="TASK", help="A task from `heuristry tasks`.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Model = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A model's name, `local`, or local:NAME or local:FOLDER."),
]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="A Chat Completions server.")]
Budget = Annotated[
    int | None, typer.Option(metavar="N", help="Candidates in the whole run. [default: 50]")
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
Config = Annotated[Path | None, typer.Option(metavar="FILE.toml", help="A file of settings.")]


def print_json(document: object) -> None:
    print(json.dumps(document), flush=True)


def log_plainly() -> None:
    """Send warnings and notices to standard error, as sentences."""
    import structlog

    def write(_logger: Any, _level: str, entry: Any) -> Any:
        text = "\n".join(filter(None, [entry["event"], entry.get("exception")]))
        print(inert(text), file=sys.stderr, flush=True)
        raise structlog.DropEvent

    structlog.configure(processors=[structlog.processors.format_exc_info, write])
