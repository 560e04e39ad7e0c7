"""What the routing tasks share: places as heuristics see them, and references for their tours."""

import functools
import json
import math
from dataclasses import replace
from importlib import resources
from typing import Any, Literal

import numpy as np
from pydantic import Field

from heuristry.tasks.answers import Floats, permutation
from heuristry.tasks.builtin.benchmark import Benchmark, labelled
from heuristry.tasks.digests import digest
from heuristry.tasks.files.routing import read_tsp
from heuristry.tasks.files.text import File
from heuristry.tasks.instance_types import Cities

_PLANAR = "euclidean", "EUC_2D", "CEIL_2D"
_NEAREST = 1e-6  # Between distinct nodes, so that 1/d is finite for duplicate points.


def unit(cities: Cities) -> float:
    """The length that heuristics see as 1, so that a file's places fill the unit square."""
    if not cities.name:
        return 1.0
    if cities.matrix is None and cities.coordinates is not None and cities.metric in _PLANAR:
        return float(np.ptp(cities.coordinates, axis=0).max()) or 1.0
    return float(cities.lengths().max()) / math.sqrt(2) or 1.0


def distances(cities: Cities, diagonal: float) -> Floats:
    matrix = np.maximum(cities.lengths() / unit(cities), _NEAREST)
    np.fill_diagonal(matrix, diagonal)
    return matrix


def coordinates(cities: Cities) -> Floats | None:
    if not cities.name or cities.coordinates is None:
        return cities.coordinates
    shifted = cities.coordinates - cities.coordinates.min(axis=0)
    scaled: Floats = shifted / (shifted.max() or 1.0)
    return scaled


def tabled(*arrays: object) -> float | None:
    """The length of the best solution known for the drawn instance with this data."""
    return _table().get(table_key(*arrays))


def table_key(*arrays: object) -> str:
    return digest(arrays)[:10]


@functools.cache
def _table() -> dict[str, float]:
    return dict(json.loads((resources.files(__package__) / "references.json").read_bytes()))


class Routing(Benchmark):
    rounding: Literal["file", "none"] = Field("file", description="Round as a file's metric says.")

    def measured(self, cities: Cities) -> Cities:
        is_unrounded = self.rounding == "none" and cities.metric in _PLANAR
        return replace(cities, metric="euclidean") if is_unrounded else cities


class TspTask(Routing):
    """The travelling salesman problem, however it is solved."""

    objective = "mean tour length"

    def draw(self, random: np.random.RandomState, size: int) -> Cities:
        return Cities(random.rand(size, 2))

    def read_file(self, file: File) -> list[Cities]:
        return [self.measured(cities) for cities in read_tsp(file)]

    def score(self, instance: Cities, solution: Any) -> float:
        tour = permutation(solution, len(instance), "tour")
        return instance.length(np.append(tour, tour[0]))

    def reference(self, instance: Cities) -> tuple[float, str] | None:
        length = None if instance.name else tabled(instance.coordinates)
        return (length, "the tours that LKH found") if length else None

    def present(self, instance: Cities, solution: Any) -> Any:
        return {"tour": labelled(solution, instance.labels)}
