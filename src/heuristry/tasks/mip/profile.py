"""A short description of an instance for prompts, made without solving anything."""

import collections
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from heuristry.tasks.mip.arrays import Arrays, Floats
from heuristry.tasks.mip.instance import Instance

_PATTERNS = 5
_NAME_LENGTH = 30
_PREFIX = re.compile(r"^[A-Za-z]+[\W_]|^.")
# A binary's coefficient is a big M if it is this many times any other kind's in its row.
_BIG_M_RATIO = 10


def profile(instance: Instance) -> str:
    arrays = instance.arrays
    rows, columns = arrays.A.shape
    is_nonlinear = instance.nonlinear or instance.objective_term is not None
    kind = "MINLP" if is_nonlinear else "MILP"
    if not arrays.is_integer.any() and not instance.sos and not instance.semicontinuous:
        kind = kind.removeprefix("MI")
    shape = "linear" if instance.objective_term is None else "nonlinear"
    variables = {
        "binary": arrays.is_binary.sum(),
        "general integer": (arrays.is_integer & ~arrays.is_binary).sum(),
        "continuous": (~arrays.is_integer).sum(),
    }
    special = {
        "nonlinear": len(instance.nonlinear),
        "indicator": len(set(instance.indicators.names)),
        "SOS1": sum(sos.order == 1 for sos in instance.sos),
        "SOS2": sum(sos.order == 2 for sos in instance.sos),
        "semi-continuous": len(instance.semicontinuous),
    }
    ranges = {
        "objective": arrays.c,
        "matrix": arrays.A.data,
        "right-hand sides": np.concatenate([arrays.row_lower, arrays.row_upper]),
        "bounds": np.concatenate([arrays.lower, arrays.upper]),
    }
    lines = [
        f"{kind}: {'maximise' if instance.maximise else 'minimise'} a {shape} objective, "
        f"with linear terms in {np.count_nonzero(arrays.c)} variables.",
        f"Variables: {columns} ({_counts(variables)}).",
        f"Linear constraints: {rows}"
        + (
            f" ({_counts(dict(collections.Counter(classes(arrays)).most_common()))})."
            if rows
            else "."
        ),
    ]
    if any(special.values()):
        lines.append(f"Other constraints: {_counts(special)}.")
    if rows:
        lengths = np.diff(arrays.A.indptr)
        lines.append(
            f"Non-zeros: {arrays.A.nnz} (density {100 * arrays.A.nnz / rows / columns:.3g}%); "
            f"a row has {np.median(lengths):.0f} at the median and {lengths.max()} at most."
        )
    lines.append(f"Magnitudes: {'; '.join(f'{k} {_range(v)}' for k, v in ranges.items())}.")
    lines.append(f"Variable names (# is a number): {_patterns(arrays.names)}.")
    if names := [*filter(None, arrays.row_names), *(row.name for row in instance.nonlinear)]:
        lines.append(f"Constraint names: {_patterns(names)}.")
    return "\n".join(lines)


def classes(arrays: Arrays) -> list[str]:
    """For each row, the first class that it fits."""
    matrix, lower, upper = arrays.A, arrays.row_lower, arrays.row_upper
    length = np.diff(matrix.indptr)
    row_of = np.repeat(np.arange(len(length)), length)
    binary = arrays.is_binary[matrix.indices]

    def count(entries: Any) -> Any:
        return np.bincount(row_of[entries], minlength=len(length))

    def largest(entries: Any) -> Floats:
        sizes = np.zeros(len(length))
        np.maximum.at(sizes, row_of[entries], np.abs(matrix.data[entries]))
        return sizes

    binaries = count(binary)
    pure, equality = binaries == length, lower == upper
    ones, minus_ones = count(matrix.data == 1), count(matrix.data == -1)
    unit = pure & ((ones == length) | (minus_ones == length))
    least, most = np.where(ones > 0, lower, -upper), np.where(ones > 0, upper, -lower)
    mixed = ~pure & ~equality & (binaries > 0)
    tests = {
        "single-variable": length <= 1,
        "set partitioning": unit & equality & (least == 1),
        "set packing": unit & (most == 1),
        "set covering": unit & (least == 1),
        "cardinality": unit,
        "precedence": ~equality & (length == 2) & (ones == 1) & (minus_ones == 1),
        "equality knapsack": pure & equality,
        "knapsack": pure,
        "big-M": mixed & (binaries <= 2) & (largest(binary) >= _BIG_M_RATIO * largest(~binary)),
        "variable bound": mixed & (length == 2),
        "other equality": equality,
        "other inequality": ~equality,
    }
    names = list(tests)
    return [names[first] for first in np.argmax(list(tests.values()), axis=0)]


def patterns(names: list[str]) -> list[str]:
    """Each name with `#` for its numbers."""
    found = [re.sub(r"\d+", "#", name) for name in names]
    covered = sum(count for _, count in collections.Counter(found).most_common(_PATTERNS))
    if 2 * covered < len(names):
        # The indices are letters or words, so go by how the names begin.
        return ["".join(_PREFIX.findall(name)) + "*" for name in names]
    return found


def _counts(counts: Mapping[str, Any]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)


def _range(values: Floats) -> str:
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not sizes.size:
        return "none"
    least, most = f"{sizes.min():.3g}", f"{sizes.max():.3g}"
    return least if least == most else f"{least} to {most}"


def _patterns(names: list[str]) -> str:
    groups = collections.defaultdict(list)
    for name, pattern in zip(names, patterns(names), strict=True):
        groups[pattern].append(name)
    common = sorted(groups.items(), key=lambda group: -len(group[1]))
    shown = [
        f"{pattern[:_NAME_LENGTH]} ({len(members)}, like {members[0][:_NAME_LENGTH]})"
        if len(members) > 1
        else members[0][:_NAME_LENGTH]
        for pattern, members in common[:_PATTERNS]
    ]
    if others := sum(len(members) for _, members in common[_PATTERNS:]):
        shown.append(f"and {others} more")
    return ", ".join(shown)
