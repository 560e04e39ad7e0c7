"""Opening hours and service times as people type them, in minutes."""

import math
import re

from heuristry.tasks.files.delimited import is_number, with_point
from heuristry.tasks.files.table import Table
from heuristry.tasks.files.text import Text

DAY = 24 * 60
_TIME = re.compile(r"(\d\d?)(?:[:.h]?(\d\d)(?::(\d\d))?)? ?(?:([ap])\.?m?\.?|h|hrs|uhr)?")
_WORDS = {"noon": "12:00", "midday": "12:00", "midnight": "0:00"}
_ALWAYS = re.compile(r"|-|any ?(time)?|all day|always|24 ?(h|hrs|hours|/7)")
_BETWEEN = re.compile(r" ?(?:[-\N{EN DASH}\N{EM DASH}]|\bto\b|\buntil\b|\bbis\b) ?")
_MINUTES = {
    "": 1,
    "m": 1,
    "min": 1,
    "h": 60,
    "hou": 60,
    "hr": 60,
    "hrs": 60,
    "s": 1 / 60,
    "sec": 1 / 60,
}
Window = tuple[float | None, float | None]


def windows(table: Table) -> tuple[list[Window], bool]:
    """Each row's, with None for no limit, and whether they are times of the day.

    Plain numbers are minutes, but for 0800, and for whole hours of a day, which none exceeds.
    """
    if (column := table.find("hours")) is not None:
        pairs = [_halves(row[column]) for row in table.rows]
    else:
        opens, closes = table.find("opens"), table.required("closes")
        blank = Text(table.file.name, 0, "")
        pairs = [(blank if opens is None else row[opens], row[closes]) for row in table.rows]
    texts = [it.text for pair in pairs for it in pair if not _ALWAYS.fullmatch(it.text.lower())]
    is_clock = any(not is_number(it) or re.fullmatch(r"0\d{3}", it) for it in texts)
    is_clock |= all(re.fullmatch(r"([01]?\d|2[0-4])(\.[0-5]\d)?", it) for it in texts)

    def read(cell: Text) -> float | None:
        if _ALWAYS.fullmatch(cell.text.lower()):
            return None
        return _clock(cell) if is_clock else with_point(cell, table.marks).amount("the time")

    found: list[Window] = []
    for first, last in pairs:
        start, end = read(first), read(last)
        end = DAY if is_clock and end == 0 else end
        if start is not None and end is not None and end < start:
            raise last.fault(
                f"it closes at {last}, before it opens at {first}. Use a 24-hour clock"
            )
        found.append((start, end))
    return found, is_clock


def service(table: Table) -> list[float]:
    """As in 15, "15 min" or 0:15. The heading may give another unit."""
    column = table.find("service")
    if column is None or not table.has_numbers(column):
        return [0.0] * len(table.rows)
    found = []
    for cell in (row[column] for row in table.rows):
        if re.fullmatch(r"\d\d?:\d\d(:\d\d)?", cell.text):
            found.append(_clock(cell))
            continue
        number = re.sub(r"(?i) ?[a-z]+\.?$", "", cell.text)
        unit = cell.text.removeprefix(number).strip(" .").lower() or table.unit(column)
        if unit[:3] not in _MINUTES:
            raise cell.fault(f"the service time is {cell}. Give it in minutes")
        amount = with_point(Text(cell.file, cell.line, number or "0"), table.marks)
        found.append(amount.amount("the service time") * _MINUTES[unit[:3]])
    return found


def shown(minutes: float) -> str:
    return f"{math.floor(minutes + 1e-6) // 60:02}:{math.floor(minutes + 1e-6) % 60:02}"


def _halves(cell: Text) -> tuple[Text, Text]:
    """From "8-12", "9am to 5pm" or "2-4 pm"."""
    text = cell.text.lower()
    parts = ["", ""] if _ALWAYS.fullmatch(text) else _BETWEEN.split(text)
    if len(parts) != 2:
        raise cell.fault(f"the hours are {cell}, and must be one span, such as 08:00-12:00")
    first, last = (Text(cell.file, cell.line, part) for part in parts)
    if re.search(r"p\.?m?\.?$", last.text) and not re.search("[a-z]", first.text):
        later = Text(cell.file, cell.line, f"{first.text}pm")
        if re.match(r"(0?\d|1[0-2])\b", first.text) and _clock(later) < _clock(last):
            first = later
    return first, last


def _clock(cell: Text) -> float:
    text = cell.text.lower()
    if found := _TIME.fullmatch(_WORDS.get(text, text)):
        hours, minutes, seconds = (int(part or 0) for part in found.groups()[:3])
        if hours <= (12 if found[4] else 24) and minutes < 60 and seconds < 60:
            hours = hours % 12 + 12 * (found[4] == "p") if found[4] else hours
            return hours * 60 + minutes + seconds / 60
    raise cell.fault(f"{cell} is no time of the day, such as 08:30 or 2pm")
