"""Travelling salesman, vehicle routing and orienteering instances, from TSPLIB or a table."""

import re

from heuristry.tasks.files.places import cities_of, depot_first, depot_of, depot_order, metric_of
from heuristry.tasks.files.table import Table
from heuristry.tasks.files.text import MOST_NODES, File, Text, amounts
from heuristry.tasks.files.tsplib import Tsplib, is_tsplib
from heuristry.tasks.instance_types import Cities, Deliveries, Prizes


def read_tsp(file: File) -> list[Cities]:
    if is_tsplib(file):
        return [Tsplib(file, "TSP").cities()]
    table = _table(file, ("x", "y"))
    if table.texts("demand") and table.texts("capacity"):
        raise file.fault(
            "demands and a capacity mean CVRP, which this task does not solve. "
            "To go without, name the capacity's column in task.ignore"
        )
    cities = cities_of(table)
    table.report(metric_of(cities))
    return [cities]


def read_cvrp(file: File) -> list[Deliveries]:
    return [read_stops(file)[0]]


def read_stops(file: File, *names: str) -> tuple[Deliveries, list[list[str]]]:
    """Also a table's unused columns. Those that `names` mean name the stops before an id does."""
    if not is_tsplib(file):
        table = _table(file, ("x", "y", "demand"))
        table.refuse("a route length limit", "a limit on the vehicles")
        found, depot, words = deliveries_of(table, *names)
        table.report(words, metric_of(found.cities))
        return found, table.unused(depot_order(depot, len(table.rows)))
    tsplib = Tsplib(file, "CVRP")
    cells = tsplib.column("DEMAND_SECTION")
    return _deliveries(tsplib.cities(), cells, tsplib.depot(), tsplib.value("CAPACITY")), []


def deliveries_of(table: Table, *names: str) -> tuple[Deliveries, int, str]:
    """Also the row that has been moved to the front as the depot, and that in words."""
    cities, column = cities_of(table, *names), table.required("demand")
    depot, words = depot_of(table, cells := table.cells(column), is_strict=True)
    return _deliveries(cities, cells, depot, table.capacity(column)), depot, words


def _deliveries(cities: Cities, cells: list[Text], depot: int, stated: Text | None) -> Deliveries:
    capacity = stated.positive("the capacity") if stated else None
    cities, cells = depot_first(cities, cells, depot)
    if cells[0].amount("the demand"):
        raise cells[0].fault(
            f"this node is the depot, so its demand must be 0, not {cells[0]}. "
            "In a table, add a row named Depot, or choose one with --set task.depot=NAME"
        )
    return Deliveries(cities, amounts(cells, "the demand", capacity), capacity, cities.name)


def read_op(file: File) -> list[Prizes]:
    if is_tsplib(file):
        tsplib = Tsplib(file, "TSP", "OP")
        cities, stated = tsplib.cities(), tsplib.values.get("COST_LIMIT")
        is_op = stated or "NODE_SCORE_SECTION" in tsplib.values
        cells = tsplib.column("NODE_SCORE_SECTION") if is_op else []
        depot = tsplib.depot() if "DEPOT_SECTION" in tsplib.values else 0
    else:
        table = _table(file, ("x", "y", "prize"), ("x", "y"))
        cities, stated = cities_of(table), table.constant(table.find("limit"), "the limit")
        cells = table.column("prize") if table.texts("prize") else []
        depot, words = depot_of(table, cells, is_strict=False)
        table.report(words, metric_of(cities))
    cities, cells = depot_first(cities, cells, depot)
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
