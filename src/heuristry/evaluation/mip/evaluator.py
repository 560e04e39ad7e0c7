"""A MIP instance in a worker process: it runs experiments, and checks what they hand in."""

import collections
import math
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from importlib import resources
from typing import Any

import cloudpickle

from heuristry.core.description import TaskDescription
from heuristry.core.messages import EvaluationResult, Experiment, Solution, Status
from heuristry.core.options import configured
from heuristry.core.processes import Notify
from heuristry.evaluation import compiler
from heuristry.evaluation.mip import artifacts
from heuristry.evaluation.mip.libraries import Libraries
from heuristry.evaluation.mip.toolkit import API, COMPILE_API
from heuristry.evaluation.processor import hardware
from heuristry.sandbox.guest import ask_host
from heuristry.sandbox.host import CandidateError, Sandboxes
from heuristry.tasks.mip import checker, families, solutions
from heuristry.tasks.mip.instance import Instance
from heuristry.tasks.mip.profile import profile
from heuristry.tasks.mip.settings import Settings
from heuristry.tasks.resources import libraries, limits
from heuristry.tasks.spec import TaskSpec

_OUTPUT_TAIL, _PROBE_TAIL = 2500, 5000
_REMARKS = 3


class _GoalReachedError(BaseException):
    """The experiment need not go on."""


class MipEvaluator:
    def __init__(self, spec: TaskSpec) -> None:
        self._spec = spec
        self._settings = configured(Settings, spec.settings, "task.")
        self._instance = Instance(spec.name, spec.files[spec.name])
        self.limits = limits(self._settings, spec.confined, file_mb=64, scratch_mb=1024)

    def describe(self) -> TaskDescription:
        return self._spec.described(
            self._settings,
            description=self._settings.description,
            profile=profile(self._instance),
            families=families.described(self._instance),
            objective="objective",
            maximise=self._instance.maximise,
            tolerance=checker.TOLERANCES["objective"],
            tolerances=checker.TOLERANCES,
            function="solve",
            arity=1,
            libraries=libraries(),
            signature=API + COMPILE_API * bool(compiler.find()),
            processor=hardware(),
            baseline=_source("heuristry.tasks.mip.root"),
            baseline_name="a plain solver run",
            instances={},
        )

    def check(self, name: str, text: str) -> tuple[dict[str, Any], Solution | None]:
        found = checker.check(self._instance, solutions.parse(name, text))
        report = {k: v for k, v in asdict(found).items() if k != "values"}
        return report, _solution(found) if found.feasible else None

    def experiment(
        self, sandboxes: Sandboxes, notify: Notify, work: Experiment, blobs: dict[str, bytes]
    ) -> EvaluationResult:
        sandbox, found = sandboxes(self.limits), list[Solution]()
        model = sandbox.inputs / self._instance.plain_name
        model.write_bytes(self._instance.plain_content)
        artifacts.restore(sandbox.scratch, {n: blobs[d] for n, d in work.artifacts.items()})
        start, carried = (
            solutions.parse("incumbent", blobs[digest].decode()) if digest else None
            for digest in (work.incumbent, work.carried)
        )
        submissions = _Submissions(
            self._instance, start, work.goal, found.append if work.is_probe else notify
        )
        builds = Libraries(sandboxes, sandbox, work.seconds)
        places = str(model), str(sandbox.scratch)
        job = *places, carried or start, work.seconds, self._settings.threads, work.seed

        status: Status = "ok"
        error = said = ending = None
        started = time.monotonic()
        try:
            # Solvers overrun their limits a little, and the last solution is often the best.
            # Their limits are on the wall clock, so this one is too.
            wall = work.seconds * 1.1 + 2
            with sandbox.guest(work.code, math.inf, imports="scipy.sparse", wall=wall) as program:
                if carried is not None:
                    submissions.receive(carried)
                program.on_question = lambda it: (
                    builds.make if isinstance(it, str) else submissions.receive
                )(it)
                program.load(
                    ["solve"],
                    work.seed,
                    cloudpickle.dumps(_adapter(toolkit_sources(), work.is_trusted)),
                )
                said = program(*job)
        except CandidateError as failure:
            status, error = failure.status, sandbox.scrubbed(str(failure))
            if status == "timeout":
                error = f"It was stopped for running past its {work.seconds:.3g} s."
        except _GoalReachedError:
            ending = "It was ended here, since its solution meets the run's goal."
        seconds = time.monotonic() - started
        if status == "ok" and submissions.best is None and submissions.rejections:
            status, error = "invalid", next(iter(submissions.rejections))

        files, remarks = ({}, []) if work.is_probe else artifacts.collect(sandbox.scratch)
        tail = sandbox.tail(_PROBE_TAIL if work.is_probe else _OUTPUT_TAIL)
        parts = tail, ending, builds.errors, *submissions.remarks(), *remarks[:_REMARKS]
        notes = "\n".join(filter(None, parts))
        result = EvaluationResult(
            status, submissions.best, seconds=seconds, error=error, artifacts=files
        )
        match said:
            case [str() | None as claim, float() | None as bound] if math.isfinite(bound or 0):
                result = replace(result, claim=claim and claim[:20], bound=bound)
        return replace(result, observations=notes, solutions=tuple(it.text for it in found[-1:]))


