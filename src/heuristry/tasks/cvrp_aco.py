"""Capacitated vehicle routing, solved by an ant colony."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field

from heuristry.kernels import cvrp_colony
from heuristry.sandbox.wire import InvalidAnswerError
from heuristry.tasks.answers import Floats, integers, permutation
from heuristry.tasks.colony import Colony, ant_seed, desirability
from heuristry.tasks.routing import Cities
from heuristry.tasks.task import Heuristic


@dataclass(frozen=True)
class Deliveries:
    """Node 0 is the depot."""

    cities: Cities
    demands: Floats
    capacity: int


class CvrpAco(Colony):
    """Vehicle routing: edge desirabilities for an ant colony."""

    name = "cvrp-aco"
    description = (
        "An ant colony solves the capacitated vehicle routing problem. From the depot, node 0, "
        "each ant moves to an unserved customer who fits its remaining load, or back to the depot "
        "to reload, with probability proportional to the edge's pheromone times its desirability. "
        "You design the desirability, which is computed once: the more sharply it favours the "
        "edges of short routes, the better the ants do."
    )
    objective = "mean total route length"
    baseline_name = "plain inverse distance"
    baseline = '''
import numpy as np


def heuristics(
    distance_matrix: np.ndarray, coordinates: np.ndarray, demands: np.ndarray, capacity: int
) -> np.ndarray:
    """distance_matrix has shape (n, n) and 1 on its diagonal; coordinates has shape (n, 2);
    demands has shape (n,), and the depot's is 0.

    Return an (n, n) array of finite, positive desirabilities, high for good edges.
    """
    return 1 / (distance_matrix + 1e-12)
'''
    sets = {"train": (10, [50]), "val": (64, [20, 50, 100]), "test": (64, [20, 50, 100])}
    seeds = {"train": 1234, "val": 1234, "test": 1234}

    capacity: int = Field(50, ge=9, le=10**9, description="What one vehicle carries.")
    published_padding: bool = Field(
        False, description="Charge for idle steps at the depot, as published evaluators do."
    )

    def draw(self, random: np.random.RandomState, size: int) -> Deliveries:
        cities = Cities(np.vstack([[0.5, 0.5], random.rand(size, 2)]))
        return Deliveries(cities, np.append(0.0, random.randint(1, 10, size)), self.capacity)

    def adapter(self) -> Callable[[Heuristic], Heuristic]:
        def adapt(heuristic: Heuristic) -> Heuristic:
            """Some published heuristics take only distances, and demands as shares."""
            if len(inspect.signature(heuristic).parameters) != 2:
                return heuristic
            return lambda distances, _, demands, capacity: heuristic(distances, demands / capacity)

        return adapt

    def solve(self, instance: Deliveries, heuristic: Heuristic) -> Any:
        distances = instance.cities.distances(diagonal=1.0)
        demands, capacity = instance.demands, instance.capacity
        answer = heuristic(distances, instance.cities.coordinates, demands, capacity)
        problem = distances, desirability(answer, distances.shape), demands, float(capacity)
        padding = float(self.published_padding)
        walk, charge = cvrp_colony.search(*problem, *self.colony(), padding, ant_seed())
        routes = np.split(walk, np.flatnonzero(walk == 0))
        return {
            "routes": [route[1:].tolist() for route in routes if len(route) > 1],
            "padding": charge,
        }

    def score(self, instance: Deliveries, solution: Any) -> float:
        routes = [integers(route, "route") for route in solution["routes"]]
        permutation(np.concatenate([[0], *routes]), len(instance.cities), "plan")
        if any(instance.demands[route].sum() > instance.capacity for route in routes):
            raise InvalidAnswerError("A route carries more than a vehicle can.")
        lengths = (instance.cities.length(np.pad(route, 1)) for route in routes)
        return sum(lengths) + float(solution["padding"])
