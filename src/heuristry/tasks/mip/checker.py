"""Checks a solution against the original instance, and believes nothing that comes with it.

Once bounds and integrality hold within tolerance, the point is moved exactly onto them. The
constraints and the objective are taken at that point, so 0.000001 cannot open a big-M row.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from heuristry.tasks.mip import scip_calls
from heuristry.tasks.mip.arrays import Arrays, Floats
from heuristry.tasks.mip.instance import Instance, Sos

TOLERANCES = {"feasibility": 1e-6, "integrality": 1e-5, "objective": 1e-6}
# Beyond this, a value swallows whole units of whatever is added to it.
MAX_VALUE = 1e15
_ROUNDING_ERROR = 1e-12
_OBJECTIVE_CLAIMS = {"=obj=", "obj", "objective", "objective value", "objective_value"}


@dataclass(frozen=True)
class Check:
    feasible: bool
    objective: float | None = None
    max_violation: float | None = None
    worst: str | None = None
    reason: str | None = None
    values: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class _Violation:
    """`size` is scaled for comparison with the tolerance. `sentence` has the model's units."""

    size: float
    name: str
    sentence: str
    tolerance: float = TOLERANCES["feasibility"]


class _MalformedError(Exception):
    pass


def check(instance: Instance, values: object) -> Check:
    arrays = instance.arrays
    try:
        given = _vector(arrays, values)
    except _MalformedError as error:
        return Check(False, reason=str(error))

    violations = [*_bounds(arrays, given), *_integrality(arrays, given)]
    x = given if _beyond_tolerance(violations) else arrays.snapped(given)
    rows = arrays.row_names, arrays.A, arrays.row_lower, arrays.row_upper
    violations += _rows("Constraint", *rows, x, arrays)
    violations += _indicators(instance, x) + _semicontinuous(instance, x)
    violations += [_sos(sos, x) for sos in instance.sos]
    objective = math.fsum(arrays.c * x) + arrays.offset
    scip_agrees = True
    if not arrays.is_milp:
        with scip_calls.point(instance.scip, instance.addresses, x) as point:
            violations += _nonlinear(instance, point)
            scip_agrees = not _beyond_tolerance(violations) and point.passes()
            if instance.objective_term is not None:
                objective += point.activity(instance.objective_term)

    failures = _beyond_tolerance(violations)
    worst = max(failures or violations, key=lambda violation: violation.size, default=None)
    reason = None
    if worst and failures:
        rounded = (x != given)[arrays.is_integer].any()
        reason = worst.sentence + (", once the integer variables are rounded." if rounded else ".")
    elif not math.isfinite(objective):
        reason = "The objective is undefined at this point."
    elif not scip_agrees:
        reason = "SCIP finds a nonlinear, SOS or semi-continuous constraint violated."
    size = worst.size if worst else 0.0
    return Check(
        feasible=reason is None,
        objective=objective if math.isfinite(objective) else None,
        max_violation=size if math.isfinite(size) else None,
        worst=worst.name if worst and size else None,
        reason=reason,
        values={arrays.names[j]: float(x[j]) for j in np.flatnonzero(x)},
    )


def _vector(arrays: Arrays, values: object) -> Floats:
    if not isinstance(values, dict):
        raise _MalformedError(
            f"A solution is a dict from variable names to numbers, not {type(values).__name__}."
        )
    given: dict[int, float] = {}
    for name, value in values.items():
        if not isinstance(name, str):
            raise _MalformedError(f"A variable's name is a string, not {type(name).__name__}.")
        if name in arrays.auxiliaries:
            continue
        if (column := arrays.column(name)) is None:
            if name.lower() in _OBJECTIVE_CLAIMS:
                raise _MalformedError(f"Leave out {name!r}: the objective is always recomputed.")
            raise _MalformedError(
                f"The model has no variable {name[:60]!r}; its names look like {arrays.names[0]!r}."
            )
        if column in given:
            raise _MalformedError(f"Variable {arrays.names[column]} is given twice.")
        if not isinstance(value, int | float | np.integer | np.floating):
            raise _MalformedError(f"The value of {name} is {type(value).__name__}, not a number.")
        if not -MAX_VALUE <= value <= MAX_VALUE:
            shown = "too large" if isinstance(value, int) else value
            raise _MalformedError(
                f"The value of {name} is {shown}; it must be finite and within ±{MAX_VALUE:g}."
            )
        given[column] = float(value)
    x = np.zeros(len(arrays.names))
    x[list(given)] = list(given.values())
    return x


