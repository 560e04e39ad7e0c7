"""Commands that start and resume searches."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from heuristry import api, report
from heuristry.commands import common
from heuristry.commands.common import option
from heuristry.commands.stopping import until_signalled
from heuristry.errors import HeuristryError
from heuristry.report import terminal

app = typer.Typer()
_METHODS = (
    "simpleevol (default), pathwise, sample, tune, automip, eoh, reevo, funsearch, or FILE.py."
)
_Edits = Literal["refuse", "ignore", "adopt"]


@app.command(
    "submit",
    help="Queue a search for `heuristry serve`, and print its name. It takes the options of `run`.",
    epilog="Example: heuristry submit tsp-aco --model NAME --budget 800",
)
@app.command(epilog="Example: heuristry run tsp-aco --model NAME --budget 100 --max-cost 2")
def run(
    context: typer.Context,
    task: common.TaskName,
    method: Annotated[str | None, option("NAME", _METHODS)] = None,
    model: common.Model = None,
    base_url: common.BaseUrl = None,
    budget: common.Budget = None,
    tune: common.Tune = None,
    max_cost: common.MaxCost = None,
    max_time: common.MaxTime = None,
    patience: common.Patience = None,
    seed: common.Seed = None,
    name: Annotated[str | None, option("RUN", "A name for the run.")] = None,
    start: Annotated[Path | None, option("FILE", "A heuristic or solution to start from.")] = None,
    instances: common.Instances = None,
    describe: Annotated[Path | None, option("FILE", "Text on what a MIP model is about.")] = None,
    target: Annotated[float | None, option("OBJECTIVE", "Stop on reaching this.")] = None,
    beat: Annotated[float | None, option("OBJECTIVE", "Stop on improving on this.")] = None,
    sandbox: common.Sandbox = None,
    dask: common.Dask = None,
    assignments: common.Set = None,
    config: common.Config = None,
    dry_run: Annotated[
        bool, common.flag("--dry-run", "Only show prompts and an estimate.")
    ] = False,
    as_json: common.Json = False,
) -> None:
    """Search for a solver, a heuristic or a better MILP or MINLP solution."""
    options = api.gather(assignments, config, method=method, model=model, base_url=base_url)
    options |= api.gather(budget=budget, tune=tune, max_cost=max_cost, max_time=max_time)
    options |= api.gather(seed=seed, target=target, beat=beat, sandbox=sandbox, dask=dask)
    options |= api.gather(instances=instances, describe=describe, patience=patience)
    if dry_run:
        common.log_plainly()
        forecast = until_signalled(api.research.dry_run(task, options, start))
        common.present(forecast, as_json, terminal.forecast.show)
    elif context.info_name == "submit":
        common.log_plainly()
        queued = asyncio.run(api.launch.submit(task, options, name, start))
        common.confirm(queued.name, report.documents.status(queued), as_json)
    else:
        _conclude(_watched(partial(api.launch.start, task, options, name, start)), as_json)


@app.command(epilog="Example: heuristry resume tsp-aco-1 --budget 200")
def resume(
    name: common.Run,
    budget: common.Budget = None,
    tune: common.Tune = None,
    max_cost: common.MaxCost = None,
    max_time: common.MaxTime = None,
    patience: common.Patience = None,
    model: common.Model = None,
    base_url: common.BaseUrl = None,
    sandbox: common.Sandbox = None,
    dask: common.Dask = None,
    assignments: common.Set = None,
    method: common.MethodAgain = None,
    edits: Annotated[_Edits, typer.Option(help="If your task has been edited.")] = "refuse",
    as_json: common.Json = False,
) -> None:
    """Go on with a run, or give a live one new limits."""
    options = api.gather(assignments, model=model, base_url=base_url, sandbox=sandbox, dask=dask)
    options |= api.gather(budget=budget, tune=tune, max_cost=max_cost, max_time=max_time)
    options |= api.gather(patience=patience, method=method)
    with api.steer.hand_over(name, options, edits == "adopt") as news:
        if news:
            common.confirm(news, report.documents.status(api.read.load(name)), as_json)
        else:
            _conclude(_watched(partial(api.launch.resume, name, options, edits=edits)), as_json)


def _watched(search: "Callable[..., Awaitable[api.read.Snapshot]]") -> "api.read.Snapshot":
    common.log_plainly()
    with terminal.progress.Progress() as progress:
        return until_signalled(
            search(progress), lambda: progress.name and f"heuristry resume {progress.name}"
        )


def _conclude(run: "api.read.Snapshot", as_json: bool) -> None:
    status = report.documents.status(run)
    if as_json or run.standing != "failed":
        common.present(status, as_json, lambda _: terminal.views.summary(run))
    if run.standing == "failed":
        cure = f"Nothing is lost. Go on with: heuristry resume {run.name}"
        raise HeuristryError(f"{status['reason']}\n{cure}")
