"""A problem in a worker process, ready to score whole solvers on, an instance at a time."""

import contextlib
import copy
import functools
import json
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NoReturn

from heuristry.core.description import TaskDescription, solver_language
from heuristry.core.messages import Build, Status, Trial
from heuristry.core.races import EXTREME_SHARE
from heuristry.core.solutions import marked
from heuristry.errors import InputError, InvalidAnswerError
from heuristry.evaluation import compiler
from heuristry.evaluation.arrivals import Arrivals
from heuristry.evaluation.evaluator import Evaluator, Outcome, seeded
from heuristry.evaluation.processor import fallback_flags, hardware, processor
from heuristry.evaluation.shards import Conditions, Scores
from heuristry.sandbox import folders
from heuristry.sandbox.clock import Seconds
from heuristry.sandbox.host import CandidateError, Sandbox, Sandboxes
from heuristry.sandbox.wire import Limits
from heuristry.tasks import layout
from heuristry.tasks.builtin.problem import BuiltinProblem
from heuristry.tasks.instances import describe, draw
from heuristry.tasks.problem import Problem
from heuristry.tasks.resources import limits
from heuristry.tasks.sizes import sizes
from heuristry.tasks.spec import FORM

_LONGEST_OUTPUT = 800
_TRACING = 0.01  # The share of a solver's time that may go into scoring its earlier solutions.


