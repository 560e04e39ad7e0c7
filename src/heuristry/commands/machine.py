"""Commands about this installation."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from heuristry import api
from heuristry.commands import common
from heuristry.commands.common import argument
from heuristry.report import terminal

app = typer.Typer()


@app.command(epilog="Example: heuristry tasks cvrp-aco")
def tasks(
    name: Annotated[str | None, argument("[TASK]", "Give its settings and baseline.")] = None,
    as_json: common.Json = False,
) -> None:
    """List the built-in tasks and problems."""
    if name:
        common.present(api.tasks.outlines(name)[0], as_json, terminal.views.task)
    else:
        common.present(api.tasks.outlines(), as_json, terminal.views.tasks)


@app.command(epilog="Example: heuristry new my-problem")
def new(
    folder: Annotated[Path, argument("FOLDER", "Where to write it.")],
    solver: Annotated[
        bool, common.flag("--solver", "Leave the whole solver to the model.")
    ] = False,
    as_json: common.Json = False,
) -> None:
    """Write a working task or problem, to start your own from."""
    files = [str(path) for path in api.tasks.new(folder, solver)]
    command = f"heuristry run {shlex.quote(str(folder))} --model {'NAME' if solver else 'local'}"
    news = f"Wrote {files[0]} and its settings. Try it with:\n  {command}"
    common.confirm(news, {"files": files}, as_json)


@app.command(epilog="Example: heuristry doctor")
def doctor(as_json: common.Json = False) -> None:
    """Check the kernels, the sandbox, the store and the choice of models."""
    checks = list(api.doctor.examine())
    common.present(
        [c._asdict() for c in checks],
        as_json,
        lambda _: terminal.console.table(["", "", ""], checks),
    )
    raise typer.Exit(any(check.status == "failed" for check in checks))
