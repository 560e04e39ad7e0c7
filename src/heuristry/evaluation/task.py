"""A task in a worker process, ready to score heuristics on."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import cloudpickle

from heuristry.core.description import TaskDescription
from heuristry.core.messages import Trial
from heuristry.core.solutions import marked, plain
from heuristry.errors import InvalidAnswerError
from heuristry.evaluation.evaluator import Evaluator, seeded
from heuristry.evaluation.shards import Conditions, Scores
from heuristry.sandbox.clock import Seconds, wall_limit
from heuristry.sandbox.host import CandidateError, Guest, Sandbox
from heuristry.sandbox.wire import Limits
from heuristry.tasks import remarks
from heuristry.tasks.builtin.benchmark import Benchmark
from heuristry.tasks.instances import describe
from heuristry.tasks.resources import limits
from heuristry.tasks.spec import TaskSpec
from heuristry.tasks.task import Heuristic, Task, interfaces

if TYPE_CHECKING:
    from heuristry.evaluation.task_file import OwnFile

# Starting a process costs as much as a small instance. If the first takes less than so many
# seconds, a benchmark's `bundle` of them share one. Slower instances are spread over the cores.
_QUICK = 0.05


class TaskEvaluator(Evaluator[Task]):
    def __init__(self, spec: TaskSpec, task: Task, own: "OwnFile | None" = None) -> None:
        super().__init__(spec, task, own)
        self.limits = limits(task, spec.confined)
        self._open = interfaces(task)
        names = tuple(each.name for each in self._open)
        self._several = names if names[1:] else ()
        self._functions = self._several or (*names, *task.aliases)
        self._handed = _handing(self._several)
        self._adapter = cloudpickle.dumps(adapter) if (adapter := self._wrapper()) else None
        self._bundle = task.bundle if isinstance(task, Benchmark) and not spec.files else 1

    def describe(self) -> TaskDescription:
        return describe(
            self._spec,
            self._task,
            self._sets(),
            self._own_name,
            anytime=self._task.anytime,
            function=self._open[-1].name,
            functions=self._several,
            arity=self._open[-1].arity,
            signature="\n\n\n".join(each.signature for each in self._open),
        )

    def score(
        self,
        sandboxes: Callable[[Limits], Sandbox],
        trial: Trial,
        start: int,
        size: int | None,
        used: Seconds,
    ) -> Scores:
        """Score `size` instances in one process. Earlier shards have `used` so much time.

        The first shard has no size, and sets that of the others.
        """
        task, instances = self._task, self._trial_instances(trial)
        sandbox, conditions = sandboxes(self.limits), self._conditions(trial, len(instances))
        numbers = range(len(instances))[start:][: size or max(task.shard, self._bundle)]
        scores, solutions = Scores(conditions, Seconds(), "ok", None), []
        try:
            with self._guest(sandbox, trial, conditions, used) as heuristic:
                try:
                    for number in numbers:
                        solutions.append(self._one(heuristic, trial, number, scores))
                        if not size and len(solutions) == task.shard and scores.times[0] > _QUICK:
                            break
                finally:
                    scores.seconds = heuristic.clock.read()
        except (CandidateError, InvalidAnswerError) as failure:
            status = failure.status if isinstance(failure, CandidateError) else "invalid"
            return Scores(conditions, scores.seconds, status, sandbox.scrubbed(str(failure)))
        scores.cut_short = heuristic.cut_short
        scores.feedback = [sandbox.scrubbed(line) for line in scores.feedback if line]
        for number, solution in zip(numbers, solutions, strict=False):
            scores.solutions.append(marked(solution))
            scores.references.append(self._reference(trial.split, number))
            if trial.detailed:
                shown = plain(marked(task.present(instances[number], solution)))
                scores.rows.append({"name": self._name(trial.split, number), "solution": shown})
        return scores

    def _given(self) -> list[Any]:
        if isinstance(self._task, Benchmark) and self._spec.kind == "builtin":
            return self._task.supplied(self._spec.files) if self._spec.files else []
        return super()._given()

    def _guest(
        self, sandbox: Sandbox, trial: Trial, conditions: Conditions, used: Seconds
    ) -> AbstractContextManager[Guest]:
        if conditions.anytime:
            share = conditions.limit / math.ceil(conditions.count / self._task.shard)
            return sandbox.guest(trial.code, share, grace=share / 10 + 1)
        wall = wall_limit(conditions.limit) - used.wall
        return sandbox.guest(trial.code, conditions.limit - used.cpu, wall=wall)

    def _one(self, heuristic: Guest, trial: Trial, number: int, scores: Scores) -> Any:
        """Solve an instance, and add its result to the scores."""
        instance, before = self._instances(trial.split)[number], heuristic.clock.read()
        heuristic.load(self._functions, seeded(trial, number), self._adapter, bool(self._several))
        with remarks.collected() as warnings:
            solution = self._solve(instance, heuristic)
        objective, feedback, measures = self._result(instance, solution)
        heuristic.time_left()
        scores.objectives.append(objective)
        scores.feedback += [*warnings, feedback]
        scores.measures.append(measures)
        scores.times.append(round(heuristic.clock.read().cpu - before.cpu, 4))
        return solution

    def _conditions(self, trial: Trial, count: int) -> Conditions:
        task = self._task
        scale = count if task.anytime else max(1, count / len(self._instances("train")))
        limit = trial.seconds or task.timeout * scale
        return Conditions(count, limit, task.anytime, task.maximise, task.pooled_gap)

    def _wrapper(self) -> Callable[[Heuristic], Heuristic] | None:
        return self._task.adapter()

    def _solve(self, instance: Any, heuristic: Guest) -> Any:
        return self._task.solve(instance, self._handed(heuristic))


def _handing(several: tuple[str, ...]) -> Callable[[Heuristic], Heuristic]:
    """How `solve` gets the candidate: as its one function, or as an object with all of them."""
    if not several:
        return lambda call: call
    return lambda call: SimpleNamespace(**{name: partial(call, name) for name in several})