class SolverEvaluator(Evaluator[Problem]):
    validates_by_default = True
    _form: Any = None

    @property
    def limits(self) -> Limits:
        return limits(self._task, self._spec.confined)

    @functools.cached_property
    def _extremes(self) -> list[Any]:
        return list(self._task.extremes())

    def describe(self) -> TaskDescription:
        language = self._task.language or ("cpp" if compiler.find() else "python")
        if language == "cpp" and not compiler.find():
            raise InputError(compiler.ADVICE)
        task, sets = self._task.model_copy(update={"language": language}), self._sets()
        self._rehearse()
        has_own_text = language == "cpp" and type(task).text is not Problem.text
        every = [instance for found in sets.values() for instance in found]
        try:
            kinds = {} if has_own_text else layout.kinds(every)
            example = task.text(every[0])[:400] if has_own_text else ""
        except TypeError as error:
            raise InputError(
                f"No solver can be given the instances of {self._spec.name}: {error}."
            ) from None
        arrays = [key for key, it in every[0].items() if getattr(it, "shape", ())]
        lines = (
            f"{key}: {layout.in_words(kind)}{' [array]' * (language == 'python' and key in arrays)}"
            for key, kind in kinds.items()
        )
        return describe(
            self._spec,
            task,
            sets,
            self._own_name,
            function="solve",
            arity=3,
            signature=example or "\n".join(lines),
            language=language,
            timeout=task.seconds,
            is_solver=True,
            form=layout.form(every[0]) if self.own else None,
            kinds=kinds if self.own else None,
            has_own_text=has_own_text,
            characters=tuple(map(_character, sets["train"])),
            extremes=tuple(map(_character, self._extremes)) if "val" in sets else (),
            processor=hardware(),
        )

    def sample(self) -> str:
        """What a compiled solver reads for the first training instance."""
        return str(self._task.text(self._instances("train")[0]))

    def prepare(self, sandboxes: Sandboxes, code: str) -> Build | None:
        """From the user's cache, if it was built here before. An evaluation reports any failure."""
        with contextlib.suppress(CandidateError):
            return compiler.cached(code, lambda: self._built(sandboxes, code))
        return None

    def score(self, sandboxes: Sandboxes, trial: Trial, number: int, *shard: object) -> Scores:
        task, instances = self._task, self._trial_instances(trial)
        conditions = Conditions(
            len(instances), trial.seconds or task.seconds, anytime=True, maximise=task.maximise
        )
        scores = Scores(conditions, Seconds(), "ok", None, cut_short=True)
        try:
            build = trial.build
            language = trial.language or solver_language(trial.code, task.language)
            if language == "cpp" and not (build and build.processor == processor()):
                scores.build = build = self._built(sandboxes, trial.code)
            binary, seed = build.binary if build else None, seeded(trial, number) >> 1
            is_first = (trial.split, number) == ("val", 0)
            if is_first and self._extremes and trial.code != task.baseline_source():
                self._stress(sandboxes, trial.code, binary, seed, conditions)
        except CandidateError as failure:
            return Scores(conditions, Seconds(), failure.status, str(failure), build=scores.build)
        sandbox, name = self._sandbox(sandboxes, binary), self._name(trial.split, number)
        try:
            arrivals = self._run(sandbox, trial.code, binary, instances[number], seed, scores)
            solution = self._judge(instances[number], arrivals, scores)
            if trial.detailed:
                scores.rows.append(
                    {"name": name}
                    | self._presented(instances[number], solution, scores.objectives[0])
                )
        except (CandidateError, InvalidAnswerError) as failure:
            scores.status, scores.error = _explained(failure, name, sandbox)
        scores.output = sandbox.tail(_LONGEST_OUTPUT)
        if scores.status == "ok":
            scores.references.append(self._reference(trial.split, number))
            scores.feedback = [
                f"On {name}: {sandbox.scrubbed(line)}" for line in scores.feedback if line
            ]
        return scores

    def _built(self, sandboxes: Sandboxes, code: str, *flags: str) -> Build:
        if self._task.language == "python" and not compiler.find():
            raise CandidateError("error", "It is in C++, and this machine has no compiler.")
        sandbox = sandboxes(compiler.limits(self._spec.confined))
        return compiler.build(sandbox, code, self._task.timeout, *flags)

    def _sandbox(self, sandboxes: Sandboxes, binary: bytes | None) -> Sandbox:
        native = Limits(self._spec.confined, self._task.memory, native=True)
        return sandboxes(native if binary else self.limits)

    def _stress(
        self,
        sandboxes: Sandboxes,
        code: str,
        binary: bytes | None,
        seed: int,
        conditions: Conditions,
    ) -> None:
        """Demand a valid solution on each extreme, and from the branches for other processors."""
        cases = [(f"an extreme instance ({_character(it)})", it, binary) for it in self._extremes]
        for lacking, flag in fallback_flags(code).items():
            name = f"a processor without {lacking}"
            try:
                cases += [
                    (name, self._instances("val")[0], self._built(sandboxes, code, flag).binary)
                ]
            except CandidateError as failure:
                raise CandidateError("error", f"On {name}: {failure}") from None
        for name, instance, program in cases:
            sandbox = self._sandbox(sandboxes, program)
            short = Scores(
                replace(conditions, limit=conditions.limit * EXTREME_SHARE), Seconds(), "ok", None
            )
            try:
                self._judge(
                    instance, self._run(sandbox, code, program, instance, seed, short), short
                )
            except (CandidateError, InvalidAnswerError) as failure:
                raise CandidateError(*_explained(failure, name, sandbox)) from None

    def _fitted(self, instance: Any, file: str) -> Any:
        """It must have the form of the run's instances, the problem's own, or the first file's."""
        if self.own is None:
            return instance
        if self._form is None:
            stored = self._spec.files.get(FORM)
            self._form = (
                json.loads(stored)
                if stored
                else {"form": layout.form([*draw(self._task, "train"), instance][0])}
            )
        try:
            layout.require_kinds(instance, self._form.get("kinds"))
            return layout.fitted(instance, self._form["form"])
        except (ValueError, TypeError) as error:
            raise InputError(f"{file} is unlike the problem's other instances: {error}.") from None

    def _run(
        self,
        sandbox: Sandbox,
        code: str,
        binary: bytes | None,
        instance: Any,
        seed: int,
        scores: Scores,
    ) -> Arrivals:
        """A solver that overruns, or crashes, keeps what it had handed in."""
        seconds = scores.conditions.limit
        grace = seconds / 50 + 0.05
        if binary:
            text = str(self._task.text(copy.deepcopy(instance))).encode()
            folders.fill(sandbox.inputs, {"solver": binary, "instance": text}, executable=True)
        try:
            with sandbox.guest(code, seconds, grace, alone=True) as solver:
                arrivals = Arrivals(seconds, seconds + grace, lambda: solver.clock.read().cpu)
                try:
                    if binary:
                        command = [str(sandbox.inputs / "solver"), f"{seconds:g}", str(seed)]
                        solver.execute(command, str(sandbox.inputs / "instance"), arrivals.receive)
                    else:
                        solver.load(["solve"], seed)
                        solver.solve((layout.visible(instance), seconds, seed), arrivals.receive)
                finally:
                    scores.seconds = solver.clock.read()
        except CandidateError as ending:
            if ending.is_clean_exit:
                arrivals.receive(b"\n")
            elif not arrivals.kept:
                raise _empty_handed(ending, seconds) from None
            elif ending.status != "timeout":
                scores.feedback.append(f"its last solution counts, but then: {ending}")
        if not arrivals.kept:
            raise CandidateError("invalid", "It ended without handing in a solution.")
        return arrivals

    def _judge(self, instance: Any, arrivals: Arrivals, scores: Scores) -> Any:
        """Add the last solution's result to the scores, and give that solution."""
        *earlier, (last, line) = arrivals.kept.values()
        objective, feedback, measures = self._result(instance, solution := _parsed(line))
        trace: list[Any] = [(last, objective)]
        until = time.process_time() + _TRACING * scores.conditions.limit
        for when, text in reversed(earlier):
            trace.append((when, None))
            with contextlib.suppress(InvalidAnswerError):
                if time.process_time() < until:
                    trace[-1] = when, self._result(instance, _parsed(text))[0]
        scores.objectives.append(objective)
        scores.times.append(round(scores.seconds.cpu, 4))
        scores.traces.append(tuple(reversed(trace)))
        scores.solutions.append(marked(solution))
        scores.feedback.append(feedback)
        scores.measures.append(measures)
        return solution

    def _presented(self, instance: Any, solution: Any, objective: float) -> dict[str, Any]:
        task = self._task
        shown = {"solution": solution, "table": task.table(copy.deepcopy(instance), solution)}
        if isinstance(task, BuiltinProblem):
            shown["written"] = task.written(instance, solution, objective)
        return shown

    def _result(self, instance: Any, solution: Any) -> Outcome:
        """A solution may be any JSON, so what it breaks in the checker makes it invalid."""
        try:
            return super()._result(_Watched(copy.deepcopy(instance)), copy.deepcopy(solution))
        except (InvalidAnswerError, NameError, ImportError, OSError, _MissingKeyError):
            raise
        except Exception as error:
            if isinstance(error, AttributeError) and error.obj is self._task:
                raise
            how = self.own.fault(error, short=True) if self.own else repr(error)[:300]
            raise InvalidAnswerError(f"Its solution broke the checker, in {how}") from None

    def _rehearse(self) -> None:
        """Find the mistakes in a user's problem that would otherwise cost a model call."""
        name, sets = self._spec.name, self._sets()
        every = (each for found in (*sets.values(), self._extremes) for each in found)
        if not all(isinstance(each, Mapping) for each in every):
            raise InputError(f"Each instance of {name} must be a dict.")
        if self.own is None or not sets["train"]:
            return
        accepted = 0
        nonsense: list[Any] = [None, "nonsense", [], {}, [0], [[1]]]
        for solution in nonsense:
            with contextlib.suppress(InvalidAnswerError):
                self._result(sets["train"][0], solution)
                accepted += 1
        if accepted == len(nonsense):
            raise InputError(
                f"The `score` of {name} accepts anything, even None. It must check the "
                "solution, and raise InvalidAnswerError."
            )
        for split, found in sets.items():
            for number in range(len(found)):
                self._reference(split, number)


