"""Commands that spend: run, resume and evaluate."""

import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
        typer.Option(metavar="NAME", help="simpleevol (the default), pathwise or sample."),
    ] = None,
    model: common.Model = None,
    base_url: common.BaseUrl = None,
    budget: common.Budget = None,
    max_cost: common.MaxCost = None,
    max_time: common.MaxTime = None,
    seed: common.Seed = None,
    name: Annotated[str | None, typer.Option(metavar="RUN", help="A name for the run.")] = None,
    start: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own heuristic, as candidate 0.")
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
    """Search for a heuristic."""
    from heuristry import api
    from heuristry.options import gather, read_text

    flags = {"method": method, "model": model, "model.base_url": base_url, "sandbox": sandbox}
    limits = {"budget": budget, "max_cost": max_cost, "max_time": max_time}
    goals = {"seed": seed, "target": target, "beat": beat}
    options = gather(config, assignments or (), flags | limits | goals)
    code = read_text(start) if start else None
    _search(lambda store, progress: api.start(store, task, options, name, code, progress), as_json)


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
    as_json: common.Json = False,
) -> None:
    """Go on with a run, if you like with other limits or another model."""
    from heuristry import api
    from heuristry.options import gather

    flags = {"model": model, "model.base_url": base_url, "sandbox": sandbox}
    limits = {"budget": budget, "max_cost": max_cost, "max_time": max_time}
    options = gather(None, assignments or (), flags | limits)
    _search(lambda store, progress: api.resume(store, name, options, progress), as_json)


@app.command(epilog="Example: heuristry evaluate tsp-aco best.py --split test --size 100")
def evaluate(
    task: common.TaskName,
    file: Annotated[Path, typer.Argument(metavar="FILE.py", help="The heuristic.")],
    split: Annotated[str, typer.Option(metavar="train|val|test", help="The set.")] = "train",
    size: Annotated[
        int | None, typer.Option(metavar="N", help="Instance size. [default: the training size]")
    ] = None,
    seed: common.Seed = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The same as task.timeout.")
    ] = None,
    sandbox: common.Sandbox = None,
    assignments: common.Set = None,
    as_json: common.Json = False,
) -> None:
    """Score a heuristic, in the sandbox."""
    import asyncio
    import dataclasses

    from heuristry import api
    from heuristry.options import gather, read_text
    from heuristry.report import terminal

    flags = {"task.size": size, "task.timeout": timeout, "seed": seed, "sandbox": sandbox}
    options = gather(None, assignments or (), flags)
    verdict = asyncio.run(api.evaluate(task, read_text(file), split, options))
    if as_json:
        common.print_json(dataclasses.asdict(verdict))
    else:
        terminal.verdict(verdict)
    raise typer.Exit(verdict.status != "ok")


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
