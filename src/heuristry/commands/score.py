"""Commands that score, use or package a program, or check a solution, outside any run."""

import asyncio
import json
from pathlib import Path
from typing import Annotated

import typer

from heuristry import api
from heuristry.commands import common
from heuristry.commands.common import argument, option
from heuristry.commands.stopping import until_signalled
from heuristry.report import terminal

app = typer.Typer()
_SPLIT = "[default: train, or all of --instances]"
_SIZE = "Instance size. May be repeated. [default: as in training]"


@app.command(epilog="Example: heuristry evaluate tsp-aco best.py --split test --size 50 --size 100")
def evaluate(
    task: common.TaskName,
    file: Annotated[Path, argument("FILE", "The heuristic, a solver, or a folder of files.")],
    split: Annotated[str | None, option("train|val|test", _SPLIT)] = None,
    size: Annotated[list[int] | None, option("N", _SIZE)] = None,
    instances: common.Instances = None,
    seed: common.Seed = None,
    timeout: Annotated[
        float | None, option("SECONDS", "The limit for each size, or a solver's for an instance.")
    ] = None,
    solutions: Annotated[Path | None, option("FILE.json", "Write the solutions here.")] = None,
    sandbox: common.Sandbox = None,
    assignments: common.Set = None,
    config: common.Config = None,
    as_json: common.Json = False,
) -> None:
    """Score a solver or a heuristic of your own."""
    common.log_plainly()
    options = api.score.for_scoring(api.gather(None, config))
    options |= api.gather(assignments, instances=instances, seed=seed, sandbox=sandbox)
    result = asyncio.run(api.score.evaluate(task, file, options, split, size, timeout))
    found = result.pop("solutions")
    common.present(result, as_json, terminal.views.evaluation)
    if solutions and result["status"] == "ok":
        lines = ",\n".join(map(json.dumps, found))
        common.write(solutions, f"[\n{lines}\n]\n".encode())
    raise typer.Exit(result["status"] != "ok")


@app.command(epilog="Example: heuristry solve cvrp monday.csv tuesday.csv --output routes")
def solve(
    source: Annotated[str, argument("SOURCE", "cvrp, vrptw, job-shop, a run or an exported file.")],
    instances: Annotated[list[Path], argument("INSTANCE...", "Files, or folders of them.")],
    seconds: Annotated[float | None, option("S", "CPU time for each. [default: the run's]")] = None,
    seed: common.Seed = None,
    output: Annotated[Path | None, option("FOLDER", "Write the solutions here.")] = None,
    trust_task: common.TrustTask = False,
    assignments: common.Set = None,
    config: common.Config = None,
    as_json: common.Json = False,
) -> None:
    """Solve your files with a shipped solver, or with a run's best."""
    common.log_plainly()
    stated = {k: it for k, it in api.gather(None, config).items() if k.startswith("task.")}
    given = source, instances, seconds, seed, output, trust_task, stated | api.gather(assignments)
    found = until_signalled(api.solve.solve(*given))
    common.present(found, as_json, terminal.views.solved)
    raise typer.Exit(any(each["status"] != "ok" for each in found["results"]))


@app.command(epilog="Example: heuristry package cvrp-1 my-solver")
def package(
    name: Annotated[str, argument("RUN", "A run, or an exported file.")],
    folder: Annotated[Path, argument("FOLDER", "A new or empty folder.")],
    trust_task: common.TrustTask = False,
    as_json: common.Json = False,
) -> None:
    """Write a run's best program as a folder that builds and runs without Heuristry."""
    files = asyncio.run(api.package.package(name, folder, trust_task))
    common.confirm(f"Wrote {folder}. Its README.md says how to use it.", {"files": files}, as_json)


@app.command(epilog="Example: heuristry check plant.mps plant.sol")
def check(
    model: Annotated[Path, argument("MODEL", "An MPS, LP, .nl or OSiL file.")],
    solution: Annotated[Path, argument("SOLUTION", "As MIPLIB, HiGHS, SCIP or Gurobi write it.")],
    as_json: common.Json = False,
) -> None:
    """Verify a solution of a MILP or MINLP model."""
    common.log_plainly()
    found = asyncio.run(api.score.check(model, solution))
    common.present(found, as_json, terminal.views.check)
    raise typer.Exit(not found["feasible"])
