"""Runs and candidates as text for a terminal."""

import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from heuristry.messages import Verdict
from heuristry.projections.graph import Candidate
from heuristry.projections.state import Record, State
from heuristry.report import lineage
from heuristry.report.documents import Document
from heuristry.report.text import against, dollars, inert, line, number


def say(text: str = "") -> None:
    print(inert(text))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    grid = Table(*headings, box=None, pad_edge=False, show_header=any(headings))
    for row in rows:
        grid.add_row(*(Text(inert(str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 1000)
    with console.capture() as capture:
        console.print(grid)
    print("\n".join(text.rstrip() for text in capture.get().splitlines()))


def source(code: str, language: str = "python") -> None:
    if sys.stdout.isatty():
        Console().print(Syntax(inert(code).rstrip(), language, theme="ansi_dark", word_wrap=True))
    else:
        say(code.rstrip())


def runs(statuses: Sequence[Document]) -> None:
    table(
        ["run", "task", "method", "state", "budget", "best", "baseline", "cost"],
        (
            [
                *(status[key] for key in ("name", "task", "method", "state")),
                f"{status['evaluations']}/{status['budget']}",
                number(status["best"] and status["best"]["objective"]),
                number(status["baseline"]),
                "-" if status["cost_usd"] is None else dollars(status["cost_usd"]),
            ]
            for status in statuses
        ),
    )


def summary(record: Record, status: Document) -> None:
    name, state = status["name"], status["state"]
    say(f"Run {name}: {state}. {status['reason'] or ''}".rstrip())
    say(f"{status['method']} on {status['task']}, with {', '.join(status['models'])}.")
    doubtful = status["possibly_spent_usd"]
    say(
        f"{status['evaluations']} of {status['budget']} evaluations, {status['model_calls']} model "
        f"calls, {status['input_tokens']:,} tokens in and {status['output_tokens']:,} out, "
        f"{dollars(status['cost_usd'])}, {status['seconds']:.0f} s."
        + (
            f" Calls that reported no usage may have cost {dollars(doubtful)} more."
            if doubtful
            else ""
        )
    )
    say()
    if status["best"] is None:
        say(f"No candidate is valid. `heuristry log {name}` shows what happened.")
    else:
        _scores(record, status)
        say(f"Get the code: heuristry best {name} > best.py")
    if state not in ("finished", "running"):
        say(f"Go on with: heuristry resume {name}")


def _scores(record: Record, status: Document) -> None:
    task, best, unseen = record.state.task, status["best"], status["held_out"]
    columns = {"training": (best["objective"], status["baseline"])}
    if unseen:
        columns["unseen"] = unseen["best"]["objective"], unseen["baseline"]["objective"]
    counts = {"training": task["instances"]["train"], "unseen": task["instances"]["test"]}
    table(
        [task["objective"], *(f"{name} ({counts[name]['count']})" for name in columns)],
        [
            [f"best, #{best['id']}", *(number(pair[0]) for pair in columns.values())],
            [f"baseline, {task['baseline_name']}", *(number(pair[1]) for pair in columns.values())],
        ],
    )
    say()
    where, (ours, theirs) = list(columns.items())[-1]
    if ours is None:
        say(f"On unseen instances the best candidate failed: {line(unseen['best']['error'], 300)}")
    elif theirs is not None:
        comparison = against(ours, theirs, task["maximise"])
        verdict = " The baseline is better." if "worse" in comparison else ""
        say(f"On {where} instances the best candidate is {comparison} the baseline.{verdict}")


def candidate(state: State, found: Candidate) -> None:
    outcome = _outcome(found)
    say(f"Candidate {found.id}: {outcome}" + (" (the best)" if found.id == state.best.id else ""))
    say(found.description)
    if found.error:
        say(f"Error: {found.error}")
    if (twin := state.graph.repeats(found)) is not None:
        say(f"It repeats candidate {twin}.")
    say()
    source(found.code)
    if ancestors := lineage.ancestors(state, found):
        say("\nLineage:")
        rows = []
        for each in found, *ancestors:
            parents, directive = lineage.derivation(state, each)
            names = " ".join(f"#{parent}" for parent in parents)
            rows.append([f"#{each.id}", _outcome(each), names or "-", directive or "-"])
        table(["candidate", "score", "parents", "directive"], rows)
        say("\nAgainst its best parent:")
        source(lineage.diff(state, found) or "No change.", "diff")


def _outcome(found: Candidate) -> str:
    return number(found.objective) if found.status == "ok" else found.status


def verdict(found: Verdict) -> None:
    if found.status == "ok":
        count = len(found.per_instance)
        say(f"Objective {number(found.objective)} on {count} instances, in {found.seconds:.2f} s.")
    else:
        say(f"{found.status}: {found.error}")


def task(outline: Document) -> None:
    say(outline["description"])
    say(f"It {'maximises' if outline['maximise'] else 'minimises'} the {outline['objective']}.\n")
    table(
        ["setting", "default", ""],
        (
            [
                key,
                "" if about["default"] is None else str(about["default"]).lower(),
                about["description"],
            ]
            for key, about in outline["settings"].items()
        ),
    )
    say("\nThe baseline:\n")
    source(outline["baseline"])
