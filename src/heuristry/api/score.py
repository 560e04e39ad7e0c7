"""Scoring a heuristic, or checking a solution, outside any run."""

import contextlib
import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from heuristry.core.description import TaskDescription
from heuristry.core.gaps import gap
from heuristry.core.logs import log
from heuristry.core.messages import CallFailure, EvaluationResult, Trial
from heuristry.core.options import Options, require_known
from heuristry.core.settings import TopLevel
from heuristry.errors import InputError
from heuristry.evaluation.pool import WorkerPool
from heuristry.report.documents import Document
from heuristry.runs.plan import plan_evaluation
from heuristry.tasks import locate
from heuristry.tasks.spec import SPLITS, TaskSpec, is_model_file

_LANGUAGES = {".py": "python", ".cpp": "cpp", ".cc": "cpp", ".cxx": "cpp"}
_SOLUTION = "name", "objective", "solution"


async def evaluate(
    task: str,
    code: str | Path,
    options: Options,
    split: str | None = None,
    sizes: Sequence[int] | None = None,
    seconds: float | None = None,
) -> Document:
    """The result, with a row for each size, or for each instance of the user's."""
    if split is None and options.get("instances"):
        options = options | {"task.hold_out": 0}
    require_known([split or "train"], SPLITS, "split")
    if seconds is not None and not 0 < seconds <= 10**7:
        raise InputError("--timeout must be a positive number of seconds, up to ten million.")
    spec, seed = plan_evaluation(task, options)
    if spec.kind == "mip":
        raise InputError("`evaluate` scores heuristics. For a solution, use `heuristry check`.")
    language = _LANGUAGES.get(code.suffix) if isinstance(code, Path) else None
    code = locate.start_text(spec, code) if isinstance(code, Path) else code
    trial = Trial(code, split or "train", seed, seconds=seconds, detailed=True, language=language)
    results, rows = [], []
    async with WorkerPool() as pool:
        await pool.explain(spec := await pool.completed(spec))
        for size in [*sizes] if sizes else (None,):
            sized = spec if size is None else spec.sized(size)
            about = await pool.describe(sized)
            results.append(await pool.evaluate_or_refuse(sized, trial))
            if results[-1].status != "ok":
                break
            baseline = await _baseline(pool, sized, trial, about, results[-1])
            label = trial.split if size is None else f"{trial.split}, n = {size}"
            rows += _rows(results[-1], baseline, about, label)
    if (said := results[-1].feedback or "").startswith("Warning: "):
        log.warning(said)
    return _document(results, rows)


def for_scoring(options: Options) -> Options:
    """A run's settings file, without what concerns only the search."""
    others = {*TopLevel.model_fields, "model", "roles", "method"} - {"seed", "sandbox"}
    return {key: value for key, value in options.items() if key.partition(".")[0] not in others}


async def check(model: Path, solution: Path) -> Document:
    """Verify a solution file against a MILP or MINLP model."""
    if not is_model_file(model.name):
        raise InputError(f"{model} is no .mps, .lp, .nl or .osil file, gzipped or not.")
    spec = locate.locate(str(model), {}, confined=True)
    async with WorkerPool(1) as pool:
        await pool.explain(spec)
        return (await pool.check(spec, solution.name, locate.start_text(spec, solution)))[0]


async def _baseline(
    pool: WorkerPool, task: TaskSpec, trial: Trial, about: TaskDescription, result: EvaluationResult
) -> Sequence[float]:
    """The baseline's scores, where there is no reference to compare with."""
    if result.gap_percent is None and about.baseline:
        with contextlib.suppress(CallFailure):
            plain = replace(trial, code=about.baseline, seconds=None, detailed=False, language=None)
            return (await pool.evaluate(task, plain)).per_instance
    return ()


def _rows(
    result: EvaluationResult, baseline: Sequence[float], about: TaskDescription, label: str
) -> list[Document]:
    def row(name: str, part: slice, gap_percent: float | None) -> Document:
        references = [each["reference"] for each in result.rows[part]]
        objective = statistics.mean(result.per_instance[part])
        theirs = statistics.mean(baseline[part]) if baseline else None
        loss = gap(objective, theirs, about.maximise)
        return {
            "name": name,
            "count": len(references),
            "objective": objective,
            "reference": None if None in references else statistics.mean(references),
            "gap_percent": gap_percent,
            "baseline": theirs,
            "gain_percent": None if loss is None else 0.0 - loss,
        }

    if not (about.is_solver or (about.kind == "builtin" and about.files)):
        return [row(label, slice(None), result.gap_percent)]
    return [row(r["name"], slice(n, n + 1), r["gap_percent"]) for n, r in enumerate(result.rows)]


def _document(results: list[EvaluationResult], rows: list[Document]) -> Document:
    last = results[-1]
    sound = results if last.status == "ok" else []
    instances = [row for result in sound for row in result.rows]
    gaps = [result.gap_percent for result in sound if result.gap_percent is not None]
    per_instance = [objective for result in sound for objective in result.per_instance]
    return {
        "status": last.status,
        "objective": statistics.mean(per_instance) if sound else None,
        "per_instance": per_instance,
        "gap_percent": statistics.mean(gaps) if len(gaps) == len(results) else None,
        "seconds": math.fsum(result.seconds for result in results),
        "error": last.error,
        "feedback": last.feedback,
        "measures": last.measures,
        "cut_short": any(result.cut_short for result in results),
        "references": sorted({row["reference_name"] for row in instances} - {None}),
        "rows": rows,
        "solutions": [{key: row[key] for key in _SOLUTION} for row in instances],
    }
