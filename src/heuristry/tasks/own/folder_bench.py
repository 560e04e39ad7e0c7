"""A problem in OpenEvolve's form: `initial_program.*`, and an `evaluator.py` that scores a file.

The evaluator runs the candidate in its own process, so both are confined together, and the score
is only as trustworthy as the evaluator makes it.
"""

import math
import statistics
import time
from importlib import resources
from pathlib import PurePath
from typing import Any

from pydantic import Field
from pygments.lexers import find_lexer_class_for_filename

from heuristry.errors import InputError
from heuristry.messages import Trial
from heuristry.options import configured
from heuristry.sandbox import folders
from heuristry.sandbox.host import CandidateError, Sandbox
from heuristry.tasks.allowance import Allowance, Noisy, limits
from heuristry.tasks.digests import digest
from heuristry.tasks.shards import LONGEST_FEEDBACK, Scores, Terms
from heuristry.tasks.spec import TaskSpec


class Settings(Allowance):
    timeout: float = Field(300, gt=0, le=10**7, description="Seconds for one evaluation.")
    description: str = Field("", max_length=100_000, description="The task text.")
    noisy: Noisy = False


class FolderBench:
    def __init__(self, spec: TaskSpec) -> None:
        self._settings = configured(Settings, spec.settings, "task.")
        self._files = spec.files
        self.limits = limits(
            self._settings, spec.confined, file_mb=256, scratch_mb=1024, processes=True
        )
        programs = [
            name
            for name in spec.files
            if PurePath(name).stem == name.rpartition(".")[0] == "initial_program"
        ]
        if len(programs) != 1:
            found = ", ".join(programs) or "none"
            raise InputError(
                f"{spec.name} must hold exactly one initial_program.*, and holds {found}."
            )
        self._program = programs[0]

    def describe(self) -> dict[str, Any]:
        try:
            program = self._files[self._program].decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError as error:
            raise InputError(f"{self._program} is not UTF-8 text. Save it as UTF-8.") from error
        marks = [
            word
            for line in program.splitlines()
            for word in ("START", "END")
            if f"EVOLVE-BLOCK-{word}" in line
        ]
        if marks != ["START", "END"] * (len(marks) // 2):
            raise InputError(
                f"In {self._program}, EVOLVE-BLOCK-START and -END do not come in pairs."
            )
        lexer = find_lexer_class_for_filename(self._program)
        return {
            "version": 1,
            "settings": self._settings.model_dump(mode="json"),
            "description": self._settings.description.strip() or "Improve the program below.",
            "objective": "evaluator's score",
            "maximise": True,
            "tolerance": 0.0,
            "language": lexer.aliases[0] if lexer and lexer.aliases else "text",
            "function": None,
            "signature": program.rstrip(),
            "baseline": program,
            "baseline_name": "the initial program",
            "timeout": self._settings.timeout,
            "instances": {
                split: {"count": count, "digest": digest([]), "names": ()}
                for split, count in (("train", 1), ("test", 0))
            },
        }

    def score(self, sandbox: Sandbox, trial: Trial, shard: int, used: float) -> Scores:
        if trial.split != "train":
            raise InputError("A problem in OpenEvolve's form has no split but train.")
        path = f"evolved_program{PurePath(self._program).suffix}"
        folders.fill(sandbox.scratch, {**self._files, path: trial.code.encode()}, executable=True)
        terms = Terms(1, trial.seconds or self._settings.timeout, False, True, False)
        driver = resources.files(__package__).joinpath("driver.py").read_text("utf-8")
        started = time.monotonic()
        try:
            with sandbox.guest(driver, terms.limit, imports=trial.code) as evaluator:
                evaluator.load(["evaluate"], trial.seed % 2**32)
                objective, feedback = _reading(evaluator(path))
        except CandidateError as failure:
            return Scores(
                terms, time.monotonic() - started, failure.status, sandbox.scrubbed(str(failure))
            )
        scores = Scores(terms, time.monotonic() - started, "ok", None, [objective])
        scores.feedback.append(sandbox.scrubbed(feedback)[:LONGEST_FEEDBACK])
        scores.references.append(None)
        scores.rows.append({"name": "train", "solution": None})
        return scores


def _reading(answer: Any) -> tuple[float, str]:
    """The score in an evaluator's metrics, and the rest of them as a line for the next prompt."""
    if isinstance(answer, str):
        raise CandidateError("error", answer[-LONGEST_FEEDBACK:])
    if not (isinstance(answer, list) and [type(part) for part in answer] == [dict, dict]):
        raise CandidateError("invalid", "The evaluator gave no dictionary of metrics.")
    metrics, artifacts = answer
    shown = [*metrics.items(), *artifacts.items()][:30]
    feedback = "; ".join(
        f"{k}: {f'{v:.6g}' if isinstance(v, float) else str(v)[-300:]}" for k, v in shown
    )
    numbers = {name: value for name, value in metrics.items() if type(value) in (int, float)}
    if "combined_score" in metrics:
        objective = numbers.get("combined_score", math.nan)
    else:
        is_sound = numbers and all(map(math.isfinite, numbers.values()))
        objective = statistics.mean(numbers.values()) if is_sound else math.nan
    if not math.isfinite(objective):
        raise CandidateError(
            "invalid", f"The score is missing, or no finite number. {feedback}"[:LONGEST_FEEDBACK]
        )
    return float(objective), " ".join(feedback.split())
