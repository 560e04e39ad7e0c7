"""Commands about this installation."""

from typing import Annotated

import typer

from heuristry.cli import common

app = typer.Typer()


@app.command(epilog="Example: heuristry tasks cvrp-aco")
def tasks(
    name: Annotated[
        str | None, typer.Argument(metavar="[TASK]", help="Give this one's settings and baseline.")
    ] = None,
    as_json: common.Json = False,
) -> None:
    """List the built-in tasks."""
    from heuristry.options import require_known
    from heuristry.report import terminal
    from heuristry.tasks.catalogue import TASKS, outline

    require_known([name] if name else [], TASKS, "task")
    outlines = [outline(TASKS[each]()) for each in ([name] if name else TASKS)]
    if as_json:
        common.print_json(outlines[0] if name else outlines)
    elif name:
        terminal.task(outlines[0])
    else:
        keys = "name", "function", "summary"
        terminal.table(["task", "function", "problem"], ([o[k] for k in keys] for o in outlines))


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
