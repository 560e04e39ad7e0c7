"""Bin packing instances, from OR-Library, a plain list or CSV."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import islice

import numpy as np

from heuristry.tasks.files.table import Table
from heuristry.tasks.files.text import (
    MOST_INSTANCES,
    MOST_ITEMS,
    File,
    Text,
    expect_end,
)
from heuristry.tasks.instance_types import Packing

_MOST_DIGITS = 13  # The sum of all sizes then fits 64 bits.


def read_packing(file: File) -> list[Packing]:
    if file.is_table or not file.opening[0].is_numbers():
        return file.named([_from_table(Table(file, "items", MOST_ITEMS))])
    lines = file.lines()
    if all(line.is_numbers() for line in file.opening[:2]):
        return file.named([_from_list(file, (word for line in lines for word in line.words()))])
    count = next(lines).count("problems", 1, MOST_INSTANCES)
    problems = [_problem(file, lines, number + 1) for number in range(count)]
    expect_end(lines, "problems")
    return file.named(problems)


def _problem(file: File, lines: Iterator[Text], number: int) -> Packing:
    name = file.next(lines, f"problem {number}")
    if name.is_numbers():
        raise name.fault(f"problem {number - 1} has more sizes than its header states")
    what = f"problem {name}"
    header = file.next(lines, f"the header of {what}")
    capacity, items, *best = header.fields("a capacity, an item count and the best bin count", 2, 3)
    sizes = list(file.take(lines, items.count("items", 2, MOST_ITEMS), what))
    bins = best[0].whole("the best bin count") if best else 0
    return replace(_scaled(sizes, capacity), name=name.text, best_known=float(bins) or None)


def _from_list(file: File, words: Iterator[Text]) -> Packing:
    first, capacity = next(words), file.next(words, "the capacity")
    count = first.count("items", 2, MOST_ITEMS)
    sizes = list(islice(words, count + 1))
    if len(sizes) != count:
        raise first.fault(
            f"the count is {count:,}, but {'more' if len(sizes) > count else len(sizes)} sizes "
            "follow the capacity. The file is truncated or miscounted, or needs the header 'size'"
        )
    return _scaled(sizes, capacity)


def _from_table(table: Table) -> Packing:
    table.assume(("size",))
    sizes = table.cells(column := table.required("size"))
    if not table.header and table.width == 1 and sizes[0].text == str(len(sizes) - 2):
        raise sizes[0].fault(
            "this could be a size or the item count. Add the header 'size', or name the file .txt"
        )
    counts = [1] * len(sizes)
    if table.texts("count"):
        counts = [cell.whole("the count") for cell in table.column("count")]
    if not 2 <= sum(counts) <= MOST_ITEMS:
        raise table.file.fault(
            f"the number of items is {sum(counts):,}, and must be 2 to {MOST_ITEMS:,}"
        )
    packing = _scaled(sizes, table.capacity(column))
    rows, labels = np.repeat(np.arange(len(sizes)), counts), table.labels()
    labels = tuple(labels[row] for row in rows) if labels else ()
    table.report()
    return replace(packing, sizes=packing.sizes[rows], labels=labels)


def _scaled(sizes: list[Text], capacity: Text | None) -> Packing:
    """In whole units, as 0.1 + 0.2 must fit a bin of 0.3."""
    limit = capacity.positive("the capacity") if capacity else None
    numbers = [size.positive("the size", limit) for size in sizes] + ([limit] if limit else [])
    exact = [Decimal(repr(number)).normalize() for number in numbers]
    places = [max(0, -int(number.as_tuple().exponent)) for number in exact]
    scale = max(places)
    if max(exact).scaleb(scale) >= 10**_MOST_DIGITS:
        finest = [*sizes, capacity or sizes[0]][places.index(scale)]
        raise finest.fault(
            f"with {finest}, sizes need more than {_MOST_DIGITS} digits. Round or rescale them"
        )
    whole = [int(number.scaleb(scale)) for number in exact]
    return Packing(
        np.array(whole[: len(sizes)], np.int64), whole[-1] if limit else None, 10.0**-scale
    )
