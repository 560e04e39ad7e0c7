"""Opening stored runs, and following live ones."""

import contextlib
import difflib
import itertools
import json
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from heuristry.errors import InputError
from heuristry.events import queue
from heuristry.events.codec import GENESIS
from heuristry.events.lease import has_writer
from heuristry.events.log import Log, run_names
from heuristry.events.store import Store
from heuristry.events.types import Commit, Event, WorkOrdered, WorkSettled
from heuristry.projections.record import Record
from heuristry.projections.state import State

POLL_SECONDS = 0.1


def existing(store: Store, name: str) -> Log:
    log = Log(store, name)
    if not log.exists():
        near = difflib.get_close_matches(name, run_names(store), n=1)
        cure = f"Did you mean {near[0]}?" if near else "`heuristry runs` lists the runs."
        raise InputError(f"There is no run named {name} in {store.place}. {cure}")
    return log


@dataclass(frozen=True)
class Snapshot:
    """A run as of one commit. `is_live` says whether it had a writer when it was read."""

    name: str
    record: Record
    is_live: bool = False

    @property
    def state(self) -> State:
        return self.record.state

    @property
    def standing(self) -> str:
        if self.record.stopped:
            return self.record.stopped.state
        return "running" if self.is_live else "interrupted"


def load(log: Log, known: Record | None = None) -> Snapshot:
    """A record that is `known` is brought up to date, unless it is of a run that was replaced."""
    was_live = has_writer(log)  # Asked first, or a run that ends meanwhile would seem interrupted.
    if known and continues(log, known):
        for commit in log.commits(known.commits, known.head):
            known.fold(commit)
    else:
        known = Record.of(log.commits())
    return Snapshot(log.name, known, was_live or has_writer(log))


def continues(log: Log, record: Record) -> bool:
    return log.head(record.commits) == record.head


class Follower:
    """Reads a log as it grows, for as long as the run has a writer or awaits a service."""

    def __init__(self, log: Log) -> None:
        self.is_over = False
        self._log = log
        self._after, self._head = 0, GENESIS

    def news(self) -> list[Commit]:
        was_live = queue.holds(self._log) or has_writer(self._log)
        commits = list(itertools.islice(self._log.commits(self._after, self._head), 1000))
        if commits:
            self._after, self._head = commits[-1].number, commits[-1].hash
        self.is_over = not (was_live or commits)
        return commits


def follow(log: Log) -> Iterator[Commit]:
    follower = Follower(log)
    while not follower.is_over:
        yield from (commits := follower.news())
        time.sleep(0 if commits or follower.is_over else POLL_SECONDS)


def until(log: Log, commit: int | None) -> Record:
    """The record as it stood after a commit. Later ones are not read, so they may be damaged."""
    record = Record.of(itertools.islice(log.commits(), None if commit is None else max(commit, 1)))
    if commit is not None and commit != record.commits:
        raise InputError(f"{log.name} has no commit {commit}. `heuristry log` numbers them from 1.")
    return record


def solutions(log: Log, record: Record, number: int | None, split: str = "train") -> Sequence[Any]:
    """Those that are stored of a candidate, or with None of the baseline."""
    state = record.state
    result = None if number is None else state.graph.candidates[number].result
    if result and result.copy_of is not None:
        result = state.graph.candidates[result.copy_of].result
    trained = state.baseline if number is None else result
    scored = trained if split == "train" else record.held_out.get(number)
    return json.loads(log.blob(scored.solutions)) if scored and scored.solutions else []


def exchanges(log: Log, key: str) -> list[dict[str, Any]]:
    """Each attempt at one request to a model, with its exact prompt and reply."""
    events = (event for commit in log.commits() for event in commit.events)
    return exchanges_in(log, (event for event in events if getattr(event, "key", None) == key))


def exchanges_in(log: Log, events: Iterable[Event]) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    for event in events:
        if isinstance(event, WorkOrdered) and event.prompt:
            asked = {"key": event.key, "attempt": event.attempt, "model": event.model}
            awaited = dict.fromkeys(["outcome", "reason", "reply"])
            found.append(asked | {"prompt": log.blob(event.prompt).decode()} | awaited)
        elif isinstance(event, WorkSettled) and found:
            reply = event.reply and log.blob(event.reply).decode(errors="replace")
            found[-1] |= {"outcome": event.outcome, "reason": event.reason, "reply": reply}
    return found


@contextlib.contextmanager
def opened(name: str) -> Iterator[Log]:
    """A run's log, for as long as the store is held open."""
    with Store() as store:
        yield existing(store, name)


def require_free(store: Store, name: str | None) -> None:
    if name is not None and Log(store, name).exists():
        raise InputError(
            f"A run named {name} exists. Give another --name, or go on with "
            f"`heuristry resume {name}`."
        )
