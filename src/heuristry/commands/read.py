"""Commands that read runs."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from heuristry import api, report
from heuristry.commands import common
from heuristry.commands.common import argument, flag, option
from heuristry.errors import HeuristryError, InputError
from heuristry.report import terminal

app = typer.Typer()


@app.command("runs", epilog="Example: heuristry runs --json")
def list_runs(as_json: common.Json = False) -> None:
    """List the runs, oldest first."""
    found = api.read.statuses()
    statuses = [each for each in found if each["state"] != "unreadable"]
    unreadable = (each for each in found if each["state"] == "unreadable")
    damaged = [f"Run {each['name']} cannot be read. {each['reason']}" for each in unreadable]
    if as_json or statuses:
        common.present(statuses, as_json, terminal.views.runs)
    elif not damaged:
        common.remark("There are no runs yet. Start one with `heuristry run`.")
    if damaged:
        raise HeuristryError("\n".join(damaged))


@app.command(epilog="Example: heuristry status tsp-aco-1")
def status(name: common.Run, as_json: common.Json = False) -> None:
    """Say where a run stands."""
    run = api.read.load(name)
    common.present(report.documents.status(run), as_json, lambda _: terminal.views.summary(run))


@app.command(epilog="Example: heuristry log tsp-aco-1 --follow")
def log(
    name: common.Run,
    follow: Annotated[bool, flag("--follow", "Go on until the run stops.")] = False,
    kinds: Annotated[list[str] | None, option("TYPE", "Only this type of event.", "--type")] = None,
    role: Annotated[list[str] | None, option("ROLE", "Only this role's.")] = None,
    candidate: Annotated[list[int] | None, option("N", "Only those about this candidate.")] = None,
    as_json: common.Json = False,
) -> None:
    """Print a run's events. Each filter may be repeated."""
    is_wanted = report.filters.EventFilter(kinds or (), role or (), candidate or ())
    for commit in api.read.commits(name, follow):
        for event, document in zip(commit.events, report.documents.events(commit), strict=True):
            if is_wanted(event):
                line = f"{commit.number:>5}  {document['type']:<18}  "
                text = json.dumps(document) if as_json else line + report.narration.narrate(event)
                print(text, flush=follow)


@app.command(epilog="Example: heuristry show tsp-aco-1 7 --prompt")
def show(
    name: common.Run,
    candidate: Annotated[str, argument("CANDIDATE", "Its number, or a request's key: compress/5.")],
    prompt: Annotated[bool, flag("--prompt", "Add every exact prompt and reply.")] = False,
    solutions: Annotated[bool, flag("--solutions", "Add its stored solutions.")] = False,
    as_json: common.Json = False,
) -> None:
    """Show a candidate with its lineage, or the calls behind a note."""
    run, found, calls = api.read.show(name, candidate, prompt)
    stored = api.read.solutions(run, found.id) if found and (solutions or as_json) else []
    if as_json:
        about = (
            report.documents.candidate(run.state, found) | {"solutions": stored} if found else {}
        )
        common.print_json(about | {"exchanges": calls})
        return
    if found:
        terminal.views.candidate(run.state, found)
    if solutions:
        terminal.views.solutions(run.state, stored)
    terminal.views.exchanges(calls)


@app.command(epilog="Example: heuristry replay tsp-aco-1 --until 40")
def replay(
    name: common.Run,
    until: Annotated[int | None, option("COMMIT", "Stop after this one.")] = None,
    as_json: common.Json = False,
) -> None:
    """Rebuild the search from its log alone, with no model call."""
    run = api.read.load(name, until)
    common.present(
        report.documents.replay(run.record),
        as_json,
        lambda it: terminal.views.replay(run.state, it),
    )


@app.command(epilog="Example: heuristry best tsp-aco-1 > best.py")
def best(
    name: common.Run,
    solution: Annotated[Path | None, option("FILE", "Write a MIP run's solution here.")] = None,
    output: Annotated[Path | None, option("FOLDER", "Write its files here.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that differ.")] = False,
    as_json: common.Json = False,
) -> None:
    """Print the source of a run's best candidate, or write its files or its solution."""
    if force and not output:
        raise InputError("--force goes with --output.")
    run, text = api.read.with_solution(name, bool(solution))
    state, found = run.state, run.state.best_candidate
    if solution and not state.best.is_mip:
        raise InputError(f"--solution is for MIP runs, and {name} designs a heuristic.")
    if found is None:
        raise HeuristryError(f"Run {name} has no valid result. See `heuristry status {name}`.")
    if solution and text:
        common.write(solution, text)
        common.remark(f"Wrote {solution}, of objective {state.best.objective:.12g}.")
        if not as_json:
            return
    if state.best.beats(state.best.baseline, state.best.objective):
        common.remark("On the training set, the baseline is better than this.")
    if output:
        written = api.package.write_best(name, output, force)
        common.remark(f"Wrote {len(written)} file(s) of candidate {found.id} to {output}.")
    if as_json:
        common.print_json(report.documents.candidate(state, found))
    elif sys.stdout.isatty() and not output:
        terminal.console.listings(state.task.listings(found.code))
    elif not output:
        sys.stdout.buffer.write(found.code.encode())


@app.command("report", epilog="Example: heuristry report tsp-aco-1 --output run.html")
def write_report(
    name: common.Run,
    output: Annotated[Path | None, option("FILE.html", "[default: RUN.html]")] = None,
    as_json: common.Json = False,
) -> None:
    """Write a run as one page, which opens offline."""
    common.write(file := output or Path(f"{name}.html"), api.pages.report(name).encode())
    common.confirm(f"Wrote {file}.", {"file": str(file)}, as_json)
