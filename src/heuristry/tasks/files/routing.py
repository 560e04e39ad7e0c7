"""Travelling salesman, vehicle routing and orienteering instances, from TSPLIB or CSV."""

import re
from dataclasses import replace

import numpy as np

from heuristry.tasks.files.columns import plain
from heuristry.tasks.files.table import Table
from heuristry.tasks.files.text import MOST_NODES, File, Text, amounts
from heuristry.tasks.files.tsplib import Tsplib, is_tsplib
from heuristry.tasks.problems import Cities, Deliveries, Prizes


def read_tsp(name: str, content: bytes) -> list[Cities]:
    file = File(name, content)
    if is_tsplib(file):
        return [Tsplib(file, "TSP").cities()]
    table = _table(file, ("x", "y"))
    if table.texts("demand") and table.texts("capacity"):
        raise file.fault("demands and a capacity mean CVRP, which this task does not solve")
    return [_cities(table)]


def read_cvrp(name: str, content: bytes) -> list[Deliveries]:
    file = File(name, content)
    stated: Text | None
    if is_tsplib(file):
        tsplib = Tsplib(file, "CVRP")
        cities, cells = tsplib.cities(), tsplib.column("DEMAND_SECTION")
        depot, stated = tsplib.depot(), tsplib.value("CAPACITY")
    else:
        table = _table(file, ("x", "y", "demand"))
        table.refuse("a route length limit")
        cities, cells = _cities(table), table.column("demand")
        depot, stated = _depot(table), table.constant(table.find("capacity"), "the capacity")
    capacity = stated.positive("the capacity") if stated else None
    cities, cells = _depot_first(cities, cells, depot)
    if cells[0].amount("the demand"):
        raise cells[0].fault(f"this node is the depot, so its demand must be 0, not {cells[0]}")
    return [Deliveries(cities, amounts(cells, "the demand", capacity), capacity, file.stem)]


def read_op(name: str, content: bytes) -> list[Prizes]:
    file = File(name, content)
    if is_tsplib(file):
        tsplib = Tsplib(file, "TSP", "OP")
        cities, stated = tsplib.cities(), tsplib.values.get("COST_LIMIT")
        is_op = stated or "NODE_SCORE_SECTION" in tsplib.values
        cells = tsplib.column("NODE_SCORE_SECTION") if is_op else []
        depot = tsplib.depot() if "DEPOT_SECTION" in tsplib.values else 0
    else:
        table = _table(file, ("x", "y", "prize"), ("x", "y"))
        cities, stated = _cities(table), table.constant(table.find("limit"), "the limit")
        cells = table.column("prize") if table.texts("prize") else []
        depot = _depot(table)
    cities, cells = _depot_first(cities, cells, depot)
    prizes = amounts(cells, "the prize") if cells else None
    return [Prizes(cities, prizes, stated.positive("the limit") if stated else None, file.stem)]


def _table(file: File, *layouts: tuple[str, ...]) -> Table:
    for line in file.opening:
        if re.match(r"CUST NO\..*READY TIME", line.text):
            raise line.fault("Solomon's format has time windows, which this task does not solve")
    table = Table(file, "nodes", MOST_NODES)
    table.assume(*layouts)
    table.refuse("time windows", "service times", "pickups", "3-D coordinates")
    return table


def _cities(table: Table) -> Cities:
    is_globe = not table.texts("x") and bool(table.texts("latitude") or table.texts("longitude"))
    axes = {"latitude": 90, "longitude": 360} if is_globe else {"x": np.inf, "y": np.inf}
    coordinates = np.empty((len(table.rows), 2))
    for axis, (meaning, bound) in enumerate(axes.items()):
        for node, cell in enumerate(table.column(meaning)):
            coordinates[node, axis] = cell.number(meaning)
            if abs(coordinates[node, axis]) > bound:
                raise cell.fault(f"{meaning} is {cell}, and must be within {bound} degrees of 0")
    if len(coordinates) < 2:
        raise table.file.fault("there are fewer than 2 nodes")
    metric = "haversine" if is_globe else "euclidean"
    return Cities(coordinates, metric, name=table.file.stem, labels=table.labels())


def _depot(table: Table) -> int:
    """The row that a depot column marks, or else the one called a depot, or else the first."""
    signs = ("depot", "1|true|yes|y|x|depot"), ("kind", "depot"), ("label", r"depot( \w+)?")
    for meaning, sign in signs:
        cells = table.texts(meaning)
        marked = [row for row, cell in enumerate(cells) if re.fullmatch(sign, plain(cell.text))]
        if len(marked) > 1:
            raise cells[marked[1]].fault("there are several depots, which this task does not solve")
        if marked:
            return marked[0]
    return 0


def _depot_first(cities: Cities, cells: list[Text], depot: int) -> tuple[Cities, list[Text]]:
    """Also reorders a column of the nodes, in which a blank for the depot is 0."""
    order = [depot, *range(depot), *range(depot + 1, len(cities))]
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
