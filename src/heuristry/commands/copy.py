"""Commands that audit, copy, move and remove runs."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from heuristry import api, report
from heuristry.commands import common
from heuristry.commands.common import argument, flag, option
from heuristry.report import terminal

app = typer.Typer()


@app.command(epilog="Example: heuristry audit tsp-aco-1 --rerun")
def audit(
    name: Annotated[str, argument("RUN|FILE", "A run, or an exported file.")],
    rerun: Annotated[bool, flag("--rerun", "Score the candidates again.")] = False,
    head: Annotated[str | None, option("HASH", "The head hash, as kept elsewhere.")] = None,
    trust_task: common.TrustTask = False,
    method: common.MethodAgain = None,
    as_json: common.Json = False,
) -> None:
    """Check a run's integrity, invariants and conformance, and if asked, its scores."""
    run = api.sources.run_or_file(name)
    found = asyncio.run(api.audit.audit(run, rerun, head, trust_task, method))
    common.present(found, as_json, terminal.views.audit)
    raise typer.Exit(bool(found["findings"]))


@app.command(epilog="Example: heuristry fork tsp-aco-1 --at 40 --name retry --seed 1")
def fork(
    parent: common.Run,
    name: Annotated[str, option("NEW", "The new run's name.")],
    at: Annotated[int | None, option("COMMIT", "The last commit to keep. [default: all]")] = None,
    model: common.Model = None,
    base_url: common.BaseUrl = None,
    seed: common.Seed = None,
    budget: common.Budget = None,
    max_cost: common.MaxCost = None,
    assignments: common.Set = None,
    as_json: common.Json = False,
) -> None:
    """Copy a run up to a commit, to go on differently from there."""
    options = api.gather(assignments, model=model, base_url=base_url, seed=seed)
    run = api.copy.fork(parent, at, name, options | api.gather(budget=budget, max_cost=max_cost))
    last = run.record.commits - 1
    news = f"Forked {parent} at commit {last}. Go on with: heuristry resume {name}"
    common.confirm(news, report.documents.status(run), as_json)


@app.command(epilog="Example: heuristry export tsp-aco-1 run.zip")
def export(
    name: common.Run,
    file: Annotated[Path, argument("FILE", "The zip file to write.")],
    as_json: common.Json = False,
) -> None:
    """Write a run to one file."""
    head = api.copy.export(name, file)
    common.confirm(f"Wrote {file}, with head {head}", {"file": str(file), "head": head}, as_json)


@app.command("import", epilog="Example: heuristry import run.zip --name theirs")
def import_run(
    file: Annotated[Path, argument("FILE", "An exported run.")],
    name: Annotated[str | None, option("RUN", "[default: its own]")] = None,
    trust_task: common.TrustTask = False,
    as_json: common.Json = False,
) -> None:
    """Store an exported run."""
    run = api.copy.import_run(file, name, trust_task)
    news = f"Imported {run.name}: {run.record.commits} commits, with head {run.record.head}"
    common.confirm(news, report.documents.status(run), as_json)


@app.command(epilog="Example: heuristry rm tsp-aco-1")
def rm(name: common.Run, as_json: common.Json = False) -> None:
    """Delete a run for good. Its forks are not affected."""
    api.copy.remove(name)
    common.confirm(f"Removed {name}.", {"name": name}, as_json)


@app.command(epilog="Example: heuristry archive old-runs --older-than 30")
def archive(
    folder: Annotated[Path, argument("FOLDER", "Where to write a file for each run.")],
    names: Annotated[list[str] | None, argument("[RUN]...", "[default: all]")] = None,
    older_than: Annotated[float | None, option("DAYS", "Since a run's last commit.", min=0)] = None,
    as_json: common.Json = False,
) -> None:
    """Move runs out of the store into files, which `import` brings back."""
    found = []
    for each in api.copy.archive_runs(folder, names or (), older_than):
        found.append(each)
        outcome = f"is now {each['file']}" if each["file"] else f"stays. {each['error']}"
        common.remark(f"{each['name']} {outcome}")
    moved = sum(bool(each["file"]) for each in found)
    common.confirm(f"Archived {moved} of {len(found)} runs.", {"runs": found}, as_json)
    raise typer.Exit(moved < len(found))
