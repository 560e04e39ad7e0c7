"""Commands that score a heuristic or check a solution, outside any run."""

from pathlib import Path
from typing import Annotated

import typer

from heuristry.cli import common

app = typer.Typer()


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
