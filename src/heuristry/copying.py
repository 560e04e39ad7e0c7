"""New runs from old ones: forks and imports."""

import contextlib
import itertools
import time
from pathlib import Path

from heuristry import planning, runs
from heuristry.audit import integrity, invariants
from heuristry.audit.archive import Archive
from heuristry.errors import HeuristryError
from heuristry.events import codec, transfer
from heuristry.events.log import Log, Provenance
from heuristry.events.store import Store
from heuristry.events.types import Commit, RunAmended
from heuristry.methods.step import Step
from heuristry.options import Options
from heuristry.projections.state import Record
from heuristry.report import documents


def fork(store: Store, name: str, at: int | None, new_name: str, options: Options) -> Record:
    """Copy a run up to a commit, and leave the copy paused."""
    parent, child = runs.existing(store, name), Log(store, new_name)
    runs.require_free(child)
    record = runs.until(parent, at)
    entries = list(itertools.islice(parent.entries(), record.commits))
    changes = planning.amendment(record.state, options, fork=True)
    step = Step(record, record.elapsed)
    step.fork(name, [RunAmended(changes)] if changes else [])
    entries.append(
        codec.encode(record.commits + 1, record.head, time.time(), step.elapsed, step.events)
    )
    foreign, trusted = parent.provenance()
    commits = list(codec.decode(entries))
    provenance = Provenance(min(foreign, record.commits), trusted)
    transfer.install(child, entries, _blobs(commits), parent.blob, provenance)
    return Record.of(commits)


def import_run(store: Store, path: Path, name: str | None, trusted: bool) -> Log:
    """Store an exported run, unchanged, if it is sound."""
    with contextlib.closing(Archive(path)) as archive:
        log = Log(store, name or archive.name)
        runs.require_free(log)
        whole, commits = integrity.examine(archive)
        for commit, problem in whole.findings[:1] or invariants.examine(commits).findings[:1]:
            raise HeuristryError(f"{path} was not imported. In commit {commit}, {problem}.")
        try:
            documents.status(log.name, Record.of(commits), "")
        except (LookupError, TypeError, AttributeError) as error:
            raise HeuristryError(f"{path} was not imported: its settings are malformed.") from error
        entries = list(archive.entries())
        transfer.install(
            log, entries, _blobs(commits), archive.blob, Provenance(len(entries), trusted)
        )
    return log


def _blobs(commits: list[Commit]) -> set[str]:
    return {name for commit in commits for event in commit.events for name in codec.blobs_of(event)}
