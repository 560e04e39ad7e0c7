"""Opening stored runs, and following live ones."""

import difflib
import time
from collections.abc import Iterator

from heuristry.errors import InputError
from heuristry.events.codec import GENESIS
from heuristry.events.lease import has_writer
from heuristry.events.log import Log, run_names
from heuristry.events.store import Store
from heuristry.events.types import Commit
from heuristry.projections.state import Record

_POLL_SECONDS = 0.1


def existing(store: Store, name: str) -> Log:
    log = Log(store, name)
    if not log.exists():
        near = difflib.get_close_matches(name, run_names(store), n=1)
        cure = f"Did you mean {near[0]}?" if near else "`heuristry runs` lists the runs."
        raise InputError(f"There is no run named {name} in {store.place}. {cure}")
    return log


def load(log: Log) -> tuple[Record, str]:
    """The run's record, and the state that it is in."""
    was_live = has_writer(log)  # Asked first, or a run that ends meanwhile would seem interrupted.
    record = Record.of(log.commits())
    if record.stopped:
        return record, record.stopped.state
    return record, "running" if was_live or has_writer(log) else "interrupted"


def follow(log: Log) -> Iterator[Commit]:
    """Every commit, as it is made, for as long as the run has a writer."""
    after, head = 0, GENESIS
    while True:
        is_live = has_writer(log)
        for commit in log.commits(after, head):
            after, head = commit.number, commit.hash
            yield commit
        if not is_live:
            return
        time.sleep(_POLL_SECONDS)
