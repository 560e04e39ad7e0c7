"""Commands that compute: run, resume, evaluate and check."""

import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from heuristry.cli import common
from heuristry.errors import HeuristryError

if TYPE_CHECKING:
    from heuristry.events.store import Store
    from heuristry.projections.state import Record
    from heuristry.report.progress import Progress

app = typer.Typer()


@app.command(epilog="Example: heuristry run tsp-aco --model gpt-5-mini --budget 100 --max-cost 2")
def run(
    task: common.TaskName,
    method: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="simpleevol (the default), pathwise, sample or automip."),
    ] = None,
    model: common.Model = None,
    base_url: common.BaseUrl = None,
    budget: common.Budget = None,
    max_cost: common.MaxCost = None,
    max_time: common.MaxTime = None,
    seed: common.Seed = None,
    name: Annotated[str | None, typer.Option(metavar="RUN", help="A name for the run.")] = None,
    start: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A heuristic or a solution to start from.")
    ] = None,
    instances: common.Instances = None,
    describe: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plain text on what a MIP model is about.")
    ] = None,
    target: Annotated[
        float | None, typer.Option(metavar="OBJECTIVE", help="Stop on reaching this.")
    ] = None,
    beat: Annotated[
        float | None, typer.Option(metavar="OBJECTIVE", help="Stop on improving on this.")
    ] = None,
    sandbox: common.Sandbox = None,
    assignments: common.Set = None,
    config: common.Config = None,
    as_json: common.Json = False,
) -> None:
    """Search for a heuristic, or for a better solution of a MILP or MINLP model."""
    from heuristry import launching
    from heuristry.options import gather, read_text

    flags = {"method": method, "model": model, "model.base_url": base_url, "sandbox": sandbox}
    limits = {"budget": budget, "max_cost": max_cost, "max_time": max_time}
    goals = {"seed": seed, "target": target, "beat": beat, "instances": instances or None}
    options = gather(config, assignments or (), flags | limits | goals)
    if describe:
        options["task.description"] = read_text(describe)
    _search(
        lambda store, progress: launching.start(store, task, options, name, start, progress),
        as_json,
    )


@app.command(epilog="Example: heuristry resume tsp-aco-1 --budget 200")
def resume(
    name: common.Run,
    budget: common.Budget = None,
    max_cost: common.MaxCost = None,
    max_time: common.MaxTime = None,
    model: common.Model = None,
    base_url: common.BaseUrl = None,
    sandbox: common.Sandbox = None,
    assignments: common.Set = None,
    edits: Annotated[
        Literal["refuse", "ignore", "adopt"], typer.Option(help="If your task has been edited.")
    ] = "refuse",
    as_json: common.Json = False,
) -> None:
    """Go on with a run, if you like with other limits or another model."""
    from heuristry import launching
    from heuristry.options import gather

    flags = {"model": model, "model.base_url": base_url, "sandbox": sandbox}
    limits = {"budget": budget, "max_cost": max_cost, "max_time": max_time}
    options = gather(None, assignments or (), flags | limits)
    _search(
        lambda store, progress: launching.resume(store, name, options, progress, edits), as_json
    )


@app.command(epilog="Example: heuristry evaluate tsp-aco best.py --split test --size 50 --size 100")
def evaluate(
    task: common.TaskName,
    file: Annotated[Path, typer.Argument(metavar="FILE.py", help="The heuristic.")],
    split: Annotated[
        str | None,
        typer.Option(metavar="train|val|test", help="[default: train, or all of --instances]"),
    ] = None,
    size: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="Instance size. May be repeated. [default: as in training]"),
    ] = None,
    instances: common.Instances = None,
    seed: common.Seed = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The time limit for each size.")
    ] = None,
    solutions: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Write the solutions here.")
    ] = None,
    sandbox: common.Sandbox = None,
    assignments: common.Set = None,
    config: common.Config = None,
    as_json: common.Json = False,
) -> None:
    """Score a heuristic, in the sandbox."""
    import asyncio
    import json

    from heuristry import evaluating
    from heuristry.options import gather, read_text
    from heuristry.report import terminal

    flags = {"instances": instances or None, "seed": seed, "sandbox": sandbox}
    options = gather(config, assignments or (), flags)
    result = asyncio.run(
        evaluating.evaluate(task, read_text(file), options, split, size or (), timeout)
    )
    found = result.pop("solutions")
    if as_json:
        common.print_json(result)
    else:
        terminal.evaluation(result)
    if solutions and result["status"] == "ok":
        lines = ",\n".join(map(json.dumps, found))
        common.write(solutions, f"[\n{lines}\n]\n".encode())
    raise typer.Exit(result["status"] != "ok")


@app.command(epilog="Example: heuristry check plant.mps plant.sol")
def check(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="An MPS, LP, .nl or OSiL file.")],
    solution: Annotated[
        Path, typer.Argument(metavar="SOLUTION", help="As MIPLIB, HiGHS, SCIP or Gurobi write it.")
    ],
    as_json: common.Json = False,
) -> None:
    """Verify a solution of a MILP or MINLP model."""
    import asyncio

    from heuristry import evaluating
    from heuristry.report import terminal

    report = asyncio.run(evaluating.check(model, solution))
    if as_json:
        common.print_json(report)
    else:
        terminal.check(report)
    raise typer.Exit(not report["feasible"])


def _search(
    search: "Callable[[Store, Progress], Awaitable[tuple[str, Record]]]", as_json: bool
) -> None:
    import asyncio
    import signal

    from heuristry.events.store import Store
    from heuristry.report import documents, terminal
    from heuristry.report.progress import Progress

    async def until_signalled(store: Store, progress: Progress) -> "tuple[str, Record]":
        task = asyncio.ensure_future(search(store, progress))
        for number in signal.SIGINT, signal.SIGTERM:
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        return await task

    common.log_plainly()
    try:
        with Store() as store, Progress() as progress:
            name, record = asyncio.run(until_signalled(store, progress))
    except asyncio.CancelledError:
        cure = f" Go on with: heuristry resume {progress.name}" if progress.name else ""
        print(f"Interrupted.{cure}", file=sys.stderr)
        raise typer.Exit(130) from None
    assert record.stopped
    status = documents.status(name, record, record.stopped.state)
    if as_json:
        common.print_json(status)
    elif status["state"] != "failed":
        terminal.summary(record, status)
    if status["state"] == "failed":
        raise HeuristryError(
            f"{status['reason']}\nNothing is lost. Go on with: heuristry resume {name}"
        )
