"""A run in the store or in an exported file, and its best program."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from heuristry.audit.archive import Archive
from heuristry.core.logs import log as _log
from heuristry.errors import HeuristryError
from heuristry.events.codec import decode
from heuristry.events.log import Source
from heuristry.projections.record import Record
from heuristry.runs import records, stored_task
from heuristry.tasks.spec import TaskSpec


class Winner(NamedTuple):
    task: TaskSpec
    code: str
    record: Record


@contextlib.contextmanager
def source(run: str | Path) -> Iterator[tuple[Source, bool]]:
    """A stored run by its name or an exported one by its path, and whether its task is trusted."""
    if isinstance(run, Path):
        with contextlib.closing(Archive(run)) as file:
            yield file, False
    else:
        with records.opened(run) as log:
            yield log, log.provenance().trusted


def run_or_file(name: str) -> str | Path:
    """A name is a file's if it has a slash, or if such a file exists."""
    return Path(name) if "/" in name or Path(name).is_file() else name


def winner(run: str | Path, trusted: bool) -> Winner:
    with source(run) as (log, is_trusted):
        return _winner(run, log, trusted or is_trusted)


def winner_for_use(name: str, trusted: bool) -> Winner:
    """Its task is the run's own copy. Whoever has edited the original is told so."""
    with source(run := run_or_file(name)) as (log, is_trusted):
        found = _winner(run, log, trusted or is_trusted)
        if found.task.kind == "file" and (edited := stored_task.edited(log, found.task)):
            _log.warning(
                f"You have edited {', '.join(edited)}, but this uses the run's own copy. "
                f"To take your edits, first run `heuristry resume {name} --edits adopt`."
            )
        return found


def _winner(run: str | Path, log: Source, trusted: bool) -> Winner:
    record = Record.of(decode(log.entries()))
    if (best := record.state.best_candidate) is None:
        raise HeuristryError(f"Run {run} has no valid result. See `heuristry status {run}`.")
    task = stored_task.load(log, record.state, stored_task.is_confined(), trusted)
    return Winner(task, best.code, record)
