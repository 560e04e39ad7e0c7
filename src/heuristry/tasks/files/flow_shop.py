"""Flow shop instances, from Taillard's files, OR-Library's or a table."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from heuristry.tasks.files.columns import matching, plain
from heuristry.tasks.files.delimited import is_number
from heuristry.tasks.files.shops import Shop, has_pairs, pairs
from heuristry.tasks.files.table import Table, is_numbering
from heuristry.tasks.files.text import (
    MOST_INSTANCES,
    MOST_JOBS,
    MOST_MACHINES,
    File,
    Text,
    amounts,
)
from heuristry.tasks.instance_types import FlowShop

_MACHINE = re.compile(r"(m|machine|stage|station|op|operation|p|t|time) \d+")
_NO_MACHINE = re.compile(
    r"(due|deadline|priority|weight|total|sum|notes?|comments?)\b|.*\b(id|no)$"
)
_OTHER = re.compile(
    r"\b(cost|price|value|profit|demand|size|date|day|week|rank|code|qty|quantity)\b"
)


def read_flow_shop(file: File) -> list[FlowShop]:
    if has_pairs(file):
        return file.named([_from_pairs(file, it) for it in islice(pairs(file), MOST_INSTANCES + 1)])
    if file.sheet or not _is_caption(file.opening[0], "number of jobs"):
        return file.named([_from_table(Table(file, "jobs", MOST_JOBS))])
    lines = file.lines()
    shops: list[FlowShop] = []
    for line in lines:
        if not _is_caption(line, "number of jobs"):
            raise line.fault(f"instance {len(shops)} goes on after the machines of its header")
        if len(shops) == MOST_INSTANCES:
            raise file.fault(
                f"there are more than {MOST_INSTANCES:,} instances, which is the limit"
            )
        shops.append(_instance(file, lines, f"instance {len(shops) + 1}"))
    return file.named(shops)


def _from_pairs(file: File, shop: Shop) -> FlowShop:
    if (shop.machines != shop.machines[0]).any():
        raise file.fault("its jobs take the machines in different orders, so it is for job-shop")
    if len(shop.times) < 2:
        raise file.fault("there are fewer than 2 jobs")
    return FlowShop(shop.times)


def _is_caption(line: Text, words: str) -> bool:
    return plain(line.text[:100]).startswith(words)


def _instance(file: File, lines: Iterator[Text], what: str) -> FlowShop:
    header = file.next(lines, f"the header of {what}")
    n, m, *rest = header.fields("jobs, machines, a seed and two bounds", 2, 5)
    jobs, machines = n.count("jobs", 2, MOST_JOBS), m.count("machines", 1, MOST_MACHINES)
    if not _is_caption(caption := file.next(lines, f"the times of {what}"), "processing times"):
        raise caption.fault(f"expected 'processing times', but found {caption}")
    times = []
    for machine in range(1, machines + 1):
        row = f"machine {machine} of {what}"
        words = file.next(lines, row).fields(f"the {jobs} times of {row}", jobs)
        times.append(amounts(words, "a time"))
    bound = rest[1].amount("the upper bound") if rest else 0
    return FlowShop(np.column_stack(times), best_known=bound or None)


def _from_table(table: Table) -> FlowShop:
    if not table.header:
        _name_machines(table)
    table.refuse("release or setup times", "a number of copies")
    if table.texts("machine"):
        raise table.file.fault("a column lists machines. Give a row a job and a column a machine")
    columns = _machines(table)
    if not 1 <= len(columns) <= MOST_MACHINES:
        raise table.file.fault(
            f"there are {len(columns)} columns of times, and there must be 1 to {MOST_MACHINES}"
        )
    if len(table.rows) < 2:
        raise table.file.fault("there are fewer than 2 jobs")
    times = [amounts(table.cells(table.use(column, "machines")), "a time") for column in columns]
    labels = table.labels()
    table.report()
    return FlowShop(np.column_stack(times), labels=labels)


def _name_machines(table: Table) -> None:
    """Without a header, a numbering or a line of counts would pass for times."""
    top, machines = [cell.text for cell in table.rows[0]], table.width
    if is_numbering(top) or is_numbering(top[1:]) or top == [str(len(table.rows) - 1), "2"]:
        raise table.rows[0][0].fault(
            "this could be a job or a header. Start with one such as m1,m2"
        )
    names = tuple(f"m {machine + 1}" for machine in range(machines))
    first = [row[0].text for row in table.rows]
    table.assume(names, *([names[:-1]] if is_numbering(first) or not is_number(first[0]) else []))


def _machines(table: Table) -> list[int]:
    """In the order of their numbers if they have any, or else from left to right."""
    columns = [column for column in range(table.width) if _could_be_machine(table, column)]
    others = [column for column in columns if not _MACHINE.match(table.names[column])]
    doubtful = others if others != columns else [n for n in others if _OTHER.search(table.names[n])]
    if doubtful:
        heading = table.header[doubtful[0]]
        raise heading.fault(
            f"{heading} may or may not be a machine. Name the machines m1, m2 and so on, or add "
            f"{table.ignoring(doubtful[0])}"
        )
    if others and is_numbering([row[others[0]].text for row in table.rows]):
        heading = table.header[others[0]]
        raise heading.fault(
            f"{heading} could number the jobs. Name it 'job', or the machines m1, m2"
        )
    return columns if others else sorted(columns, key=lambda c: float(table.names[c].split()[1]))


def _could_be_machine(table: Table, column: int) -> bool:
    """Machines may have any name, so a column with numbers in it is never dropped unawares."""
    name = table.names[column]
    if _MACHINE.match(name):
        return True
    if not name or column in table.settled or _NO_MACHINE.match(name) or matching("label", [name]):
        return False
    return table.has_numbers(column)
