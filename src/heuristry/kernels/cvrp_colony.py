"""Ant System for the capacitated vehicle routing problem. Node 0 is the depot."""

import numpy as np

from .arrays import Floats, Indices, Integers
from .chance import seeded
from .colony import length, matrix_fault, reward, settings_fault, weigh_and_evaporate
from .roulette import new_options, new_wheels, spin

PHEROMONE_FLOOR = 1e-10


# pythran export search(float[:,:] order(C), float[:,:] order(C), float[:], float,
#                       int, int, float, float, int)
def search(
    distances: Floats,
    desirability: Floats,
    demands: Floats,
    capacity: float,
    ants: int,
    iterations: int,
    decay: float,
    padding: float,
    seed: int,
) -> tuple[Integers, float]:
    """The cheapest walk that any ant finds, and the charge that its cost adds to its length.

    The walk starts at the depot and returns to it after each route. It is charged `padding` for
    each route that it has fewer than the ant with the most routes in the same iteration.
    """
    n = len(distances)
    for fault in (
        matrix_fault(distances, desirability),
        demand_fault(demands, capacity, n),
        settings_fault(ants, iterations, decay),
    ):
        if fault:
            raise ValueError(fault)

    generator = seeded(seed)
    pheromone = np.ones((n, n))
    weights = np.empty((n, n))
    walks = np.zeros((ants, 2 * n - 1), np.uint32)
    steps = np.empty(ants, np.int64)
    best = np.empty(2 * n - 1, np.int64)
    best_steps, best_charge, cheapest = 0, 0.0, np.inf
    for _ in range(iterations):
        weigh_and_evaporate(weights, pheromone, desirability, decay, PHEROMONE_FLOOR)
        # An ant at the depot must leave it.
        weights[0, 0] = 0.0
        build_walks(walks, steps, weights, demands, capacity, generator)
        most_steps = steps.max()
        for ant in range(ants):
            charge = padding * (most_steps - steps[ant])
            cost = length(distances, walks[ant], steps[ant]) + charge
            deposit(pheromone, walks[ant], steps[ant], reward(cost))
            if cost < cheapest or best_steps == 0:
                best[:] = walks[ant]
                best_steps, best_charge, cheapest = steps[ant], charge, cost
    return best[: best_steps + 1].copy(), best_charge


def demand_fault(demands: Floats, capacity: float, n: int) -> str:
    if len(demands) != n:
        return "demands must have an entry for each node, the depot first"
    if not np.all((demands >= 0.0) & (demands <= capacity)):
        return "every demand must lie between 0 and the capacity"
    return ""


def build_walks(
    walks: Indices,
    steps: Integers,
    weights: Floats,
    demands: Floats,
    capacity: float,
    generator: Integers,
) -> None:
    """Fill each row of `walks` with a walk that serves everyone, and `steps` with its size.

    An ant's options are the depot, then the customers that may fit (up to `counts`), then those
    known not to (up to `left`). Loads are checked after the draw: an ant that drew too heavy a
    customer sets all such aside and draws again, which leaves the odds of the rest as they were.
    """
    ants, n = len(walks), len(weights)
    wheels = new_wheels(ants, n)
    options = new_options(ants, n)
    counts = np.full(ants, n, np.uint32)
    left = np.full(ants, n, np.uint32)
    here = np.zeros(ants, np.uint32)
    picks = np.empty(ants, np.uint32)
    loads = np.zeros(ants)
    steps[:] = 0
    walking = ants
    while walking > 0:
        spin(picks, weights, here, options, counts, wheels, generator)
        for ant in range(ants):
            node = options[ant, picks[ant]]
            if node == 0:
                if here[ant] == 0:  # finished, and waiting for the others
                    continue
                loads[ant] = 0.0
                counts[ant] = left[ant]
                walking -= int(left[ant] == 1)
            elif loads[ant] + demands[node] <= capacity:
                loads[ant] += demands[node]
                counts[ant] -= 1
                left[ant] -= 1
                options[ant, picks[ant]] = options[ant, counts[ant]]
                options[ant, counts[ant]] = options[ant, left[ant]]
            else:
                counts[ant] = sift(options[ant], int(counts[ant]), demands, loads[ant], capacity)
                continue
            steps[ant] += 1
            walks[ant, steps[ant]] = here[ant] = node


def sift(options: Indices, count: int, demands: Floats, load: float, capacity: float) -> int:
    """Move the customers that fit to the front, behind the depot, and return where they end."""
    end = 1
    for k in range(1, count):
        node = options[k]
        options[k] = options[end]
        options[end] = node
        end += int(load + demands[node] <= capacity)
    return end


def deposit(pheromone: Floats, walk: Indices, steps: int, amount: float) -> None:
    for step in range(steps):
        pheromone[walk[step], walk[step + 1]] += amount
