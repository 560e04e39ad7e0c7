"""A file's lines and numbers, each knowing where it stands so that a fault can say."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple, TypeVar

import numpy as np

from heuristry.core.text import decoded
from heuristry.errors import InputError
from heuristry.tasks.answers import Floats
from heuristry.tasks.files.sheets import SIGNATURE, Sheet
from heuristry.tasks.instance_types import FlowShop, Knapsack, Packing

MOST_NODES = MOST_JOBS = 2_000
MOST_MACHINES = MOST_CONSTRAINTS = 100
MOST_ITEMS = 100_000
MOST_INSTANCES = 1_000
_LARGEST_NUMBER = 1e15  # Whole numbers stay exact, and squares cannot overflow.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_WORD = re.compile(r"\S+")

Instance = TypeVar("Instance", Knapsack, Packing, FlowShop)


@dataclass(slots=True)
class Text:
    """A line, or a word or cell of one. `what` names it in a fault, as in "the capacity"."""

    file: str
    line: int
    text: str

    def __str__(self) -> str:
        return repr(self.text if len(self.text) <= 40 else f"{self.text[:40]}...")

    def fault(self, problem: str) -> InputError:
        return InputError(f"{self.file}, line {self.line}: {problem}.")

    def words(self) -> Iterator["Text"]:
        return (Text(self.file, self.line, word[0]) for word in _WORD.finditer(self.text))

    def fields(self, what: str, *counts: int) -> list["Text"]:
        words = list(islice(self.words(), max(counts) + 1))
        if len(words) not in counts:
            raise self.fault(f"expected {what}, but found {self}")
        return words

    def is_numbers(self) -> bool:
        return re.match(r"[-+.]?\d[-+.\deE\s]*$", self.text) is not None

    def number(self, what: str) -> float:
        try:
            number = float(self.text)
        except ValueError:
            problem = f"{self}, which is not a plain number" if self.text else "missing"
            raise self.fault(f"{what} is {problem}") from None
        if not abs(number) <= _LARGEST_NUMBER:
            raise self.fault(f"{what} is {self}, and must be finite and at most 1e15 in size")
        return number

    def amount(self, what: str, capacity: float | None = None) -> float:
        number = self.number(what)
        if number < 0:
            raise self.fault(f"{what} is {number:.15g}, and cannot be negative")
        if capacity is not None and number > capacity:
            raise self.fault(f"{what} is {number:.15g}, above the capacity of {capacity:.15g}")
        return number

    def positive(self, what: str, capacity: float | None = None) -> float:
        if not (number := self.amount(what, capacity)):
            raise self.fault(f"{what} is 0, and must be positive")
        return number

    def whole(self, what: str) -> int:
        if not (number := self.amount(what)).is_integer():
            raise self.fault(f"{what} is {self}, and must be a whole number")
        return int(number)

    def count(self, things: str, least: int, most: int) -> int:
        count = self.whole(f"the number of {things}")
        if not least <= count <= most:
            raise self.fault(
                f"the number of {things} is {count:,}, and must be {least} to {most:,}"
            )
        return count


class Choices(NamedTuple):
    """What the user says of a table. `columns` are pairs such as "demand=Weight"."""

    columns: Sequence[str] = ()
    ignore: Sequence[str] = ()
    sheet: str | None = None
    depot: str | None = None

    @classmethod
    def of(cls, task: object) -> "Choices":
        """From those of a task's settings that have these names."""
        return cls(**{name: getattr(task, name) for name in cls._fields if hasattr(task, name)})


UNSAID = Choices()


class File:
    """Read lazily, so that a file past a limit is refused before it is held."""

    def __init__(self, name: str, content: bytes, choices: Choices = UNSAID) -> None:
        self.name, self.choices, self.stem = name, choices, PurePath(name).stem
        self.sheet = Sheet(name, content, choices.sheet) if content.startswith(SIGNATURE) else None
        self.is_table = bool(self.sheet) or name.lower().endswith((".csv", ".tsv"))
        self.text = "" if self.sheet else decoded(content)
        if "\0" in self.text or (content and not (self.text or self.sheet)):
            raise self.fault("this is no text and no .xlsx workbook. Unpack it, or save it as CSV")
        self.opening = list(islice(self.lines(), 50))
        if not (self.opening or self.sheet):
            raise self.fault("the file is empty")

    def fault(self, problem: str) -> InputError:
        return InputError(f"{self.name}: {problem}.")

    def stream(self) -> Iterator[str]:
        return (line[0].rstrip("\r\n") + "\n" for line in _LINE.finditer(self.text))

    def lines(self) -> Iterator[Text]:
        for number, line in enumerate(self.stream(), 1):
            if (text := line.strip()) and not text.startswith("#"):
                yield Text(self.name, number, text)

    def next(self, lines: Iterator[Text], what: str) -> Text:
        if (line := next(lines, None)) is None:
            raise self.fault(f"the file ends before {what}. It may be truncated")
        return line

    def take(self, lines: Iterator[Text], count: int, what: str) -> Iterator[Text]:
        """`count` numbers, wrapped in any way but ending with a line."""
        found = 0
        while found < count:
            line = next(lines, None)
            if line is None or (
                line.text[0].isalpha() and line.text[:3].lower() not in ("nan", "inf")
            ):
                raise (line or self).fault(
                    f"{what} ends after {found:,} of its {count:,} numbers. "
                    "The file is truncated, or its header is wrong"
                )
            for word in line.words():
                if (found := found + 1) > count:
                    raise line.fault(f"{what} does not have the {count:,} numbers of its header")
                yield word

    def named(self, instances: list[Instance]) -> list[Instance]:
        """Several instances are told apart by their own names, or else numbered from 1."""
        if len(instances) == 1:
            return [replace(instances[0], name=self.stem)]
        are_distinct = len({instance.name for instance in instances}) == len(instances)
        return [
            replace(instance, name=f"{self.stem}-{instance.name if are_distinct else number}")
            for number, instance in enumerate(instances, 1)
        ]


def expect_end(lines: Iterator[Text], stated: str) -> None:
    if line := next(lines, None):
        raise line.fault(f"the file goes on after the {stated} that its header states")


def amounts(cells: Iterable[Text], what: str, capacity: float | None = None) -> Floats:
    return np.fromiter((cell.amount(what, capacity) for cell in cells), np.float64)


def checked_capacity(
    source: str, capacity: float | None, largest: float, noun: str = "a demand"
) -> float:
    """The file's capacity or the user's, which must hold the `largest` demand or item."""
    if capacity is None:
        raise InputError(
            f"{source} gives no capacity. Add a column of that name, or --set task.capacity=C."
        )
    if largest > capacity:
        raise InputError(f"{source} has {noun} of {largest:g}, which is above task.capacity.")
    return float(capacity)
