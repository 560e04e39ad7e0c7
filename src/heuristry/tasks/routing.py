"""Points to be visited, and the length of a way through them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from heuristry.tasks.answers import Floats, Ints, permutation


@dataclass(frozen=True)
class Cities:
    coordinates: Floats

    def __len__(self) -> int:
        return len(self.coordinates)

    def distances(self, diagonal: float = 0.0) -> Floats:
        x, y = self.coordinates.T
        matrix: Floats = np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2)
        np.fill_diagonal(matrix, diagonal)
        return matrix

    def length(self, walk: Ints) -> float:
        steps = np.diff(self.coordinates[walk], axis=0)
        return float(np.sqrt((steps**2).sum(axis=1)).sum())

    def tour_length(self, answer: Any) -> float:
        tour = permutation(answer, len(self), "tour")
        return self.length(np.append(tour, tour[0]))
