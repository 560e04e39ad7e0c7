"""The places of a table: their coordinates, and which of them is the depot."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from heuristry.tasks.answers import Floats
from heuristry.tasks.files.columns import plain
from heuristry.tasks.files.delimited import with_point
from heuristry.tasks.files.table import Table
from heuristry.tasks.files.text import Text
from heuristry.tasks.instance_types import Cities

_BOUNDS = {"latitude": 90, "longitude": 360}
_NUMBER = r"(\d+(?:[.,]\d+)?)"
_ANGLE = re.compile(  # As in 48.17°, -11,5, N 48.17 or 48°10'13"N.
    rf"(?i)([NSEW+\N{{MINUS SIGN}}-]?) ?{_NUMBER} ?(?:[°º] ?(?:{_NUMBER} ?['\N{{PRIME}}] ?"
    rf"(?:{_NUMBER} ?[\"\N{{DOUBLE PRIME}}]+)?)?)? ?([NSEW]?)"
)
_LIKE_A_DEPOT = re.compile(
    r"\b(depot|warehouse|hub|dc|base|hq|yard|plant|factory|start|origin|lager|distribution)\b"
)


def cities_of(table: Table, *names: str) -> Cities:
    """Plane coordinates come before degrees, unless the user has chosen those."""
    has_degrees = bool(table.texts("latitude") or table.texts("longitude"))
    is_chosen = any(map(table.is_chosen, _BOUNDS))
    is_globe = is_chosen or (has_degrees and not table.texts("x"))
    coordinates = (
        np.column_stack([_degrees(table, it) for it in _BOUNDS]) if is_globe else _plane(table)
    )
    if len(coordinates) < 2:
        raise table.file.fault("there are fewer than 2 nodes")
    metric = "haversine" if is_globe else "euclidean"
    return Cities(coordinates, metric, name=table.file.stem, labels=table.labels(*names))


def metric_of(cities: Cities) -> str:
    if cities.metric == "haversine":
        return "distances in km on the globe"
    return "straight-line distances in the coordinates' unit"


def _degrees(table: Table, axis: str) -> list[float]:
    """No angle is in the thousands, so either mark is a decimal one."""
    column, found = table.required(axis), list[float]()
    for cell in (row[column] for row in table.rows):
        if angle := _ANGLE.fullmatch(cell.text):
            parts = (float((it or "0").replace(",", ".")) for it in angle.groups()[1:4])
            is_negative = re.search(r"(?i)[SW\N{MINUS SIGN}-]", angle[1] + angle[5])
            found.append((-1 if is_negative else 1) * sum(it / 60**n for n, it in enumerate(parts)))
        else:
            found.append(with_point(cell, table.marks).number(axis))
        if abs(found[-1]) > _BOUNDS[axis]:
            raise cell.fault(f"{axis} is {cell}, and must be within {_BOUNDS[axis]} degrees of 0")
    return found


def _plane(table: Table) -> Floats:
    x, y = columns = [table.required(axis) for axis in "xy"]
    texts = [row[column].text for column in columns for row in [table.header, *table.rows] if row]
    is_marked = any("°" in it for it in texts) or table.unit(x).startswith("deg")
    if not is_marked:
        pairs = zip(table.cells(x), table.cells(y), strict=True)
        points = np.array([[a.number("x"), b.number("y")] for a, b in pairs])
        sizes, are_fine = np.abs(points), sum(bool(re.search(r"[.,]\d{4}", it)) for it in texts)
        is_like_a_town = np.ptp(points, axis=0).max() < 3 and 15 < sizes.max() <= 180
        if table.is_chosen("x") or not (table.header and is_like_a_town and are_fine > len(points)):
            return points
    a, b = (plain(table.header[column].text) if table.header else "x" for column in columns)
    raise table.file.fault(
        f"the columns {a!r} and {b!r} look like degrees. If so, say which is which, as in --set "
        f"task.columns=longitude={a},latitude={b}. If they are not, give --set task.columns=x={a}"
    )


def depot_of(table: Table, amounts: list[Text], is_strict: bool) -> tuple[int, str]:
    """Its row, and that in words. A row with no amount may be one. `is_strict` forbids a guess."""
    names = [[it.text for it in table.texts(meaning)] for meaning in ("name", "label")]
    called = [[each[row] for each in names if each] for row in range(len(table.rows))]
    row = _marked(table, called)
    if row is None:
        idle = [n for n, it in enumerate(amounts) if not it.text.strip("0.,")]
        alike = [n for n in idle if _LIKE_A_DEPOT.search(_bare(" ".join(called[n])))]
        has_names = any(re.search(r"[^\W\d]{2}", it) for each in called for it in each)
        if len(alike) == 1:
            row = alike[0]
        elif is_strict and idle and (idle[0] or (has_names and idle[1:])):
            options = [[*called[n], str(n + 1)][0] for n in alike or idle]
            listed = " or ".join(map(repr, options[:5]))
            raise table.file.fault(
                f"no row is marked as the depot, which could be {listed}. "
                f"Say which, as in --set 'task.depot={options[0]}'"
            )
    first = table.rows[row or 0][0]
    name = "".join(f"{replace(first, text=it)}, " for it in called[row or 0][:1])
    return row or 0, f"the depot is {name}on line {first.line}"


def _marked(table: Table, called: list[list[str]]) -> int | None:
    """By the user's setting, by a column for it, or by the name "depot"."""
    if (wanted := table.file.choices.depot) is not None:
        names = [each or [str(row + 1)] for row, each in enumerate(called)]
        found = [row for row, each in enumerate(names) if wanted.lower() in map(str.lower, each)]
        if len(found) != 1:
            raise table.file.fault(
                f"task.depot is {wanted!r}, and {len(found)} rows have that name"
            )
        return found[0]
    signs = {"depot": "1|true|yes|y|x|depot", "kind": "depot|warehouse|hub"}
    for meaning, sign in (signs | dict.fromkeys(["label", "name"], r"depot( \w+)?")).items():
        cells = table.texts(meaning)
        marked = [row for row, cell in enumerate(cells) if re.fullmatch(sign, _bare(cell.text))]
        if len(marked) > 1:
            raise cells[marked[1]].fault("there are several depots, which this task does not solve")
        if marked:
            if meaning in signs:
                table.find(meaning)
            return marked[0]
    return None


def _bare(text: str) -> str:
    """Plain, and without accents."""
    return plain(unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode())


def depot_order(depot: int, count: int) -> list[int]:
    return [depot, *range(depot), *range(depot + 1, count)]


def depot_first(cities: Cities, cells: list[Text], depot: int) -> tuple[Cities, list[Text]]:
    """Also reorders a column of the nodes, in which a blank for the depot is 0."""
    order = depot_order(depot, len(cities))
    if cells:
        cells = [cells[node] for node in order]
        cells[0] = replace(cells[0], text=cells[0].text or "0")
    if depot:
        cities = replace(
            cities,
            coordinates=None if cities.coordinates is None else cities.coordinates[order],
            matrix=None if cities.matrix is None else cities.matrix[np.ix_(order, order)],
            labels=tuple(cities.labels[node] if cities.labels else str(node) for node in order),
        )
    return cities, cells
