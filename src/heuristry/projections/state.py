"""The projections that a search may read, together."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import replace

from heuristry.core.description import TaskDescription
from heuristry.core.races import Rival, deficit
from heuristry.core.settings import Settings
from heuristry.events import types
from heuristry.projections.best import Best
from heuristry.projections.budget import Budget
from heuristry.projections.challenges import Challenges
from heuristry.projections.graph import Candidate, Graph
from heuristry.projections.memory import Ideas, Memory
from heuristry.projections.rounds import Rounds
from heuristry.projections.tree import Tree
from heuristry.projections.tuning import Tunings
from heuristry.projections.validation import Validation
from heuristry.projections.work import Requests

_ALIKE = 4


class State:
    """All that a method and its prompts may know. Test scores are not here."""

    def __init__(self, started: types.RunStarted) -> None:
        self.method = started.method
        self.revision = started.revision  # That of the writer, which a resume may raise.
        self.first_revision = started.revision  # Prompts keep its wording throughout the run.
        self.settings = Settings.model_validate(started.settings)
        self.task = TaskDescription.of(started.task, self.settings.task)
        self.solver_seed = self.settings.seed  # Never amended: scores stay comparable.
        self.work = Requests()
        self.budget = Budget()
        self.graph = Graph()
        self.memory = Memory()
        self.ideas = Ideas()
        self.tree = Tree()
        self.rounds = Rounds()
        self.tuning = Tunings()
        self.validation = Validation(self.task.val.count > 0, not self.task.is_solver)
        self.challenges = Challenges(self.task.is_solver)
        self.baseline: types.BaselineScored | None = None
        # The search builds on the leader, which is best in training. The run's result is `best`.
        self.leader = Best(self.task.maximise, self.task.kind == "mip", self.task.tolerance)
        self.leader.is_appointed = self.task.is_solver
        self.best = replace(
            self.leader, is_appointed=self.task.is_solver or self.validation.is_wanted
        )
        search = self.graph, self.memory, self.ideas, self.tree, self.rounds
        scores = self.tuning, self.validation, self.challenges, self.leader, self.best
        self._projections = self.work, self.budget, *search, *scores

    @property
    def is_busy(self) -> bool:
        """Whether a reply or an evaluation is still to come."""
        return bool(self.work.open or self.graph.unscored)

    @property
    def best_candidate(self) -> Candidate | None:
        return None if self.best.id is None else self.graph.candidates.get(self.best.id)

    @property
    def bound(self) -> float | None:
        """The tightest dual bound that trusted code has found, and no solution has refuted."""
        standing = (it for it in self.tree.bounds if not self.best.beats(self.best.objective, it))
        return max(standing, key=self.best.loss, default=None)

    @property
    def doubt(self) -> str | None:
        """Why the user's evaluator may be at fault, if the last programs all scored the same."""
        scored = (each.result for each in reversed(self.graph.candidates.values()) if each.result)
        own = (it for it in scored if it.objective is not None and it.copy_of is None)
        last = [(it.objective, it.per_instance) for it in itertools.islice(own, _ALIKE)]
        if self.task.kind in ("builtin", "mip") or len(last) < _ALIKE or len(set(last)) > 1:
            return None
        return (
            f"The last {_ALIKE} different programs got exactly the same score, so the evaluator "
            "may not be running the candidate. It might load a fixed file, or an old build."
        )

    def awaits_file(self, sent: types.WorkOrdered) -> bool:
        """Whether the request is for a model behind a folder."""
        model = self.settings.models.get(sent.member or "")
        return model is not None and model.route == "folder" and model.name == sent.model

    def meets_goal(self, objective: float | None) -> str | None:
        """How this objective would end the search, if it would."""
        target, beat = self.settings.target, self.settings.beat
        if target is not None and not self.best.beats(target, objective):
            return f"The target of {target:.10g} is reached."
        if beat is not None and self.best.beats(objective, beat):
            return f"The objective of {beat:.10g} is beaten."
        return None

    def code_of(self, number: int | None) -> str:
        """A candidate's code, or with None the baseline's."""
        return self.task.baseline if number is None else self.graph.candidates[number].code

    def ranked(self, numbers: Iterable[int]) -> list[int]:
        """Best first, failures last, and ties by id."""
        return sorted(
            numbers, key=lambda number: (self._loss(self.graph.candidates[number]), number)
        )

    def rival(self, number: int | None) -> Rival | None:
        """A whole solver's training results, for another to be held against."""
        result = None if number is None else self.graph.candidates[number].result
        if not (self.task.is_solver and result and result.objective is not None):
            return None
        return Rival(result.objective, result.per_instance, result.gaps, self.task.maximise)

    def _loss(self, candidate: Candidate) -> float:
        """Whole solvers rank behind the best, by their margins, whatever their luck in training."""
        if not (rival := self.rival(self.best.id)) or candidate.objective is None:
            return self.best.loss(candidate.objective)
        assert candidate.result
        return (
            -math.inf
            if candidate.id == self.best.id
            else deficit(candidate.result, rival, rival.maximise)
        )

    def apply(self, event: types.Event) -> None:
        match event:
            case types.RunAmended():
                self.settings = self.settings.amended(event.changes)
            case types.RunResumed():
                self.revision = event.revision
            case types.TaskRevised():
                self.task = TaskDescription.of(event.task, self.settings.task)
            case types.BaselineScored():
                self.baseline = event
            case types.TrialsScored(charged=True):
                losses = map(self.best.loss, event.objectives)
                self.tuning.tally(losses, self.best.loss(self.leader.objective))
            case _ if self.task.is_solver:
                self._select_by_challenge(event)
            case _:
                self._select_by_score(event)
        for projection in self._projections:
            projection.apply(event)

    def _select_by_score(self, event: types.Event) -> None:
        match event:
            case types.CandidateEvaluated(candidate=number) if event.objective is not None:
                if self.graph.candidates[number].origin != "tune":
                    self.tuning.rank(number, self.best.loss(event.objective))
            case types.ValidationScored(candidate=int(number)):
                self.best.offer(number, self.graph.candidates[number].objective, event.objective)

    def _select_by_challenge(self, event: types.Event) -> None:
        if not (isinstance(event, types.ChallengeDecided) and event.won):
            return
        winner = self.graph.candidates[event.candidate]
        validated = self.validation.scores.get(winner.id)
        for each in self.leader, self.best:
            each.id, each.objective = winner.id, winner.objective
        self.best.validation = validated.objective if validated else None
        is_unsound = validated is not None and validated.objective is None
        self.tuning.leaders = {} if winner.origin == "tune" or is_unsound else {0: winner.id}
