"""Capacitated vehicle routing, solved by an ant colony."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from heuristry.errors import InputError, InvalidAnswerError
from heuristry.kernels import cvrp_colony
from heuristry.tasks.answers import integers, permutation
from heuristry.tasks.builtin import routing
from heuristry.tasks.builtin.benchmark import labelled
from heuristry.tasks.builtin.colony import Colony, ant_seed, desirability
from heuristry.tasks.builtin.settings import Depots
from heuristry.tasks.files.routing import read_cvrp
from heuristry.tasks.files.text import File, checked_capacity
from heuristry.tasks.instance_types import Cities, Deliveries, through_depot
from heuristry.tasks.task import Heuristic


class CvrpAco(Colony, routing.Routing, Depots):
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
    return 1 / distance_matrix
'''
    sets = {"train": (10, [50]), "val": (64, [20, 50, 100]), "test": (64, [20, 50, 100])}
    seeds = {"train": 1234, "val": 1234, "test": 1234}

    capacity: float | None = Field(None, gt=0, le=1e15, description="Replaces the instance's own.")
    published_padding: bool = Field(
        False, description="Charge for idle steps at the depot, as published evaluators do."
    )

    def draw(self, random: np.random.RandomState, size: int) -> Deliveries:
        cities = Cities(np.vstack([[0.5, 0.5], random.rand(size, 2)]))
        demands = np.append(0.0, random.randint(1, 10, size))
        return self._completed(Deliveries(cities, demands, 50), "A drawn instance")

    def read_file(self, file: File) -> list[Deliveries]:
        return [self._completed(instance, file.name) for instance in read_cvrp(file)]

    def adapter(self) -> Callable[[Heuristic], Heuristic]:
        def adapt(heuristic: Heuristic) -> Heuristic:
            """Some published heuristics take only distances, and demands as shares."""
            if len(inspect.signature(heuristic).parameters) == 2:
                return lambda distances, _, demands, load: heuristic(distances, demands / load)
            return lambda *given: "coordinates" if given[1] is None else heuristic(*given)

        return adapt

    def solve(self, instance: Deliveries, heuristic: Heuristic) -> Any:
        cities, demands, capacity = instance.cities, instance.demands, instance.capacity
        assert capacity is not None
        distances, places = routing.distances(cities, diagonal=1.0), routing.coordinates(cities)
        answer = heuristic(
            distances, places, demands, int(capacity) if capacity.is_integer() else capacity
        )
        if places is None and isinstance(answer, str):
            raise InputError(
                f"{instance.name} has distances but no coordinates, which the heuristic takes. "
                "Only one of the form heuristics(distance_matrix, demand_shares) can solve it."
            )
        problem = distances, desirability(answer, distances.shape), demands.copy(), capacity
        padding = float(self.published_padding)
        walk, charge = cvrp_colony.search(*problem, *self.colony(), padding, ant_seed())
        routes = [trip[1:] for trip in np.split(walk, np.flatnonzero(walk == 0)) if len(trip) > 1]
        return {"routes": routes, "padding": charge * routing.unit(cities)}

    def score(self, instance: Deliveries, solution: Any) -> float:
        routes = [integers(route, "route") for route in solution["routes"]]
        permutation(np.concatenate([[0], *routes]), len(instance.cities), "plan")
        if any(instance.demands[route].cumsum()[-1] > instance.capacity for route in routes):
            raise InvalidAnswerError("A route carries more than a vehicle can.")
        walk = through_depot(routes)
        return instance.cities.length(walk) + float(solution["padding"])

    def reference(self, instance: Deliveries) -> tuple[float, str] | None:
        length = routing.tabled(instance.cities.coordinates, instance.demands, instance.capacity)
        return (length, "the routes that PyVRP found") if length else None

    def present(self, instance: Deliveries, solution: Any) -> Any:
        return {"routes": [labelled(route, instance.cities.labels) for route in solution["routes"]]}

    def _completed(self, instance: Deliveries, source: str) -> Deliveries:
        wanted = self.capacity or instance.capacity
        capacity = checked_capacity(source, wanted, instance.demands.max())
        return replace(instance, cities=self.measured(instance.cities), capacity=capacity)
