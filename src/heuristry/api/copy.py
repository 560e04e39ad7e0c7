"""Forking, exporting, importing and removing runs."""

import contextlib
import itertools
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from heuristry.audit import archive, integrity, invariants
from heuristry.core.options import Options
from heuristry.errors import HeuristryError, InputError
from heuristry.events import codec, inbox, queue, transfer
from heuristry.events.log import Log, Provenance, run_names
from heuristry.events.store import Store
from heuristry.events.types import Commit
from heuristry.events.writer import Writer
from heuristry.methods.catalogue import next_step
from heuristry.projections.record import Record
from heuristry.report.documents import Document
from heuristry.runs import records, settings
from heuristry.runs.records import Snapshot


def fork(name: str, at: int | None, new_name: str, options: Options) -> Snapshot:
    """Copy a run up to a commit, and leave the copy paused. It may have another seed."""
    with records.opened(name) as parent:
        records.require_free(parent.store, new_name)
        record = records.until(parent, at)
        entries = list(itertools.islice(parent.entries(), count := record.commits))
        new = settings.amended(record.state, {k: v for k, v in options.items() if k != "seed"})
        new = new.amended({"seed": settings.top_level(dict(new) | options).seed})
        step = next_step(record, record.elapsed)
        step.fork(name, settings.amendment(record.state, new))
        entries.append(codec.encode(count + 1, record.head, time.time(), step.elapsed, step.events))
        foreign, trusted = parent.provenance()
        commits, child = list(codec.decode(entries)), Log(parent.store, new_name)
        provenance = Provenance(min(foreign, count), trusted)
        transfer.install(child, entries, _blobs(commits), parent.blob, provenance)
    return Snapshot(new_name, Record.of(commits))


def export(name: str, path: Path) -> str:
    """Write a run to one file, and give its head hash."""
    with records.opened(name) as log:
        return archive.write(log, path.absolute())


def import_run(path: Path, name: str | None, trusted: bool) -> Snapshot:
    """Store an exported run, unchanged, if it is sound."""
    with Store() as store, contextlib.closing(archive.Archive(path)) as file:
        log = Log(store, name or file.name)
        records.require_free(store, log.name)
        commits = _sound(file, path)
        entries = list(file.entries())
        provenance = Provenance(len(entries), trusted)
        transfer.install(log, entries, _blobs(commits), file.blob, provenance)
    return Snapshot(log.name, Record.of(commits))


def remove(name: str) -> None:
    with records.opened(name) as log:
        with contextlib.closing(Writer(log)) as writer:
            transfer.remove(writer)
        transfer.compact(log.store)


def archive_runs(folder: Path, names: Sequence[str], days: float | None) -> Iterator[Document]:
    """Move these runs, or else all, to files. With `days`, only those that are so much older."""
    if not names and days is None:
        raise InputError("Name the runs to archive, or give --older-than DAYS.")
    with Store() as store:
        logs = [records.existing(store, it) for it in dict.fromkeys(names or run_names(store))]
        for log in logs:
            try:
                if days is None or _idle_days(log) >= days:
                    yield {"name": log.name, "file": str(_moved(log, folder)), "error": None}
            except HeuristryError as error:
                yield {"name": log.name, "file": None, "error": str(error)}
        transfer.compact(store)


def _idle_days(log: Log) -> float:
    return (time.time() - max(commit.time for commit in log.commits())) / 86_400


def _moved(log: Log, folder: Path) -> Path:
    """A run is removed only when its file is on the disk, and has been read back whole."""
    with contextlib.closing(Writer(log)) as writer:
        if queue.holds(log) or inbox.waiting(log):
            raise InputError("It is queued, or has a hint or a request that it has yet to take.")
        head, path = log.head(), folder.absolute() / f"{log.name}.zip"
        if path.exists():  # An earlier run had this name.
            path = path.with_name(f"{log.name}.{head[:12]}.zip")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make {folder}: {error.strerror}.") from error
        archive.write(log, path)
        with contextlib.closing(archive.Archive(path)) as file:
            _sound(file, path, head)
        transfer.remove(writer)
    return path


def _sound(file: archive.Archive, path: Path, head: str | None = None) -> list[Commit]:
    whole, commits = integrity.examine(file, head)
    for commit, problem in whole.findings[:1] or invariants.examine(commits).findings[:1]:
        raise HeuristryError(f"{path} cannot be imported. In commit {commit}, {problem}.")
    return commits


def _blobs(commits: list[Commit]) -> list[str]:
    """In the order of their first use, in which like ones are close."""
    events = (event for commit in commits for event in commit.events)
    return list(dict.fromkeys(name for event in events for name in codec.blobs_of(event)))
