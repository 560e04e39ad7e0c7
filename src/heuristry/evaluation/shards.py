"""Scores of slices of the instances, and how they are put together."""

import math
import statistics
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from heuristry.core.gaps import gap
from heuristry.core.messages import Build, EvaluationResult, Status, Trace
from heuristry.sandbox.clock import Seconds, wall_limit

_FEEDBACK_LINES, _MEASURES = 3, 20
LONGEST_FEEDBACK = 600
_OUTPUTS, _OUTPUT_EACH = 16, 400


@dataclass(frozen=True)
class Conditions:
    """What holds for the whole evaluation, of `count` instances. `limit` is on CPU time."""

    count: int
    limit: float
    anytime: bool
    maximise: bool
    pooled_gap: bool = False


@dataclass
class Scores:
    """One shard's result. The error of a time-out is the name of the clock that ran out."""

    conditions: Conditions
    seconds: Seconds
    status: Status
    error: str | None
    objectives: list[float] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    cut_short: bool = False
    feedback: list[str] = field(default_factory=list)
    solutions: list[Any] = field(default_factory=list)
    references: list[tuple[float, str] | None] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    measures: list[dict[str, float]] = field(default_factory=list)
    # Of a whole solver. It has a `build` if this shard compiled it.
    traces: list[Trace] = field(default_factory=list)
    output: str | None = None
    build: Build | None = None


def measured(given: Mapping[Any, Any]) -> dict[str, float]:
    """Those of a scorer's named values that are finite numbers."""
    numbers = ((k, v) for k, v in given.items() if isinstance(v, Real) and math.isfinite(v))
    return {" ".join(str(name).split())[:60]: float(value) for name, value in numbers}


def spent(shards: Collection[Scores]) -> Seconds:
    return Seconds(*map(sum, zip(*(scores.seconds for scores in shards), strict=True)))


def combined(shards: list[Scores]) -> EvaluationResult:
    conditions, seconds = shards[0].conditions, spent(shards).cpu
    failure = next((scores for scores in shards if scores.status != "ok"), None)
    output = failure.output or "" if failure else _outputs(shards)
    if failure and not (failure.status == "timeout" and failure.error in ("cpu", "wall")):
        return EvaluationResult(
            failure.status, seconds=seconds, error=failure.error, observations=output
        )
    if failure or (seconds > conditions.limit and not conditions.anytime):
        error = _overrun(conditions, is_idle=failure is not None and failure.error == "wall")
        return EvaluationResult("timeout", seconds=seconds, error=error)

    def joined(name: str) -> tuple[Any, ...]:
        return tuple(item for scores in shards for item in getattr(scores, name))

    objectives, cut_short = joined("objectives"), any(scores.cut_short for scores in shards)
    references = [reference or (None, None) for reference in joined("references")]
    gaps = [
        gap(o, r, conditions.maximise) for o, (r, _) in zip(objectives, references, strict=True)
    ]
    rows = [
        row | {"objective": o, "reference": r, "reference_name": name, "gap_percent": g}
        for row, o, (r, name), g in zip(joined("rows"), objectives, references, gaps, strict=False)
    ]
    mean, known = statistics.mean(objectives), [g for g in gaps if g is not None]
    mean_gap = statistics.mean(known) if len(known) == len(objectives) else None
    if mean_gap is not None and conditions.pooled_gap:
        mean_gap = gap(mean, statistics.mean(r or 0.0 for r, _ in references), conditions.maximise)
    lines = list(dict.fromkeys(joined("feedback")))[:_FEEDBACK_LINES]
    return EvaluationResult(
        "ok",
        mean,
        per_instance=objectives,
        gap_percent=mean_gap,
        seconds=seconds,
        cut_short=cut_short,
        solutions=joined("solutions"),
        rows=tuple(rows),
        feedback=" | ".join(lines)[:LONGEST_FEEDBACK].encode(errors="replace").decode() or None,
        gaps=() if mean_gap is None else tuple(known),
        times=joined("times"),
        references=joined("references"),
        traces=joined("traces"),
        measures=_means(joined("measures")),
        dropped=len(objectives) < conditions.count,
        observations=output,
    )


def _means(measures: Sequence[dict[str, float]]) -> dict[str, float]:
    """Each over the instances that have it."""
    names = [*dict.fromkeys(name for each in measures for name in each)][:_MEASURES]
    return {name: statistics.mean(it[name] for it in measures if name in it) for name in names}


def _outputs(shards: list[Scores]) -> str:
    """The end of a whole solver's standard error on each instance, by the instance's number."""
    ends = (" ".join((scores.output or "").split())[-_OUTPUT_EACH:] for scores in shards[:_OUTPUTS])
    return "\n".join(f"{number}: {end}" for number, end in enumerate(ends, 1) if end)


def _overrun(conditions: Conditions, is_idle: bool) -> str:
    limit = conditions.limit / conditions.count if conditions.anytime else conditions.limit
    if is_idle:
        return (
            f"It met the wall-clock limit, of about {wall_limit(limit):g} s, before using its "
            f"{limit:g} s of processor time. It sleeps or blocks, or the machine is very busy."
        )
    return f"It did not finish within {limit:g} s of CPU time. Avoid endless loops, and vectorise."
