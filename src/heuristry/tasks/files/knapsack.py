"""Knapsack instances, from OR-Library or CSV."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from heuristry.tasks.files.table import Table
from heuristry.tasks.files.text import (
    MOST_CONSTRAINTS,
    MOST_INSTANCES,
    MOST_ITEMS,
    File,
    Text,
    amounts,
    expect_end,
)
from heuristry.tasks.instance_types import Knapsack

_WEIGHT = re.compile(r"(item )?(weights?|w|size|volume|mass|resource)\b")
_CAPACITY = re.compile(r"\b(capacity|cap|limit|max)\b")


def read_knapsack(file: File) -> list[Knapsack]:
    if file.is_table or not file.opening[0].is_numbers():
        return file.named([_from_table(Table(file, "items", MOST_ITEMS))])
    lines, count = file.lines(), 1
    if file.opening[0].text.isdigit():
        count = next(lines).count("problems", 1, MOST_INSTANCES)
    problems = [_problem(file, lines, f"problem {number + 1}") for number in range(count)]
    expect_end(lines, "problems")
    return file.named(problems)


def _problem(file: File, lines: Iterator[Text], what: str) -> Knapsack:
    header = file.next(lines, what)
    n, m, optimum = header.fields(f"the items, constraints and optimum (or 0) of {what}", 3)
    items, constraints = (
        n.count("items", 2, MOST_ITEMS),
        m.count("constraints", 1, MOST_CONSTRAINTS),
    )
    words = file.take(lines, items + constraints * items + constraints, what)
    values = amounts(islice(words, items), "a profit")
    weights = amounts(islice(words, constraints * items), "a weight").reshape(-1, items).T.copy()
    capacities = np.array([word.positive("a capacity") for word in words])
    for item, constraint in np.argwhere(weights > capacities)[:1]:
        raise header.fault(
            f"item {item + 1} of {what} weighs {weights[item, constraint]:.15g} in constraint "
            f"{constraint + 1}, above the capacity of {capacities[constraint]:.15g}"
        )
    return Knapsack(values, weights, capacities, best_known=optimum.amount("the optimum") or None)


def _from_table(table: Table) -> Knapsack:
    if not table.header:
        raise table.file.fault(
            "values and weights cannot be told apart. Add a header: value,weight"
        )
    table.refuse("a number of copies")
    values = amounts(table.column("value"), "the value")
    limits = [column for column, name in enumerate(table.names) if _CAPACITY.search(name)]
    columns = [
        column
        for column, name in enumerate(table.names)
        if _WEIGHT.match(name) and column not in limits
    ]
    if not 1 <= len(columns) <= MOST_CONSTRAINTS:
        raise table.header[0].fault(
            f"there are {len(columns)} weight columns, and there must be 1 to {MOST_CONSTRAINTS}"
        )
    if len(values) < 2:
        raise table.file.fault("there are fewer than 2 items")
    capacities = _capacities(table, columns, limits)
    weights = [
        amounts(
            table.cells(table.use(column, "weights")),
            "the weight",
            capacities[index] if capacities else None,
        )
        for index, column in enumerate(columns)
    ]
    stated = np.array(capacities) if capacities else None
    labels = table.labels()
    table.report()
    return Knapsack(values, np.column_stack(weights), stated, labels=labels)


def _capacities(table: Table, columns: list[int], limits: list[int]) -> list[float]:
    """One for each weight column, or none: "capacity 2" for "weight 2", "max size" for "size"."""
    stated = {
        limit: cell
        for limit in limits
        if (cell := table.constant(table.use(limit, "capacities"), "the capacity"))
    }
    if len(stated) == len(columns) == 1 or not stated:
        return [cell.number("the capacity") for cell in stated.values()]
    tagged = {
        " ".join(_CAPACITY.sub("", table.names[limit]).split()): stated[limit] for limit in stated
    }
    capacities = []
    for column in columns:
        name, heading = table.names[column], table.header[column]
        if not (cell := tagged.get(name) or tagged.get(name.partition(" ")[2] or name)):
            raise heading.fault(f"{heading} has no capacity of its own. Add '{name} capacity'")
        capacities.append(cell.number("the capacity"))
    return capacities
