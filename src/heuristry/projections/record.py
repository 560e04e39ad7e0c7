"""A whole run: the state of its search, and what no prompt may know, such as test scores."""

import collections
import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from pydantic import ValidationError

from heuristry.errors import DamagedLogError
from heuristry.events import types
from heuristry.projections.budget import Budget
from heuristry.projections.state import State


@dataclass(frozen=True, slots=True)
class Fork:
    """Where a run was forked from, and what had been spent by then."""

    parent: str
    commit: int
    inherited: Budget


class Record:
    """A run as of its last commit: the search's state, and what is only reported."""

    def __init__(self, first: types.Commit) -> None:
        if not first.events or not isinstance(first.events[0], types.RunStarted):
            raise DamagedLogError(first.number, "does not start a run")
        with _readable(first):
            self.state = State(first.events[0])
        self.commits = 0
        self.resumed_at = 0  # The commit in which a writer last took the run.
        self.fruitless_starts = 0  # Resumes since the last result or clean stop.
        self.requests: set[str] = set()
        self.fork: Fork | None = None
        self.held_out: dict[int | None, types.HeldOutScored] = {}
        self.retests: dict[int | None, float | None] = {}  # Training scores on fresh seeds.
        self.stopped: types.RunStopped | None = None
        self.fold(first)

    @classmethod
    def of(cls, commits: Iterable[types.Commit]) -> Self:
        return collections.deque(cls.unfolding(commits), maxlen=1)[0][0]

    @classmethod
    def unfolding(
        cls, commits: Iterable[types.Commit], record: Self | None = None
    ) -> Iterator[tuple[Self, types.Commit]]:
        """The one record, after each commit. With a `record`, the commits follow its last."""
        for commit in commits:
            if record is None:
                record = cls(commit)
            else:
                record.fold(commit)
            yield record, commit
        if record is None:
            raise DamagedLogError(1, "is missing")

    def fold(self, commit: types.Commit) -> None:
        with _readable(commit):
            for event in commit.events:
                self.apply(event)
        self.mark(commit)

    def mark(self, commit: types.Commit) -> None:
        """Move on to a commit whose events have been applied."""
        self.commits, self.head, self.elapsed = commit.number, commit.hash, commit.elapsed
        self.time = commit.time

    def apply(self, event: types.Event) -> None:
        match event:
            case types.HeldOutScored():
                self.held_out[event.candidate] = event
                return
            case types.TrialsScored(job="retest"):
                self.retests[event.candidate] = event.objectives[0]
                return
            case types.RunStopped():
                self.stopped, self.fruitless_starts = event, 0
            case types.WorkSettled(outcome="ok" | "unusable" | "unavailable"):
                self.fruitless_starts = 0
            case types.RequestTaken():
                self.requests.add(event.request)
            case types.RunResumed():
                self.stopped, self.resumed_at = None, self.commits + 1
                self.fruitless_starts += 1
            case types.RunForked():
                self.fork = Fork(event.parent, self.commits, replace(self.state.budget))
        self.state.apply(event)


@contextlib.contextmanager
def _readable(commit: types.Commit) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise DamagedLogError(commit.number, "holds malformed settings") from error
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise DamagedLogError(commit.number, f"does not fit those before it ({error!r})") from error
