"""Instances of the built-in problems, whether drawn or read from a file.

`labels` are the file's own names for the nodes or items. `best_known` is what the file states.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from heuristry.tasks.answers import Floats, Ints

LARGEST_FILE = 64 << 20
EARTH_KM = 6371.0088


def _euclidean(a: Floats, b: Floats) -> Floats:
    lengths: Floats = np.sqrt(sum((a[..., k] - b[..., k]) ** 2 for k in range(a.shape[-1])))
    return lengths


def _att(a: Floats, b: Floats) -> Floats:
    lengths: Floats = np.ceil(np.sqrt(((a - b) ** 2).sum(axis=-1) / 10))
    return lengths


def _geo(a: Floats, b: Floats) -> Floats:
    """TSPLIB's own formula, with its pi, for coordinates in degrees and minutes."""
    a, b = (3.141592 * (np.trunc(p) + 5 * (p - np.trunc(p)) / 3) / 180 for p in (a, b))
    east, north = np.cos(a[..., 1] - b[..., 1]), np.cos(a[..., 0] - b[..., 0])
    cosine = ((1 + east) * north - (1 - east) * np.cos(a[..., 0] + b[..., 0])) / 2
    lengths: Floats = np.floor(6378.388 * np.arccos(np.clip(cosine, -1, 1)) + 1)
    return lengths


def _geom(a: Floats, b: Floats) -> Floats:
    """Concorde's: whole metres on the great circle, for coordinates in decimal degrees."""
    lengths: Floats = np.floor(_haversine(a, b) / EARTH_KM * 6378388 + 1)
    return lengths


def _haversine(a: Floats, b: Floats) -> Floats:
    """Kilometres between (latitude, longitude) pairs in decimal degrees."""
    a, b = np.radians(a), np.radians(b)
    half = np.sin((a - b) / 2) ** 2
    chord = half[..., 0] + np.cos(a[..., 0]) * np.cos(b[..., 0]) * half[..., 1]
    lengths: Floats = 2 * EARTH_KM * np.arcsin(np.sqrt(np.clip(chord, 0, 1)))
    return lengths


METRICS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "euclidean": _euclidean,
    "EUC_2D": lambda a, b: np.floor(_euclidean(a, b) + 0.5),
    "CEIL_2D": lambda a, b: np.ceil(_euclidean(a, b)),
    "MAN_2D": lambda a, b: np.floor(np.abs(a - b).sum(axis=-1) + 0.5),
    "MAX_2D": lambda a, b: np.floor(np.abs(a - b).max(axis=-1) + 0.5),
    "GEOM": _geom,
    "ATT": _att,
    "GEO": _geo,
    "haversine": _haversine,
}


@dataclass(frozen=True)
class Cities:
    """Places, with `coordinates` under one of METRICS, or else a symmetric `matrix`."""

    coordinates: Floats | None
    metric: str = "euclidean"
    matrix: Floats | None = None
    name: str = ""
    labels: tuple[str, ...] = field(default=(), repr=False)

    def __len__(self) -> int:
        places = self.coordinates if self.matrix is None else self.matrix
        assert places is not None
        return len(places)

    @property
    def is_on_globe(self) -> bool:
        """Whether the coordinates are latitudes and longitudes."""
        return self.coordinates is not None and self.metric in ("GEO", "GEOM", "haversine")

    def places(self) -> Floats:
        """The coordinates, or else points in the plane that fit the matrix as well as any do."""
        if self.coordinates is not None:
            return self.coordinates
        assert self.matrix is not None
        squares = self.matrix**2
        centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
        values, vectors = np.linalg.eigh(-centred / 2)
        places: Floats = np.round(vectors[:, -2:] * np.sqrt(np.abs(values[-2:])), 3)
        return places

    def between(self, a: Ints, b: Ints) -> Floats:
        if self.matrix is not None:
            lengths = self.matrix[a, b]
        else:
            assert self.coordinates is not None
            lengths = METRICS[self.metric](self.coordinates[a], self.coordinates[b])
        return np.where(a == b, 0.0, lengths)

    def lengths(self) -> Floats:
        """All distances, in the instance's own metric."""
        nodes = np.arange(len(self))
        return self.between(nodes[:, None], nodes[None, :])

    def length(self, walk: Ints) -> float:
        return float(self.between(walk[:-1], walk[1:]).sum())


@dataclass(frozen=True)
class Deliveries:
    """Node 0 is the depot."""

    cities: Cities
    demands: Floats
    capacity: float | None
    name: str = ""


@dataclass(frozen=True)
class Prizes:
    """An orienteering instance. Node 0 is the depot, and `limit` bounds the closed walk."""

    cities: Cities
    prizes: Floats | None
    limit: float | None
    name: str = ""


@dataclass(frozen=True)
class Knapsack:
    """`weights` has a row an item and a column a dimension."""

    values: Floats
    weights: Floats
    capacities: Floats | None
    name: str = ""
    labels: tuple[str, ...] = field(default=(), repr=False)
    best_known: float | None = None


@dataclass(frozen=True)
class Packing:
    """Sizes and capacity are whole multiples of `unit`, in the file's measure."""

    sizes: Ints
    capacity: int | None
    unit: float = 1.0
    name: str = ""
    labels: tuple[str, ...] = field(default=(), repr=False)
    best_known: float | None = None


@dataclass(frozen=True)
class FlowShop:
    """`times` has a row a job and a column a machine."""

    times: Floats
    name: str = ""
    labels: tuple[str, ...] = field(default=(), repr=False)
    best_known: float | None = None


def through_depot(routes: Sequence[Ints]) -> Ints:
    """The routes as one closed walk, which returns to node 0 after each."""
    return np.concatenate([[0], *(np.append(route, 0) for route in routes)])
