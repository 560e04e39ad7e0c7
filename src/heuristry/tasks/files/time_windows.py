"""Vehicle routing with time windows: VRPLIB's format, Solomon's, or a table of stops."""

import re
from typing import Any

import numpy as np

from heuristry.errors import InputError
from heuristry.tasks.answers import Floats
from heuristry.tasks.files import hours
from heuristry.tasks.files.places import depot_order, metric_of
from heuristry.tasks.files.routing import deliveries_of
from heuristry.tasks.files.table import Table
from heuristry.tasks.files.text import MOST_NODES, File, Text, amounts
from heuristry.tasks.files.tsplib import Tsplib, is_tsplib
from heuristry.tasks.instance_types import EARTH_KM

Instance = dict[str, Any]
_NO_END = 1e7
_NEITHER = "neither VRPLIB's format for time windows nor Solomon's"


def read(file: File, speed: float | None) -> Instance:
    """`vehicles` and `capacity` are None if the file does not give them."""
    is_solomon = any(
        re.match(r"(?i)(vehicle )?number\s+capacity|cust no", it.text) for it in file.opening
    )
    if not is_tsplib(file) and (file.is_table or not is_solomon):
        return _from_table(_table(file), speed)
    vehicles, capacity, columns = (_vrplib if is_tsplib(file) else _solomon)(file)
    x, y, demands, ready, due, service = columns
    load = capacity.positive("the capacity")
    instance: Instance = {
        "vehicles": vehicles.whole("the number of vehicles") if vehicles else None,
        "capacity": load,
        "coordinates": np.array(
            [[a.number("x"), b.number("y")] for a, b in zip(x, y, strict=True)]
        ),
        "demands": amounts(demands, "the demand", load),
        "ready": amounts(ready, "the ready time"),
        "due": amounts(due, "the due time"),
        "service": np.append(0.0, amounts(service[1:], "the service time")),
    }
    for cell, opens, closes in zip(due, instance["ready"], instance["due"], strict=True):
        if closes < opens:
            raise cell.fault("the time window closes before it opens")
    return instance


def _table(file: File) -> Table:
    try:
        return Table(file, "nodes", MOST_NODES)
    except InputError as error:
        if file.is_table:
            raise
        raise InputError(f"{error} It was read as a table, since it is in {_NEITHER}.") from None


def _vrplib(file: File) -> tuple[Text | None, Text, list[list[Text]]]:
    found = Tsplib(file, "VRPTW", "CVRPTW")
    if found.metric != "EUC_2D" or found.depot():
        raise file.fault("distances must be EUC_2D, and the depot must be the first node")
    columns = [found.column("NODE_COORD_SECTION", axis) for axis in (0, 1)]
    columns += [
        found.column("DEMAND_SECTION"),
        *(found.column("TIME_WINDOW_SECTION", n) for n in (0, 1)),
    ]
    same = [found.values.get("SERVICE_TIME", Text(file.name, 0, "0"))] * len(found.ids)
    service = (
        found.column("SERVICE_TIME_SECTION") if "SERVICE_TIME_SECTION" in found.values else same
    )
    return found.values.get("VEHICLES"), found.value("CAPACITY"), [*columns, service]


def _solomon(file: File) -> tuple[Text | None, Text, list[list[Text]]]:
    lines = (line for line in file.lines() if line.is_numbers() and " " in line.text.expandtabs())
    if not any("CAPACITY" in line.text.upper() for line in file.opening):
        raise file.fault(f"this is in {_NEITHER}")
    vehicles, capacity = file.next(lines, "the fleet").fields("the vehicles and their capacity", 2)
    rows = []
    for line in lines:
        rows.append(line.fields("a number, x, y, a demand, a window and a service time", 7)[1:])
        if len(rows) > MOST_NODES:
            raise file.fault(f"there are more than {MOST_NODES:,} nodes, which is the limit")
    if len(rows) < 2:
        raise file.fault("there is no customer")
    return vehicles, capacity, [list(column) for column in zip(*rows, strict=True)]


def _from_table(table: Table, speed: float | None) -> Instance:
    """A solver's unit of time is what a unit of distance takes. `_minutes` is how long that is."""
    if not table.header:
        raise table.file.fault("it needs a header, such as name,x,y,demand,open,close")
    table.refuse("pickups", "3-D coordinates", "a route length limit")
    found, depot, words = deliveries_of(table, "name")
    points, is_globe = found.cities.coordinates, found.cities.metric == "haversine"
    assert points is not None
    if is_globe and speed is None:
        raise table.file.fault("travel times need a speed in km/h, as in --set task.speed=30")
    pace = (1000 if is_globe else 1) * (speed or 60) / 60  # Units of distance in a minute.
    order = depot_order(depot, len(points))
    spans, is_clock = hours.windows(table)
    first, last = spans[depot][0] or 0, spans[depot][1] or (hours.DAY if is_clock else _NO_END)
    ready = np.array([first if it is None else it for it, _ in spans])[order]
    due = np.array([last if it is None else it for _, it in spans])[order]
    service = np.append(0.0, np.array(hours.service(table))[order][1:])
    vehicles = table.constant(table.find("vehicles"), "the number of vehicles")
    table.report(
        words,
        "straight-line distances in metres" if is_globe else metric_of(found.cities),
        f"{speed or 60:g} {'km' if is_globe else 'units'} an hour (task.speed)",
        "times of the day" if is_clock else "times in minutes",
    )
    return {
        "vehicles": vehicles and vehicles.whole("the number of vehicles"),
        "capacity": found.capacity,
        "coordinates": _flattened(points) if is_globe else points,
        "demands": found.demands,
        "ready": ready * pace,
        "due": np.maximum(due, ready) * pace,
        "service": service * pace,
        "_labels": found.cities.labels,
        "_unused": table.unused(order),
        "_unit": "m" if is_globe else "",
        "_minutes": 1 / pace if is_clock else None,
    }


def _flattened(degrees: Floats) -> Floats:
    """Metres east and north of the depot. Within 200 km of it, distances are true to 0.02%."""
    north, east = np.radians(degrees).T
    east, home = east - east[0], north[0]
    x = np.cos(north) * np.sin(east)
    y = np.cos(home) * np.sin(north) - np.sin(home) * np.cos(north) * np.cos(east)
    along = np.sin(home) * np.sin(north) + np.cos(home) * np.cos(north) * np.cos(east)
    stretch = 1 / np.sinc(np.arctan2(np.hypot(x, y), along) / np.pi)
    metres: Floats = np.round(1000 * EARTH_KM * stretch[:, None] * np.column_stack([x, y]), 1)
    return metres