class _MissingKeyError(KeyError):
    pass


class _Watched(dict[str, Any]):
    """An instance. A key that it lacks is the checker's mistake, and not the solver's."""

    def __missing__(self, key: str) -> NoReturn:
        raise _MissingKeyError(key)


def _explained(failure: BaseException, name: str, sandbox: Sandbox) -> tuple[Status, str]:
    status: Status = failure.status if isinstance(failure, CandidateError) else "invalid"
    return status, sandbox.scrubbed(f"On {name}: {failure}").encode(errors="replace").decode()


def _character(instance: Any) -> str:
    return str(instance.get("_character") or sizes([instance]))[:200]


def _parsed(line: bytes) -> Any:
    def refuse(word: str) -> NoReturn:
        raise ValueError(word)

    try:
        solution = json.loads(line, parse_constant=refuse)
        marked(solution)  # It must not be too deep to store.
        return solution
    except (ValueError, RecursionError):
        shown = line[:80].decode(errors="replace")
        raise InvalidAnswerError(
            f"Its last line of output is not JSON: `{shown}`. Use standard error for messages."
        ) from None


def _empty_handed(ending: CandidateError, seconds: float) -> CandidateError:
    if ending.status != "timeout":
        return ending
    limit = f"{seconds:g} s of CPU time" if str(ending) == "cpu" else "the wall-clock limit"
    return CandidateError(
        "timeout",
        f"It handed in no whole solution within {limit}. Hand one in early, and flush it.",
    )
