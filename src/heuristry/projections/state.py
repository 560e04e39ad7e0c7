"""The projections of one run, together."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from heuristry.errors import DamagedLogError
from heuristry.events.types import (
    CandidateEvaluated,
    Commit,
    Event,
    HeldOutScored,
    RequestTaken,
    RunAmended,
    RunForked,
    RunResumed,
    RunStarted,
    RunStopped,
    TaskRevised,
    TrialsScored,
    WorkSettled,
)
from heuristry.projections.best import Best
from heuristry.projections.budget import Budget
from heuristry.projections.graph import Candidate, Graph
from heuristry.projections.ideas import Ideas
from heuristry.projections.memory import Memory
from heuristry.projections.tree import Tree
from heuristry.projections.tuning import Tunings
from heuristry.projections.work import Orders


class State:
    """All that a method and its prompts may know. Held-out scores are not here."""

    def __init__(self, started: RunStarted) -> None:
        self.method = started.method
        self.task = started.task
        self.settings = started.settings
        self.solver_seed: int = started.settings["seed"]  # Never amended: scores stay comparable.
        self.work = Orders()
        self.budget = Budget()
        self.graph = Graph()
        self.memory = Memory()
        self.ideas = Ideas()
        self.tree = Tree()
        self.tuning = Tunings()
        self.best = Best(
            started.task["maximise"], started.task["kind"] == "mip", started.task["tolerance"]
        )

    @property
    def is_busy(self) -> bool:
        """Whether an order or a verdict is still to come."""
        return bool(self.work.open or self.graph.unscored)

    @property
    def is_noisy(self) -> bool:
        """Whether a score depends on the solver's seed."""
        return bool(self.settings["task"].get("noisy"))

    @property
    def best_candidate(self) -> Candidate | None:
        return None if self.best.id is None else self.graph.candidates.get(self.best.id)

    def meets_goal(self, objective: float | None) -> str | None:
        """How this objective would end the search, if it would."""
        target, beat = self.settings["target"], self.settings["beat"]
        if target is not None and not self.best.beats(target, objective):
            return f"The target of {target:.10g} is reached."
        if beat is not None and self.best.beats(objective, beat):
            return f"The objective of {beat:.10g} is beaten."
        return None

    def code_of(self, number: int | None) -> str:
        """A candidate's code, or with None the baseline's."""
        return str(self.task["baseline"]) if number is None else self.graph.candidates[number].code

    def ranked(self, numbers: Iterable[int]) -> list[int]:
        """Best first, failures last, and ties by id."""
        candidates = self.graph.candidates
        return sorted(numbers, key=lambda n: (self.best.loss(candidates[n].objective), n))

    def apply(self, event: Event) -> None:
        if isinstance(event, RunAmended):
            self.settings = self.settings | event.changes
        elif isinstance(event, TaskRevised):
            self.task = event.task
        elif isinstance(event, CandidateEvaluated):
            origin = self.graph.candidates[event.candidate].origin
            if origin != "tune" and event.objective is not None:
                self.tuning.rank(event.candidate, self.best.loss(event.objective))
        for projection in (
            self.work,
            self.budget,
            self.graph,
            self.memory,
            self.ideas,
            self.tree,
            self.tuning,
            self.best,
        ):
            projection.apply(event)


@dataclass(frozen=True, slots=True)
class Fork:
    """Where a run was forked from, and what had been spent by then."""

    parent: str
    commit: int
    inherited: Budget


class Record:
    """A run as of its last commit: the search's state, and what is only reported."""

    def __init__(self, first: Commit) -> None:
        if not first.events or not isinstance(first.events[0], RunStarted):
            raise DamagedLogError(first.number, "does not start a run")
        with _readable(first):
            self.state = State(first.events[0])
        self.commits = 0
        self.resumed_at = 0  # The commit in which a writer last took the run.
        self.fruitless_starts = 0  # Resumes since the last result or clean stop.
        self.requests: set[str] = set()
        self.fork: Fork | None = None
        self.held_out: dict[int | None, HeldOutScored] = {}
        self.retests: dict[int | None, float | None] = {}  # Training scores on fresh seeds.
        self.stopped: RunStopped | None = None
        self.fold(first)

    @classmethod
    def of(cls, commits: Iterable[Commit]) -> Self:
        commits = iter(commits)
        if (first := next(commits, None)) is None:
            raise DamagedLogError(1, "is missing")
        record = cls(first)
        for commit in commits:
            record.fold(commit)
        return record

    def fold(self, commit: Commit) -> None:
        with _readable(commit):
            for event in commit.events:
                self.apply(event)
        self.mark(commit)

    def mark(self, commit: Commit) -> None:
        """Move on to a commit whose events have been applied."""
        self.commits, self.head, self.elapsed = commit.number, commit.hash, commit.elapsed

    def apply(self, event: Event) -> None:
        match event:
            case HeldOutScored():
                self.held_out[event.candidate] = event
                return
            case TrialsScored(job="retest"):
                self.retests[event.candidate] = event.objectives[0]
                return
            case RunStopped():
                self.stopped, self.fruitless_starts = event, 0
            case WorkSettled(outcome="ok" | "unusable" | "unavailable"):
                self.fruitless_starts = 0
            case RequestTaken():
                self.requests.add(event.request)
            case RunResumed():
                self.stopped, self.resumed_at = None, self.commits + 1
                self.fruitless_starts += 1
            case RunForked():
                self.fork = Fork(event.parent, self.commits, replace(self.state.budget))
        self.state.apply(event)


@contextlib.contextmanager
def _readable(commit: Commit) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError) as error:
        raise DamagedLogError(
            commit.number, f"does not fit the log before it ({error!r})"
        ) from error
