"""A run's progress on standard error: a live panel in a terminal, and plain lines in a pipe."""

import sys
import time
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from heuristry.events.types import Commit
from heuristry.projections.record import Record
from heuristry.report import documents
from heuristry.report.documents import cost
from heuristry.report.narration import is_notable, narrate
from heuristry.report.text import against, dollars, held_out_names, method_and_models, number
from heuristry.runs.records import Snapshot

_TUNING_SECONDS = 1


class Progress:
    """Call it with each commit. `name` is set once the run exists."""

    def __init__(self) -> None:
        self.name: str | None = None
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._live = Live(console=self._console, transient=True, refresh_per_second=8)
        self._spinner = Spinner("dots")
        self._due = 0.0  # For the next line on a tuning.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._live.is_started:
            self._live.stop()

    def __call__(self, run: Snapshot, commit: Commit) -> None:
        name, record = run.name, run.record
        if self.name is None:
            self.name = name
            self._say(f"Run {name}: {method_and_models(documents.status(run))}.")
            if run.state.task.train.names:
                self._say(held_out_names(run.state.task.test.names))
        tally = f"[{run.state.budget.evaluations}/{run.state.settings.budget}]"
        for event in filter(is_notable, commit.events):
            aside = "" if self._console.is_terminal else f" | {_standing(record)}; {_spent(record)}"
            self._say(f"{tally} {narrate(event)}{aside}")
        tuning = _tuning(record)
        if not tuning:
            self._due = time.monotonic() + _TUNING_SECONDS
        elif time.monotonic() >= self._due and not self._console.is_terminal:
            self._due = time.monotonic() + _TUNING_SECONDS
            self._say(f"{tally} {tuning}")
        if self._console.is_terminal:
            self._live.update(self._panel(record, tuning or narrate(commit.events[-1])))
            self._live.start()

    def _say(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)

    def _panel(self, record: Record, last: str) -> RenderableType:
        done, budget = record.state.budget.evaluations, record.state.settings.budget
        bar = Table.grid(padding=(0, 2))
        bar.add_row(
            ProgressBar(budget, done, width=30),
            Text(f"{done}/{budget}"),
            Text(_spent(record)),
        )
        self._spinner.update(text=Text(last, style="dim", no_wrap=True, overflow="ellipsis"))
        return Group(Text(), bar, Text(_standing(record), style="bold"), self._spinner)


class Ticker:
    """For many runs at once: a line when one starts or stops, and now and then between."""

    def __init__(self) -> None:
        self._due: dict[str, float] = {}

    def __call__(self, run: Snapshot, commit: Commit) -> None:
        name, record = run.name, run.record
        if record.stopped or time.monotonic() >= self._due.get(name, 0):
            self._due[name] = time.monotonic() + 60
            tally = f"{record.state.budget.evaluations}/{record.state.settings.budget}"
            print(f"{name}: {run.standing}, {tally}, {_standing(record)}", file=sys.stderr)


def _tuning(record: Record) -> str | None:
    state = record.state
    if not ((tuning := state.tuning.current) and tuning.trials):
        return None
    best = min((objective for _, objective in tuning.trials), key=state.best.loss)
    planned = "" if tuning.charged else f" of {state.settings.tune}"
    untuned = state.graph.candidates[tuning.candidate].objective
    return (
        f"tuning #{tuning.candidate}: {len(tuning.trials)}{planned} trials, "
        f"the best {number(best)} against {number(untuned)} untuned"
    )


def _standing(record: Record) -> str:
    best = record.state.best
    if best.objective is None:
        return "no valid result yet"
    if best.baseline is None:
        return f"best #{best.id} {number(best.objective)}"
    comparison = against(best.objective, best.baseline, best.maximise)
    return f"best #{best.id} {number(best.objective)}, {comparison} the baseline"


def _spent(record: Record) -> str:
    spent = record.state.budget
    tokens = f"{'about ' * spent.estimated}{spent.input_tokens + spent.output_tokens:,} tokens"
    return f"{tokens}, {dollars(cost(record.state))}"
