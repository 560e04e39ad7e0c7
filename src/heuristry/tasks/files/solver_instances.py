"""Files of the built-in problems for whole solvers, as the dicts that those solvers get.

`_best_known` comes from a `.sol` file or a `best-known.csv` beside the instance.
"""

import csv
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from heuristry.tasks.files import shops, time_windows
from heuristry.tasks.files.routing import read_stops
from heuristry.tasks.files.text import Choices, File, checked_capacity

Instance = dict[str, Any]


def cvrp(path: Path, task: Any) -> Instance:
    """`task` has the settings, here and below."""
    found, unused = read_stops(_file(path, task), "name")
    cities, rounding = found.cities, task.rounding
    known = None if task.capacity else _best_known(path)
    if cities.matrix is None and cities.metric == "EUC_2D":
        cities = replace(cities, metric="euclidean") if rounding == "none" else cities
        # Some costs are published for unrounded distances, and compare only with those.
        known = known if known and known.is_integer() == (rounding == "file") else None
    is_plain = cities.matrix is None and cities.metric == "EUC_2D"
    matrix = np.zeros((0, 0)) if is_plain else cities.lengths()
    instance: Instance = {
        "capacity": checked_capacity(
            path.name, task.capacity or found.capacity, found.demands.max()
        ),
        "coordinates": cities.places(),
        "demands": found.demands,
        "distances": matrix,
        "_labels": cities.labels,
        "_best_known": known,
    }
    instance |= {"_on_globe": True, "_unit": "km"} if cities.is_on_globe else {}
    return instance | ({"_unused": unused} if unused else {})


def vrptw(path: Path, task: Any) -> Instance:
    found = time_windows.read(_file(path, task), task.speed)
    return found | {
        "vehicles": task.vehicles or found["vehicles"] or len(found["demands"]) - 1,
        "capacity": checked_capacity(
            path.name, task.capacity or found["capacity"], found["demands"].max()
        ),
        "_best_known": None if task.vehicles or task.capacity else _best_known(path),
    }


def job_shop(path: Path, task: Any) -> Instance:
    file = _file(path, task)
    is_plain = not file.is_table and any(line.is_numbers() for line in file.opening)
    shop, *more = islice(shops.pairs(file), 2) if is_plain else [shops.operations(file)]
    if more:
        raise file.fault(
            "it goes on after the jobs of its header. Put each instance in its own file"
        )
    if (shop.times % 1).any():
        raise file.fault("a duration is no whole number. Give them in a smaller unit")
    return {
        "machines": shop.machines,
        "durations": shop.times.astype(np.int64),
        "_labels": (shop.jobs, shop.machine_names) if shop.jobs else (),
        "_best_known": _best_known(path),
    }


def _file(path: Path, task: Any) -> File:
    return File(path.name, path.read_bytes(), Choices.of(task))


def _best_known(path: Path) -> float | None:
    stated = re.findall(r"(?im)^cost:?\s+(\S+)", _text(path.with_suffix(".sol")))
    stated += [
        row.get("best_known") or ""
        for table in sorted(path.parent.glob("best-known*.csv"))  # One from each of the folders.
        for row in csv.DictReader(_text(table).splitlines())
        if row.get("name") == path.stem
    ]
    return next((float(each) for each in stated if re.fullmatch(r"\d+(\.\d+)?", each)), None)


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if path.is_file() else ""