class _Submissions:
    """Receives one experiment's submissions, and passes each new incumbent on at once."""

    def __init__(
        self, instance: Instance, start: dict[str, float] | None, goal: float | None, notify: Notify
    ) -> None:
        self.best: float | None = None
        self.rejections: collections.Counter[str] = collections.Counter()
        self._instance = instance
        self._sign = -1 if instance.maximise else 1
        self._incumbent = None if start is None else checker.check(instance, start).objective
        self._goal = goal
        self._notify = notify

    def receive(self, values: object) -> tuple[float | None, str | None]:
        found = checker.check(self._instance, values)
        if not found.feasible or found.objective is None:
            if len(self.rejections) < 100:
                self.rejections[str(found.reason)[:300]] += 1
            return None, found.reason
        objective, old = found.objective, self._incumbent
        if self.best is None or self._sign * (objective - self.best) < 0:
            self.best = objective
        margin = checker.TOLERANCES["objective"] * max(1.0, abs(old or 0.0))
        if old is None or self._sign * (objective - old) < -margin:
            self._incumbent = objective
            self._notify(_solution(found))
            if self._goal is not None and self._sign * (objective - self._goal) < 0:
                raise _GoalReachedError
        return objective, None

    def remarks(self) -> list[str]:
        common = self.rejections.most_common(_REMARKS)
        return [f"Rejected {count} time(s): {reason}" for reason, count in common]


def _solution(found: checker.Check) -> Solution:
    assert found.objective is not None
    text = solutions.render(found.values, found.objective)
    return Solution(found.objective, found.max_violation or 0.0, text)


def _source(module: str) -> str:
    package, _, name = module.rpartition(".")
    return resources.files(package).joinpath(f"{name}.py").read_text("utf-8")


def toolkit_sources() -> dict[str, str]:
    """The modules that go into the sandbox, each after those that it imports."""
    modules = "heuristry.tasks.mip.arrays", f"{__package__}.solvers", f"{__package__}.toolkit"
    return {module: _source(module) for module in modules}


def _adapter(toolkit: dict[str, str], is_root: bool) -> Callable[[Any], Any]:
    """The sandbox cannot read this package, so the toolkit goes in as source."""

    def adapt(solve: Any) -> Any:
        import sys
        import types

        for name, source in toolkit.items():
            module = sys.modules[name] = types.ModuleType(name)
            exec(compile(source, "<toolkit>", "exec"), vars(module))

        def run(*given: Any) -> tuple[str | None, float | None]:
            """The root gives its claim and its bound, or in an earlier release its claim alone."""
            said = solve(job := module.Job(*given, ask_host, ask_host))
            if is_root:
                claim, bound = said if isinstance(said, tuple) else (said, None)
                return claim, None if bound is None else float(bound)
            return "optimal" if job.has_solved_whole else None, None

        return run

    return adapt
