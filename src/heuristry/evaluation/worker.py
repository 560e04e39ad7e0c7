"""The trusted worker process: it owns instances, kernels and scoring, and runs no candidate."""

import contextlib
import traceback
from typing import Any

from heuristry.core.messages import CallFailure
from heuristry.core.options import configured
from heuristry.core.processes import Notify, serve
from heuristry.errors import InputError, TaskError
from heuristry.evaluation.requests import WorkerRequest
from heuristry.evaluation.task import TaskEvaluator
from heuristry.evaluation.task_file import OwnFile, TaskFileEvaluator
from heuristry.sandbox import refusals
from heuristry.sandbox.host import Sandbox, SandboxLostError
from heuristry.sandbox.wire import Limits
from heuristry.tasks import remarks
from heuristry.tasks.builtin.catalogue import built_in
from heuristry.tasks.problem import Problem
from heuristry.tasks.spec import TaskSpec
from heuristry.tasks.task import Task

_EVALUATORS_KEPT = 8
_SANDBOXES_KEPT = 3  # A solver's, its compiler's and its baseline's.


def evaluator_for(spec: TaskSpec) -> Any:
    """Each kind is imported only when it is met: the solvers are slow to load."""
    if spec.kind == "mip":
        from heuristry.evaluation.mip.evaluator import MipEvaluator

        return MipEvaluator(spec)
    if spec.kind == "folder":
        from heuristry.evaluation.openevolve import OpenEvolveEvaluator

        return OpenEvolveEvaluator(spec)
    own = OwnFile(spec) if spec.kind == "file" else None
    task = own.task if own else configured(built_in(spec.name), spec.settings, "task.")
    with own.entered() if own else contextlib.nullcontext():
        if isinstance(task, Problem):
            from heuristry.evaluation.solver import SolverEvaluator

            return SolverEvaluator(spec, task, own)
        assert isinstance(task, Task)
        return (TaskFileEvaluator if own else TaskEvaluator)(spec, task, own)


class Worker:
    def __init__(self) -> None:
        self._evaluators: dict[str, tuple[Any, list[str]]] = {}  # With what each said.
        self._sandboxes: dict[Limits, Sandbox] = {}

    def answer(self, request: WorkerRequest, notify: Notify) -> object:
        """The result, a CallFailure, or NotImplemented if the request must come with its spec."""
        if request.spec is None and request.key not in self._evaluators:
            return NotImplemented
        try:
            return self._do(request, notify)
        except SandboxLostError:
            self._close_sandboxes(keep=0)
            return CallFailure("interrupted", "The sandbox server died.")
        except (InputError, TaskError) as error:
            return CallFailure("fatal", str(error))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            where, kind = f"{place.filename}, line {place.lineno}", type(error).__name__
            return CallFailure("fatal", f"The task failed at {where}: {kind}: {error}")

    def _do(self, request: WorkerRequest, notify: Notify) -> object:
        if request.spec is None:
            evaluator, said = self._evaluators.pop(request.key)
        else:
            with remarks.collected() as said:
                evaluator = evaluator_for(request.spec)
        self._evaluators[request.key] = evaluator, said
        if len(self._evaluators) > _EVALUATORS_KEPT:
            del self._evaluators[next(iter(self._evaluators))]
        if request.action == "remarks":
            return said
        own = getattr(evaluator, "own", None)
        with own.entered() if own else contextlib.nullcontext():
            return self._act(evaluator, request, notify)

    def _act(self, evaluator: Any, request: WorkerRequest, notify: Notify) -> object:
        match request.action, request.arguments:
            case "describe", _:
                self._sandbox(evaluator.limits)  # Refuse at once if it cannot be had.
                return evaluator.describe()
            case "score", arguments:
                scores = evaluator.score(self._sandbox, *arguments)
                scores.error = scores.error and refusals.explained(scores.error, evaluator.limits)
                return scores
            case "prepare", arguments:
                return evaluator.prepare(self._sandbox, *arguments)
            case "experiment", arguments:
                return evaluator.experiment(self._sandbox, notify, *arguments)
            case action, arguments:
                return getattr(evaluator, action)(*arguments)

    def _sandbox(self, limits: Limits) -> Sandbox:
        """An empty one with these limits."""
        self._sandboxes[limits] = sandbox = self._sandboxes.pop(limits, None) or Sandbox(limits)
        self._close_sandboxes(keep=_SANDBOXES_KEPT)
        sandbox.clear()
        return sandbox

    def _close_sandboxes(self, keep: int) -> None:
        while len(self._sandboxes) > keep:
            self._sandboxes.pop(next(iter(self._sandboxes))).close()


def main() -> None:
    serve(Worker().answer)
