"""Commands that start and resume searches."""

import sys
from collections.abc import Awaitable, Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from heuristry.cli import common
from heuristry.errors import HeuristryError

if TYPE_CHECKING:
    from heuristry.events.store import Store
    from heuristry.projections.state import Record
    from heuristry.report.progress import Progress

app = typer.Typer()


@app.command(
    "submit",
    help="Queue a search for `heuristry serve`, and print its name. It takes the options of `run`.",
    epilog="Example: heuristry submit tsp-aco --model gpt-5-mini --budget 800",
)
@app.command(epilog="Example: heuristry run tsp-aco --model gpt-5-mini --budget 100 --max-cost 2")
def run(
    context: typer.Context,
    task: common.TaskName,
    method: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="simpleevol (default), pathwise, sample, tune, automip."),
    ] = None,
    model: common.Model = None,
    base_url: common.BaseUrl = None,
    budget: common.Budget = None,
    tune: common.Tune = None,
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
    dask: common.Dask = None,
    assignments: common.Set = None,
    config: common.Config = None,
    as_json: common.Json = False,
) -> None:
    """Search for a heuristic, or for a better solution of a MILP or MINLP model."""
    from heuristry import launching
    from heuristry.options import gather, read_text

    flags = {
        "method": method,
        "model": model,
        "model.base_url": base_url,
        "sandbox": sandbox,
        "dask": dask,
    }
    limits = {"budget": budget, "tune": tune, "max_cost": max_cost, "max_time": max_time}
    goals = {"seed": seed, "target": target, "beat": beat, "instances": instances or None}
    options = gather(config, assignments or (), flags | limits | goals)
    if describe:
        options["task.description"] = read_text(describe)
    if context.info_name == "submit":
        _submit(lambda store: launching.submit(store, task, options, name, start), as_json)
    else:
        _search(
            lambda store, seen: launching.start(store, task, options, name, start, seen), as_json
        )


@app.command(epilog="Example: heuristry resume tsp-aco-1 --budget 200")
def resume(
    name: common.Run,
    budget: common.Budget = None,
    tune: common.Tune = None,
    max_cost: common.MaxCost = None,
    max_time: common.MaxTime = None,
    model: common.Model = None,
    base_url: common.BaseUrl = None,
    sandbox: common.Sandbox = None,
    dask: common.Dask = None,
    assignments: common.Set = None,
    edits: Annotated[
        Literal["refuse", "ignore", "adopt"], typer.Option(help="If your task has been edited.")
    ] = "refuse",
    as_json: common.Json = False,
) -> None:
    """Go on with a run, or give a live one new limits."""
    from heuristry import launching, runs, steering
    from heuristry.events.store import Store
    from heuristry.options import gather
    from heuristry.report import documents

    flags = {"model": model, "model.base_url": base_url, "sandbox": sandbox, "dask": dask}
    limits = {"budget": budget, "tune": tune, "max_cost": max_cost, "max_time": max_time}
    options = gather(None, assignments or (), flags | limits)
    with Store() as held:
        log = runs.existing(held, name)
        if (news := steering.hand_over(log, options, edits == "adopt")) is None:
            _search(
                lambda store, seen: launching.resume(store, name, options, seen, edits), as_json
            )
        elif as_json:
            common.print_json(documents.status(name, *runs.load(log)))
        else:
            print(news)


def _submit(
    submit: "Callable[[Store], Coroutine[Any, Any, tuple[str, Record]]]", as_json: bool
) -> None:
    import asyncio

    from heuristry.events import queue
    from heuristry.events.store import Store
    from heuristry.report import documents

    with Store() as store:
        name, record = asyncio.run(submit(store))
        if not queue.has_service(store):
            print("It will start when `heuristry serve` does.", file=sys.stderr)
    if as_json:
        common.print_json(documents.status(name, record, "queued"))
    else:
        print(name)


def _search(
    search: "Callable[[Store, Progress], Awaitable[tuple[str, Record]]]", as_json: bool
) -> None:
    from heuristry.events.store import Store
    from heuristry.report import documents, terminal
    from heuristry.report.progress import Progress

    common.log_plainly()
    with Store() as store, Progress() as progress:
        name, record = common.until_signalled(
            search(store, progress), lambda: progress.name and f"heuristry resume {progress.name}"
        )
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
