"""Solution files. MIPLIB's form is written; that and those of HiGHS, SCIP and Gurobi are read."""

import json
import math
import re
from collections.abc import Iterator, Mapping

from heuristry.errors import InputError

_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_ENTRY = re.compile(rf"(.*?\S)\s+({_NUMBER})(?:\s+\(obj:[^()]*\))?", re.ASCII)
_HEADER = re.compile(r"=obj=(\s|$)|objective value:|solution status:|#\s*objective value", re.I)
_NO_SOLUTION = re.compile(r"=infeas=|no solution available", re.I)
_HIGHS_COLUMNS = re.compile(r"# Columns (-?)(\d{1,12})( sparse)?")

# A line's number, and its text.
_Line = tuple[int, str]


class _LineError(Exception):
    pass


def parse(name: str, text: str) -> dict[str, float]:
    """The variables' values. The objective that the file states is ignored."""
    text = text.removeprefix("\N{BYTE ORDER MARK}")
    stripped = enumerate(map(str.strip, text.splitlines()), 1)
    lines = [(number, line) for number, line in stripped if line]
    try:
        if text.lstrip().startswith("{") and '"SolutionInfo"' in text:
            return _values(_gurobi_json(text))
        if any(line == "# Primal solution values" for _, line in lines[:4]):
            return _values(_highs(lines))
        values = _values(_listed(lines))
        if not values and not any(_HEADER.match(line) for _, line in lines):
            raise _LineError("it is empty")
    except _LineError as error:
        raise InputError(f"The solution {name} cannot be read: {error}.") from None
    return values


def render(values: Mapping[str, float], objective: float) -> str:
    lines = [("=obj=", objective), *values.items()]
    return "".join(f"{name} {repr(float(value)).removesuffix('.0')}\n" for name, value in lines)


def _values(entries: Iterator[_Line]) -> dict[str, float]:
    values: dict[str, float] = {}
    for number, line in entries:
        entry = _ENTRY.fullmatch(line)
        if not entry or not math.isfinite(float(entry[2])):
            raise _LineError(
                f"line {number} ({line[:60]!r}) should be a name and a finite number, "
                "such as 'x1 2.5'"
            )
        if entry[1] in values:
            raise _LineError(f"line {number} gives {entry[1]} a second value")
        values[entry[1]] = float(entry[2])
    return values


def _listed(lines: list[_Line]) -> Iterator[_Line]:
    """MIPLIB, SCIP and Gurobi differ only in their headers and comments."""
    for number, line in lines:
        if _NO_SOLUTION.match(line):
            raise _LineError(f"line {number} says that there is no solution")
        if line == "Columns":
            raise _LineError(
                f"line {number} starts HiGHS's pretty style, which rounds the values. "
                "Write it with write_solution_style=0"
            )
        if not _HEADER.match(line) and not _is_comment(line):
            yield number, line


def _is_comment(line: str) -> bool:
    """An LP file may have a variable named #1."""
    return line.startswith("#") and not re.fullmatch(rf"#\S+\s+{_NUMBER}", line)


def _highs(lines: list[_Line]) -> Iterator[_Line]:
    """The first block of columns. Rows, duals and the basis follow it."""
    for position, (number, line) in enumerate(lines):
        if line == "None":
            raise _LineError(f"line {number} says that there is no solution")
        if heading := _HIGHS_COLUMNS.fullmatch(line):
            is_sparse, count = heading[1], int(heading[2])
            block = lines[position + 1 : position + 1 + count]
            if len(block) < count or any(entry.startswith("# ") for _, entry in block):
                raise _LineError(f"line {number} promises {count} values, and fewer follow")
            # The sparse style puts the column's index last.
            return ((n, entry.rsplit(None, 1)[0] if is_sparse else entry) for n, entry in block)
    raise _LineError(f"it ends at line {lines[-1][0]}, before any values")


def _gurobi_json(text: str) -> Iterator[_Line]:
    try:
        entries = [f"{entry['VarName']} {entry['X']}" for entry in json.loads(text)["Vars"]]
    except json.JSONDecodeError as error:
        raise _LineError(f"line {error.lineno} is not valid JSON") from None
    except (KeyError, TypeError):
        raise _LineError("it has no list of Vars, each with a VarName and an X") from None
    return enumerate(entries, 1)
