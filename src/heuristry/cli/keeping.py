"""Commands that audit, copy, move and remove runs."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from heuristry.cli import common

app = typer.Typer()


@app.command(epilog="Example: heuristry audit tsp-aco-1 --rerun")
def audit(
    name: Annotated[str, typer.Argument(metavar="RUN|FILE", help="A run, or an exported file.")],
    rerun: Annotated[bool, typer.Option("--rerun", help="Score the candidates again.")] = False,
    head: Annotated[
        str | None, typer.Option(metavar="HASH", help="The head hash, as kept elsewhere.")
    ] = None,
    trust_task: common.TrustTask = False,
    as_json: common.Json = False,
) -> None:
    """Check a run's integrity, invariants and conformance, and if asked, its scores."""
    import asyncio

    from heuristry import runs, stored_tasks
    from heuristry.audit import auditor
    from heuristry.audit.archive import Archive
    from heuristry.events.log import Source
    from heuristry.events.store import Store
    from heuristry.report import terminal

    source: Source
    with contextlib.ExitStack() as stack:
        if Path(name).is_file() or "/" in name:
            source = stack.enter_context(contextlib.closing(Archive(Path(name))))
        else:
            source = log = runs.existing(stack.enter_context(Store()), name)
            trust_task |= log.provenance().trusted
        report = asyncio.run(
            auditor.audit(
                source, head and head.lower(), rerun, trust_task, stored_tasks.is_confined()
            )
        )
    if as_json:
        common.print_json(report)
    else:
        terminal.audit(report)
    raise typer.Exit(bool(report["findings"]))


@app.command(epilog="Example: heuristry fork tsp-aco-1 --at 40 --name retry --seed 1")
def fork(
    parent: common.Run,
    name: Annotated[str, typer.Option(metavar="NEW", help="The new run's name.")],
    at: Annotated[
        int | None, typer.Option(metavar="COMMIT", help="The last commit to keep. [default: all]")
    ] = None,
    model: common.Model = None,
    base_url: common.BaseUrl = None,
    seed: common.Seed = None,
    budget: common.Budget = None,
    max_cost: common.MaxCost = None,
    assignments: common.Set = None,
    as_json: common.Json = False,
) -> None:
    """Copy a run up to a commit, to go on differently from there."""
    from heuristry import copying
    from heuristry.events.store import Store
    from heuristry.options import gather
    from heuristry.report import documents

    flags = {"model": model, "model.base_url": base_url, "seed": seed}
    options = gather(None, assignments or (), flags | {"budget": budget, "max_cost": max_cost})
    with Store() as store:
        record = copying.fork(store, parent, at, name, options)
    if as_json:
        common.print_json(documents.status(name, record, "paused"))
    else:
        print(
            f"Forked {parent} at commit {record.commits - 1}. Go on with: heuristry resume {name}"
        )


@app.command(epilog="Example: heuristry export tsp-aco-1 run.zip")
def export(
    name: common.Run,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The zip file to write.")],
    as_json: common.Json = False,
) -> None:
    """Write a run to one file."""
    from heuristry import runs
    from heuristry.audit import archive
    from heuristry.events.store import Store

    with Store() as store:
        head = archive.write(runs.existing(store, name), file.absolute())
    common.confirm(f"Wrote {file}, with head {head}", {"file": str(file), "head": head}, as_json)


@app.command("import", epilog="Example: heuristry import run.zip --name theirs")
def import_run(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An exported run.")],
    name: Annotated[str | None, typer.Option(metavar="RUN", help="[default: its own]")] = None,
    trust_task: common.TrustTask = False,
    as_json: common.Json = False,
) -> None:
    """Store an exported run."""
    from heuristry import copying, runs
    from heuristry.events.store import Store
    from heuristry.report import documents

    with Store() as store:
        log = copying.import_run(store, file, name, trust_task)
        status = documents.status(log.name, *runs.load(log))
    common.confirm(
        f"Imported {log.name}: {status['commits']} commits, with head {status['head']}",
        status,
        as_json,
    )


@app.command(epilog="Example: heuristry rm tsp-aco-1")
def rm(name: common.Run, as_json: common.Json = False) -> None:
    """Delete a run for good. Its forks are not affected."""
    from heuristry import runs
    from heuristry.events import transfer
    from heuristry.events.store import Store

    with Store() as store:
        transfer.remove(runs.existing(store, name))
    common.confirm(f"Removed {name}.", {"name": name}, as_json)
