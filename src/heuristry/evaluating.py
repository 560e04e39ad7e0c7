"""Scoring a heuristic, or checking a solution, outside any run."""

import contextlib
import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from heuristry import planning, sources
from heuristry.errors import InputError
from heuristry.messages import Setback, Trial, Verdict
from heuristry.options import Options, require_known
from heuristry.tasks.evaluator import Evaluator
from heuristry.tasks.shards import gap
from heuristry.tasks.spec import SPLITS, TaskSpec, is_model_file

Document = dict[str, Any]


async def evaluate(
    task: str,
    code: str,
    options: Options,
    split: str | None = None,
    sizes: Sequence[int] = (),
    seconds: float | None = None,
) -> Document:
    """The verdict, with a row for each size, or for each instance of the user's."""
    if split is None and options.get("instances"):
        options = options | {"task.hold_out": 0}
    require_known([split or "train"], SPLITS, "split")
    if seconds is not None and not 0 < seconds <= 10**7:
        raise InputError("--timeout must be a positive number of seconds, up to ten million.")
    spec, seed = planning.trial(task, options)
    if spec.kind == "mip":
        raise InputError(
            "`evaluate` scores heuristics. To verify a solution, use `heuristry check`."
        )
    trial = Trial(code, split or "train", seed, seconds=seconds, detailed=True)
    verdicts, rows = [], []
    async with contextlib.aclosing(Evaluator()) as evaluator:
        spec = await evaluator.completed(spec)
        for size in [*sizes] if sizes else (None,):
            sized = (
                replace(spec, settings={**spec.settings, "size": size})
                if size is not None
                else spec
            )
            about = await evaluator.describe(sized)
            verdicts.append(await score(evaluator, sized, trial))
            if verdicts[-1].status != "ok":
                break
            baseline = await _baseline(evaluator, sized, trial, about, verdicts[-1])
            label = trial.split if size is None else f"{trial.split}, n = {size}"
            rows += _rows(verdicts[-1], baseline, about, label)
    return _document(verdicts, rows)


async def check(model: Path, solution: Path) -> Document:
    """Verify a solution file against a MILP or MINLP model."""
    if not is_model_file(model.name):
        raise InputError(
            f"{model} is no model file: those end in .mps, .lp, .nl or .osil, or .gz too."
        )
    spec = sources.gather(str(model), {}, confined=True)
    async with contextlib.aclosing(Evaluator(1)) as evaluator:
        return (await evaluator.check(spec, solution.name, sources.start_text(spec, solution)))[0]


async def score(evaluator: Evaluator, task: TaskSpec, trial: Trial) -> Verdict:
    try:
        return await evaluator.evaluate(task, trial)
    except Setback as setback:
        raise InputError(setback.reason) from None


async def _baseline(
    evaluator: Evaluator, task: TaskSpec, trial: Trial, about: Document, verdict: Verdict
) -> Sequence[float]:
    """The baseline's scores, where there is no reference to compare with."""
    if verdict.gap_percent is None:
        with contextlib.suppress(Setback):
            plain = replace(trial, code=about["baseline"], seconds=None, detailed=False)
            return (await evaluator.evaluate(task, plain)).per_instance
    return ()


def _rows(
    verdict: Verdict, baseline: Sequence[float], about: Document, label: str
) -> list[Document]:
    def row(name: str, part: slice, gap_percent: float | None) -> Document:
        references = [each["reference"] for each in verdict.rows[part]]
        objective = statistics.mean(verdict.per_instance[part])
        theirs = statistics.mean(baseline[part]) if baseline else None
        loss = gap(objective, theirs, about["maximise"])
        return {
            "name": name,
            "count": len(references),
            "objective": objective,
            "reference": None if None in references else statistics.mean(references),
            "gap_percent": gap_percent,
            "baseline": theirs,
            "gain_percent": None if loss is None else 0.0 - loss,
        }

    if not (about["kind"] == "builtin" and about["files"]):
        return [row(label, slice(None), verdict.gap_percent)]
    return [row(r["name"], slice(n, n + 1), r["gap_percent"]) for n, r in enumerate(verdict.rows)]


def _document(verdicts: list[Verdict], rows: list[Document]) -> Document:
    last = verdicts[-1]
    sound = verdicts if last.status == "ok" else []
    instances = [row for verdict in sound for row in verdict.rows]
    gaps = [verdict.gap_percent for verdict in sound if verdict.gap_percent is not None]
    per_instance = [objective for verdict in sound for objective in verdict.per_instance]
    return {
        "status": last.status,
        "objective": statistics.mean(per_instance) if sound else None,
        "per_instance": per_instance,
        "gap_percent": statistics.mean(gaps) if len(gaps) == len(verdicts) else None,
        "seconds": math.fsum(verdict.seconds for verdict in verdicts),
        "error": last.error,
        "feedback": last.feedback,
        "cut_short": any(verdict.cut_short for verdict in verdicts),
        "references": sorted({row["reference_name"] for row in instances} - {None}),
        "rows": rows,
        "solutions": [
            {key: row[key] for key in ("name", "objective", "solution")} for row in instances
        ],
    }
