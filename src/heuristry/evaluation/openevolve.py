"""Scoring a program with the `evaluator.py` of a problem in OpenEvolve's form.

The evaluator runs the candidate in its own process, so both are confined together, and the score
is only as trustworthy as the evaluator makes it.
"""

import math
import re
import statistics
from dataclasses import replace
from importlib import resources
from pathlib import Path
from typing import Any

from heuristry.core.messages import Trial
from heuristry.errors import InputError
from heuristry.evaluation.shards import LONGEST_FEEDBACK, Conditions, Scores, measured
from heuristry.sandbox import folders, toolchains
from heuristry.sandbox.clock import Seconds
from heuristry.sandbox.host import CandidateError, Guest, Sandboxes
from heuristry.tasks.own.openevolve import FolderProblem
from heuristry.tasks.resources import limits
from heuristry.tasks.spec import TaskSpec

_STAGES = "evaluate_stage1", "evaluate_stage2", "evaluate_stage3"
_ERROR = re.compile(r"(?i)(error|exception|failure)(_(message|msg|type|reason))?|traceback")
_LONGEST_ERROR = 1500
Metrics = dict[str, Any]


class OpenEvolveEvaluator:
    def __init__(self, spec: TaskSpec) -> None:
        self._problem = FolderProblem(spec)
        self._files, self._settings = spec.files, self._problem.settings
        self.describe = self._problem.describe
        tools, modules = toolchains.found(), Path(spec.origin or "/", "node_modules")
        self._links = tools.links | ({modules.name: modules} if modules.is_dir() else {})
        self.limits = limits(
            self._settings,
            spec.confined,
            file_mb=256,
            scratch_mb=1024,
            processes=True,
            readable=(*tools.readable, *map(str, self._links.values())),
            environment=tools.environment,
        )

    def score(self, sandboxes: Sandboxes, trial: Trial, *shard: object) -> Scores:
        sandbox = sandboxes(self.limits)
        if trial.split != "train":
            raise InputError("A problem in OpenEvolve's form has no split but train.")
        self._lay_out(sandbox.scratch, trial.code)
        conditions = Conditions(
            1, trial.seconds or self._settings.timeout, anytime=False, maximise=True
        )
        driver = resources.files(__package__).joinpath("openevolve_driver.py").read_text("utf-8")
        seconds = Seconds()
        try:
            with sandbox.guest(driver, conditions.limit, imports=trial.code) as evaluator:
                try:
                    evaluator.load(["evaluate"], trial.seed % 2**32)
                    metrics, artifacts, stages = self._evaluated(evaluator)
                finally:
                    evaluator.clock.survey()
                    seconds = evaluator.clock.read()
            objective = self._objective(metrics, artifacts)
        except CandidateError as failure:
            return Scores(conditions, seconds, failure.status, sandbox.scrubbed(str(failure)))
        conditions = replace(conditions, limit=conditions.limit * stages)
        scores = Scores(conditions, seconds, "ok", None, [objective], [round(seconds.cpu, 4)])
        scores.feedback.append(sandbox.scrubbed(_line(metrics, artifacts))[:LONGEST_FEEDBACK])
        measures = {sandbox.scrubbed(k): v for k, v in metrics.items() if k != "combined_score"}
        scores.measures.append(measured(measures))
        scores.references.append(None)
        scores.rows.append({"name": "train", "solution": None})
        return scores

    def _lay_out(self, home: Path, code: str) -> None:
        problem = self._problem
        changes = problem.changes(code) if problem.is_in_place else {problem.program: code.encode()}
        folders.fill(home, {**self._files, **changes}, executable=True)
        folders.backdate(home, self._files.keys() - problem.editable)
        for name, target in self._links.items():
            if not (home / name).exists():
                (home / name).parent.mkdir(parents=True, exist_ok=True)
                (home / name).symlink_to(target)

    def _evaluated(self, evaluator: Guest) -> tuple[Metrics, Metrics, int]:
        """The metrics and artifacts of `evaluate`, or of the stages that were reached."""
        settings, program = self._settings, self._problem.program
        offered = _answer(evaluator(None, program, {}))
        if not (settings.cascade and _STAGES[0] in offered):
            return *self._result(evaluator("evaluate", program, settings.arguments)), 1
        metrics: Metrics = {}
        artifacts: Metrics = {}
        reached = 0
        for stage, threshold in zip(_STAGES, (0, *settings.cascade), strict=False):
            if stage not in offered or (reached and self._objective(metrics, {}) < threshold):
                break
            evaluator.start_again()
            more, notes = self._result(evaluator(stage, program, {}))
            metrics, artifacts, reached = metrics | more, artifacts | notes, reached + 1
        return metrics, artifacts, reached

    def _result(self, answer: Any) -> tuple[Metrics, Metrics]:
        """Many evaluators report a crash as a score of 0 with an error, which must not win."""
        if [type(part) for part in _answer(answer)] != [dict, dict]:
            raise CandidateError("invalid", "The evaluator gave no dictionary of metrics.")
        metrics, artifacts = answer
        said = [metrics.get("error")]
        if metrics.get("combined_score") == 0:
            named = [*metrics.items(), *artifacts.items()]
            said += [it if type(it) is str else bool(it) for k, it in named if _ERROR.fullmatch(k)]
        has_failed = any(it is True or (isinstance(it, str) and it.strip()) for it in said)
        if self._settings.error_fails and (has_failed or metrics.get("timeout") is True):
            texts = (
                it for it in (*said, *metrics.values(), *artifacts.values()) if type(it) is str
            )
            error = " ".join(dict.fromkeys(texts)) or _line(metrics, artifacts)
            raise CandidateError("error", f"The evaluator reports: {error}"[:_LONGEST_ERROR])
        return metrics, artifacts

    def _objective(self, metrics: Metrics, artifacts: Metrics) -> float:
        numbers = {name: value for name, value in metrics.items() if type(value) in (int, float)}
        counted = [it for name, it in numbers.items() if name not in self._settings.features]
        if "combined_score" in metrics:
            objective = numbers.get("combined_score", math.nan)
        elif (values := counted or [*numbers.values()]) and all(map(math.isfinite, values)):
            objective = statistics.mean(values)
        else:
            objective = math.nan
        if not math.isfinite(objective):
            complaint = f"The score is missing, or no finite number. {_line(metrics, artifacts)}"
            raise CandidateError("invalid", complaint[:LONGEST_FEEDBACK])
        return float(objective)


def _answer(answer: Any) -> list[Any]:
    """The driver gives an error as text."""
    if isinstance(answer, str):
        raise CandidateError("error", answer[:_LONGEST_ERROR])
    return answer if isinstance(answer, list) else []


def _line(metrics: Metrics, artifacts: Metrics) -> str:
    """All of them, for the next prompt."""
    shown = [*metrics.items(), *artifacts.items()][:30]
    parts = (f"{k}: {f'{v:.6g}' if isinstance(v, float) else str(v)[-300:]}" for k, v in shown)
    return " ".join("; ".join(parts).split())
