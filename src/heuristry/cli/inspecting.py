"""Commands that read runs."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from heuristry.cli import common
from heuristry.errors import DamagedLogError, HeuristryError, InputError

if TYPE_CHECKING:
    from heuristry.projections.state import Record

app = typer.Typer()


@app.command("runs", epilog="Example: heuristry runs --json")
def list_runs(as_json: common.Json = False) -> None:
    """List the runs, oldest first."""
    from heuristry import runs
    from heuristry.events.log import Log, run_names
    from heuristry.events.store import Store
    from heuristry.report import documents, terminal

    statuses, damaged = [], []
    with Store() as store:
        for name in run_names(store):
            try:
                statuses.append(documents.status(name, *runs.load(Log(store, name))))
            except DamagedLogError as error:
                damaged.append(f"Run {name} cannot be read. {error}")
    if as_json:
        common.print_json(statuses)
    elif statuses:
        terminal.runs(statuses)
    elif not damaged:
        print("There are no runs yet. Start one with `heuristry run`.", file=sys.stderr)
    if damaged:
        raise HeuristryError("\n".join(damaged))


@app.command(epilog="Example: heuristry status tsp-aco-1")
def status(name: common.Run, as_json: common.Json = False) -> None:
    """Say where a run stands."""
    from heuristry.report import documents, terminal

    record, state = _load(name)
    document = documents.status(name, record, state)
    if as_json:
        common.print_json(document)
    else:
        terminal.summary(record, document)


@app.command(epilog="Example: heuristry log tsp-aco-1 --follow")
def log(
    name: common.Run,
    follow: Annotated[bool, typer.Option("--follow", help="Go on until the run stops.")] = False,
    as_json: common.Json = False,
) -> None:
    """Print a run's events."""
    from heuristry import runs
    from heuristry.events.store import Store
    from heuristry.report import documents
    from heuristry.report.narration import narrate

    with Store() as store:
        stream = runs.existing(store, name)
        for commit in runs.follow(stream) if follow else stream.commits():
            for event, document in zip(commit.events, documents.events(commit), strict=True):
                if as_json:
                    common.print_json(document)
                else:
                    print(
                        f"{commit.number:>5}  {document['type']:<18}  {narrate(event)}",
                        flush=follow,
                    )


@app.command(epilog="Example: heuristry show tsp-aco-1 7")
def show(
    name: common.Run,
    candidate: Annotated[str, typer.Argument(metavar="CANDIDATE", help="Its number.")],
    as_json: common.Json = False,
) -> None:
    """Show one candidate, its lineage, and what it changed."""
    from heuristry.report import documents, terminal

    state = _load(name)[0].state
    number = candidate.removeprefix("#")
    found = state.graph.candidates.get(int(number)) if number.isdecimal() else None
    if found is None:
        raise InputError(f"Run {name} has no candidate {candidate}. See `heuristry log {name}`.")
    if as_json:
        common.print_json(documents.candidate(state, found))
    else:
        terminal.candidate(state, found)


@app.command(epilog="Example: heuristry best tsp-aco-1 > best.py")
def best(name: common.Run, as_json: common.Json = False) -> None:
    """Print the source of a run's best candidate."""
    from heuristry.report import documents, terminal

    state = _load(name)[0].state
    if state.best.id is None:
        raise HeuristryError(f"Run {name} has no valid candidate. See `heuristry log {name}`.")
    found = state.graph.candidates[state.best.id]
    if state.best.loss(state.best.baseline) < state.best.loss(found.objective):
        print("On the training set, the baseline is better than this.", file=sys.stderr)
    if as_json:
        common.print_json(documents.candidate(state, found))
    elif sys.stdout.isatty():
        terminal.source(found.code)
    else:
        sys.stdout.buffer.write(found.code.encode())


def _load(name: str) -> "tuple[Record, str]":
    from heuristry import runs
    from heuristry.events.store import Store

    with Store() as store:
        return runs.load(runs.existing(store, name))