def _beyond_tolerance(violations: list[_Violation]) -> list[_Violation]:
    return [violation for violation in violations if violation.size > violation.tolerance]


def _outside(
    kind: str, names: Sequence[str], value: Floats, lower: Floats, upper: Floats, scale: Any
) -> list[_Violation]:
    """The worst of some values that should lie between limits, if any does not."""
    sizes = np.maximum(lower - value, value - upper) / scale
    sizes[np.isnan(sizes)] = np.inf
    if not (sizes > 0).any():
        return []
    i = int(np.argmax(sizes))
    if math.isnan(value[i]):
        state = "is undefined at this point"
    elif value[i] < lower[i]:
        state = f"is {value[i]:.12g}, but must be at least {lower[i]:.12g}"
    else:
        state = f"is {value[i]:.12g}, but must be at most {upper[i]:.12g}"
    name = names[i] or f"number {i + 1}"
    return [_Violation(float(sizes[i]), name, f"{kind} {name} {state}")]


def _bounds(arrays: Arrays, x: Floats) -> list[_Violation]:
    scale = np.where(arrays.is_integer, 1, np.maximum(1, np.abs(x)))
    return _outside("Variable", arrays.names, x, arrays.lower, arrays.upper, scale)


def _integrality(arrays: Arrays, x: Floats) -> list[_Violation]:
    distances = np.abs(x - np.round(x)) * arrays.is_integer
    j = int(np.argmax(distances))
    sentence = f"Variable {arrays.names[j]} is {x[j]:.12g}, but must be a whole number"
    return [_Violation(float(distances[j]), arrays.names[j], sentence, TOLERANCES["integrality"])]


def _rows(
    kind: str,
    names: Sequence[str],
    matrix: Any,
    lower: Floats,
    upper: Floats,
    x: Floats,
    arrays: Arrays,
) -> list[_Violation]:
    # The tolerance grows with a row's continuous terms alone. Its integer terms are exact,
    # and a big M among them would otherwise buy slack.
    activity = matrix @ x
    scale = np.maximum(1, np.abs(matrix @ np.where(arrays.is_integer, 0, x)))
    scale += np.abs(activity) * _ROUNDING_ERROR / TOLERANCES["feasibility"]
    return _outside(kind, names, activity, lower, upper, scale)


def _indicators(instance: Instance, x: Floats) -> list[_Violation]:
    rows = instance.indicators
    active = np.round(x[rows.switches]) == rows.active_on
    lower, upper = np.where(active, rows.lower, -np.inf), np.where(active, rows.upper, np.inf)
    return _rows("Indicator constraint", rows.names, rows.matrix, lower, upper, x, instance.arrays)


def _semicontinuous(instance: Instance, x: Floats) -> list[_Violation]:
    violations = []
    for variable in instance.semicontinuous:
        value, (low, high) = float(x[variable.column]), variable.gap
        if low < value < high:
            name = instance.arrays.names[variable.column]
            size = min(value - low, high - value) / max(1, abs(value))
            sentence = (
                f"Semi-continuous variable {name} is {value:.12g}, "
                f"but must not lie between {low:.12g} and {high:.12g}"
            )
            violations.append(_Violation(size, name, sentence))
    return violations


def _sos(sos: Sos, x: Floats) -> _Violation:
    """The size is that of the largest member outside the best choice of non-zero ones."""
    members = np.abs(x[sos.columns])
    size = 0.0
    if len(members) > sos.order:
        largest_so_far = np.maximum.accumulate(members[: -sos.order])
        size = float(np.minimum(largest_so_far, members[sos.order :]).max())
    allowed = "one non-zero variable" if sos.order == 1 else "two adjacent non-zero variables"
    return _Violation(size, sos.name, f"SOS{sos.order} constraint {sos.name} allows only {allowed}")


def _nonlinear(instance: Instance, point: scip_calls.Point) -> list[_Violation]:
    rows = instance.nonlinear
    activity = np.array([point.activity(row.constraint) for row in rows])
    lower, upper = np.array([row.lower for row in rows]), np.array([row.upper for row in rows])
    return _outside("Nonlinear constraint", [row.name for row in rows], activity, lower, upper, 1)
