"""The projections of one run, together."""

from collections.abc import Iterable
from typing import Self

from heuristry.errors import DamagedLogError
from heuristry.events.types import (
    Commit,
    Event,
    HeldOutScored,
    RunAmended,
    RunResumed,
    RunStarted,
    RunStopped,
)
from heuristry.projections.best import Best
from heuristry.projections.budget import Budget
from heuristry.projections.graph import Graph
from heuristry.projections.ideas import Ideas
from heuristry.projections.memory import Memory
from heuristry.projections.work import Work


class State:
    """All that a method and its prompts may know. Held-out scores are not here."""

    def __init__(self, started: RunStarted) -> None:
        self.method = started.method
        self.task = started.task
        self.settings = started.settings
        self.solver_seed: int = started.settings["seed"]  # Never amended: scores stay comparable.
        self.work = Work()
        self.budget = Budget()
        self.graph = Graph()
        self.memory = Memory()
        self.ideas = Ideas()
        self.best = Best(started.task["maximise"])

    @property
    def is_busy(self) -> bool:
        """Whether an order or a verdict is still to come."""
        return bool(self.work.open or self.graph.unscored)

    def ranked(self, numbers: Iterable[int]) -> list[int]:
        """Best first, failures last, and ties by id."""
        candidates = self.graph.candidates
        return sorted(numbers, key=lambda n: (self.best.loss(candidates[n].objective), n))

    def apply(self, event: Event) -> None:
        if isinstance(event, RunAmended):
            self.settings = self.settings | event.changes
        for projection in self.work, self.budget, self.graph, self.memory, self.ideas, self.best:
            projection.apply(event)


class Record:
    """A run as of its last commit: the search's state, and what is only reported."""

    def __init__(self, first: Commit) -> None:
        if not first.events or not isinstance(first.events[0], RunStarted):
            raise DamagedLogError(first.number, "does not start a run")
        self.state = State(first.events[0])
        self.created = first.time
        self.held_out: dict[int | None, HeldOutScored] = {}
        self.stopped: RunStopped | None = None
        self.fold(first)

    @classmethod
    def of(cls, commits: Iterable[Commit]) -> Self:
        commits = iter(commits)
        record = cls(next(commits))
        for commit in commits:
            record.fold(commit)
        return record

    def fold(self, commit: Commit) -> None:
        try:
            for event in commit.events:
                self.apply(event)
        except KeyError as error:
            raise DamagedLogError(commit.number, f"refers to the unknown {error}") from error
        self.mark(commit)

    def mark(self, commit: Commit) -> None:
        """Move on to a commit whose events have been applied."""
        self.commits, self.head, self.elapsed = commit.number, commit.hash, commit.elapsed

    def apply(self, event: Event) -> None:
        match event:
            case HeldOutScored():
                self.held_out[event.candidate] = event
                return
            case RunStopped():
                self.stopped = event
            case RunResumed():
                self.stopped = None
        self.state.apply(event)
