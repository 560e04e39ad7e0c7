"""The ant colonies in NumPy, moving all ants at once: what the kernels are measured against.

Each takes the arguments of its kernel and returns the least cost that it found.
"""

import numpy as np

from heuristry.kernels.arrays import Floats, Integers


def spin(weights: Floats, draws: Floats) -> Integers:
    """Pick a column of each row, in proportion to its weight. Overwrites `weights`."""
    cumulative = weights.cumsum(axis=1, out=weights)
    picks: Integers = (cumulative > draws * cumulative[:, -1:]).argmax(axis=1)
    return picks


def tsp(
    distances: Floats, desirability: Floats, ants: int, iterations: int, decay: float, seed: int
) -> float:
    n = len(distances)
    generator = np.random.default_rng(seed)
    pheromone = np.ones((n, n))
    colony = np.arange(ants)
    tours = np.empty((n, ants), np.int64)
    shortest = np.inf
    for _ in range(iterations):
        weights = pheromone * desirability
        draws = generator.random((n, ants, 1))
        unvisited = np.ones((ants, n))
        here = tours[0] = generator.integers(n, size=ants)
        for step in range(1, n):
            unvisited[colony, here] = 0.0
            options = weights.take(here, axis=0)
            options *= unvisited
            here = tours[step] = spin(options, draws[step])

        following = np.roll(tours, -1, axis=0)
        lengths = distances[tours, following].sum(axis=0)
        shortest = min(shortest, lengths.min())
        rewards = np.tile(1 / lengths, n)
        pheromone *= decay
        np.add.at(pheromone.ravel(), (tours * n + following).ravel(), rewards)
        np.add.at(pheromone.ravel(), (following * n + tours).ravel(), rewards)
    return shortest


def cvrp(
    distances: Floats,
    desirability: Floats,
    demands: Floats,
    capacity: float,
    ants: int,
    iterations: int,
    decay: float,
    padding: float,
    seed: int,
) -> float:
    n = len(distances)
    generator = np.random.default_rng(seed)
    pheromone = np.ones((n, n))
    colony = np.arange(ants)
    costs = distances.copy()
    costs[0, 0] = padding
    cheapest = np.inf
    for _ in range(iterations):
        weights = pheromone * desirability
        # An ant at the depot with no option stays there, as `spin` then picks column 0.
        weights[0, 0] = 0.0
        draws = generator.random((2 * n, ants, 1))
        # A served customer's demand becomes infinite, so one comparison finds the options.
        waiting = np.tile(demands, (ants, 1))
        room = np.full(ants, capacity)
        here = np.zeros(ants, np.int64)
        visits = [here]
        for step in range(2 * n):
            options = weights.take(here, axis=0)
            options *= waiting <= room[:, None]
            here = spin(options, draws[step])
            if step >= n and not (here.any() or visits[-1].any()):
                break
            visits.append(here)
            room = np.where(here, room - demands[here], capacity)
            waiting[colony, here] = np.inf
            waiting[:, 0] = 0.0

        walks = np.array(visits)
        arcs = walks[:-1] * n + walks[1:]
        totals = costs.take(arcs).sum(axis=0)
        cheapest = min(cheapest, totals.min())
        pheromone *= decay
        np.add.at(pheromone.ravel(), arcs.ravel(), np.tile(1 / totals, len(arcs)))
        np.maximum(pheromone, 1e-10, out=pheromone)
    return cheapest
