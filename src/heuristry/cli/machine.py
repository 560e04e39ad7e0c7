"""Commands about this installation."""

from pathlib import Path
from typing import Annotated

import typer

from heuristry.cli import common
from heuristry.errors import InputError

app = typer.Typer()


@app.command(epilog="Example: heuristry tasks cvrp-aco")
def tasks(
    name: Annotated[
        str | None, typer.Argument(metavar="[TASK]", help="Give this one's settings and baseline.")
    ] = None,
    as_json: common.Json = False,
) -> None:
    """List the built-in tasks."""
    from heuristry.report import terminal
    from heuristry.tasks.builtin.catalogue import built_in, outline
    from heuristry.tasks.spec import BUILT_IN

    outlines = [outline(built_in(each)()) for each in ([name] if name else BUILT_IN)]
    if as_json:
        common.print_json(outlines[0] if name else outlines)
    elif name:
        terminal.task(outlines[0])
    else:
        keys = "name", "function", "summary"
        terminal.table(["task", "function", "problem"], ([o[k] for k in keys] for o in outlines))


@app.command(epilog="Example: heuristry new my-problem")
def new(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to write it.")],
    as_json: common.Json = False,
) -> None:
    """Write a working task to start your own from."""
    import shlex
    from importlib import resources

    files = {name: folder / name for name in ("task.py", "heuristry.toml")}
    if taken := [path for path in files.values() if path.exists()]:
        raise InputError(f"{taken[0]} exists. Name another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {folder}: {error.strerror}.") from error
    for name, path in files.items():
        common.write(
            path, resources.files("heuristry").joinpath("starter").joinpath(name).read_bytes()
        )
    command = f"heuristry run {shlex.quote(str(folder))} --model local"
    sentence = f"Wrote {files['task.py']} and its settings. Try it with:\n  {command}"
    common.confirm(sentence, {"files": [*map(str, files.values())]}, as_json)


@app.command(epilog="Example: heuristry doctor")
def doctor(as_json: common.Json = False) -> None:
    """Check the kernels, the sandbox, the store and the choice of models."""
    import dataclasses

    from heuristry.doctor import examine
    from heuristry.report import terminal

    checks = list(examine())
    if as_json:
        common.print_json([dataclasses.asdict(check) for check in checks])
    else:
        terminal.table(["", "", ""], map(dataclasses.astuple, checks))
    raise typer.Exit(any(check.status == "failed" for check in checks))
