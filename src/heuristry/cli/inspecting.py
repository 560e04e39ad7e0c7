"""Commands that read runs."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from heuristry.cli import common
from heuristry.errors import DamagedLogError, HeuristryError, InputError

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
    from heuristry import runs
    from heuristry.events.store import Store
    from heuristry.report import documents, terminal

    with Store() as store:
        record, state = runs.load(runs.existing(store, name))
    document = documents.status(name, record, state)
    if as_json:
        common.print_json(document)
    else:
        terminal.summary(record, document)


@app.command(epilog="Example: heuristry log tsp-aco-1 --follow")
def log(
    name: common.Run,
    follow: Annotated[bool, typer.Option("--follow", help="Go on until the run stops.")] = False,
    kinds: Annotated[
        list[str] | None, typer.Option("--type", metavar="TYPE", help="Only events of this type.")
    ] = None,
    role: Annotated[
        list[str] | None, typer.Option(metavar="ROLE", help="Only this role's.")
    ] = None,
    candidate: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Only those about this candidate.")
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Print a run's events. Each filter may be repeated."""
    from typing import get_args

    from heuristry import runs
    from heuristry.events.store import Store
    from heuristry.events.types import ROLES, Event
    from heuristry.options import require_known
    from heuristry.report import documents
    from heuristry.report.filters import EventFilter
    from heuristry.report.narration import narrate

    require_known(kinds or (), [kind.__name__ for kind in get_args(Event)], "event type")
    require_known(role or (), ROLES, "role")
    is_wanted = EventFilter(kinds or (), role or (), candidate or ())
    with Store() as store:
        stream = runs.existing(store, name)
        for commit in runs.follow(stream) if follow else stream.commits():
            for event, document in zip(commit.events, documents.events(commit), strict=True):
                if not is_wanted(event):
                    continue
                if as_json:
                    common.print_json(document)
                else:
                    print(
                        f"{commit.number:>5}  {document['type']:<18}  {narrate(event)}",
                        flush=follow,
                    )


@app.command(epilog="Example: heuristry show tsp-aco-1 7 --prompt")
def show(
    name: common.Run,
    candidate: Annotated[
        str, typer.Argument(metavar="CANDIDATE", help="Its number, or an order's key: compress/5.")
    ],
    prompt: Annotated[
        bool, typer.Option("--prompt", help="Add the exact prompts and replies, rejected ones too.")
    ] = False,
    as_json: common.Json = False,
) -> None:
    """Show a candidate with its lineage, or the calls behind a note."""
    from heuristry import runs
    from heuristry.events.store import Store
    from heuristry.report import documents, terminal

    with Store() as store:
        stream = runs.existing(store, name)
        state = runs.load(stream)[0].state
        number = candidate.removeprefix("#")
        found = state.graph.candidates.get(int(number)) if number.isdecimal() else None
        if found is None and candidate not in state.work.orders:
            raise InputError(
                f"Run {name} has no candidate or order {candidate}. See `heuristry log {name}`."
            )
        calls = (
            runs.exchanges(stream, found.key if found else candidate) if prompt or not found else []
        )
    if as_json:
        common.print_json(
            (documents.candidate(state, found) if found else {}) | {"exchanges": calls}
        )
        return
    if found:
        terminal.candidate(state, found)
    terminal.exchanges(calls)


@app.command(epilog="Example: heuristry replay tsp-aco-1 --until 40")
def replay(
    name: common.Run,
    until: Annotated[
        int | None, typer.Option(metavar="COMMIT", help="Stop after this one.")
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Rebuild the search from its log alone, with no model call."""
    from heuristry import runs
    from heuristry.events.store import Store
    from heuristry.report import documents, terminal

    with Store() as store:
        record = runs.until(runs.existing(store, name), until)
    if as_json:
        common.print_json(documents.replay(record))
    else:
        terminal.replay(record.state, documents.replay(record))


@app.command(epilog="Example: heuristry best tsp-aco-1 > best.py")
def best(
    name: common.Run,
    solution: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a MIP run's best solution here.")
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Print the source of a run's best candidate, or write its solution."""
    from heuristry import runs
    from heuristry.events.store import Store
    from heuristry.report import documents, terminal

    with Store() as store:
        log = runs.existing(store, name)
        state = runs.load(log)[0].state
        if solution and not state.best.is_mip:
            raise InputError(f"--solution is for MIP runs, and {name} designs a heuristic.")
        found = state.best_candidate
        if found is None:
            raise HeuristryError(f"Run {name} has no valid result. See `heuristry log {name}`.")
        if solution and state.tree.incumbent:
            common.write(solution, log.blob(state.tree.incumbent.solution))
            print(f"Wrote {solution}, of objective {state.best.objective:.12g}.", file=sys.stderr)
            if not as_json:
                return
    if state.best.beats(state.best.baseline, state.best.objective):
        print("On the training set, the baseline is better than this.", file=sys.stderr)
    if as_json:
        common.print_json(documents.candidate(state, found))
    elif sys.stdout.isatty():
        terminal.source(found.code, state.task["language"])
    else:
        sys.stdout.buffer.write(found.code.encode())


@app.command(epilog="Example: heuristry report tsp-aco-1 --output run.html")
def report(
    name: common.Run,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="[default: RUN.html]")
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Write a run as one page, which opens offline."""
    from heuristry import runs
    from heuristry.events.store import Store
    from heuristry.pages.views import View

    with Store() as store:
        page = View(runs.existing(store, name)).file()
    common.write(file := output or Path(f"{name}.html"), page.encode())
    common.confirm(f"Wrote {file}.", {"file": str(file)}, as_json)
