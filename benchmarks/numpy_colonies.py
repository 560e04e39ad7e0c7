"""The ant colonies in NumPy, moving all ants at once: what the kernels are measured against.

Each takes the arguments of its kernel and returns the best objective that it found.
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


def mkp(
    prizes: Floats,
    weights: Floats,
    capacities: Floats,
    desirability: Floats,
    ants: int,
    iterations: int,
    decay: float,
    seed: int,
) -> float:
    n = len(prizes)
    generator = np.random.default_rng(seed)
    # Column 0 is a weightless item that `spin` picks for an ant with no option.
    prizes, desirability = np.append(0.0, prizes), np.append(0.0, desirability)
    weights = np.vstack([np.zeros_like(capacities), weights])
    by_dimension = weights.T[:, None, :].copy()
    pheromone = np.ones(n + 1)
    colony = np.arange(ants)
    richest = 0.0
    for _ in range(iterations):
        odds = np.tile(pheromone * desirability, (ants, 1))
        draws = generator.random((n, ants, 1))
        room = np.tile(capacities, (ants, 1))
        limits = room.T[:, :, None]
        picks = []
        for step in range(n):
            items = spin(odds * (by_dimension <= limits).all(axis=0), draws[step])
            picks.append(items)
            if not np.count_nonzero(items):
                break
            odds[colony, items] = 0.0
            room -= weights.take(items, axis=0)

        packed = np.array(picks)
        values = prizes.take(packed).sum(axis=0)
        richest = max(richest, values.max())
        pheromone *= decay
        np.add.at(pheromone, packed.ravel(), np.tile(values / prizes.sum(), len(packed)))
    return richest


def op(
    distances: Floats,
    prizes: Floats,
    limit: float,
    desirability: Floats,
    ants: int,
    iterations: int,
    decay: float,
    seed: int,
) -> float:
    n = len(distances)
    generator = np.random.default_rng(seed)
    pheromone = np.ones((n, n))
    colony = np.arange(ants)
    round_trips = distances + distances[:, 0]
    gains = np.append(0.0, prizes[1:])
    # An ant with no option goes to column 0, which leaves it no room for another step.
    legs = distances.copy()
    legs[:, 0] = np.inf
    richest = 0.0
    for _ in range(iterations):
        weights = pheromone * desirability
        weights[:, 0] = 0.0
        draws = generator.random((n, ants, 1))
        unvisited = np.ones((ants, n), bool)
        room = np.full(ants, limit)
        here = np.zeros(ants, np.int64)
        visits = [here]
        for step in range(n):
            options = weights.take(here, axis=0)
            options *= unvisited & (round_trips.take(here, axis=0) <= room[:, None])
            here = spin(options, draws[step])
            if not np.count_nonzero(here):
                break
            room -= legs[visits[-1], here]
            visits.append(here)
            unvisited[colony, here] = False

        walks = np.array(visits)
        values = prizes[0] + gains.take(walks).sum(axis=0)
        richest = max(richest, values.max())
        arcs = walks[:-1] * n + walks[1:]
        pheromone *= decay
        np.add.at(pheromone.ravel(), arcs.ravel(), np.tile(values / prizes.sum(), len(arcs)))
    return richest


def bpp(
    sizes: Floats,
    capacity: float,
    desirability: Floats,
    ants: int,
    iterations: int,
    decay: float,
    seed: int,
) -> float:
    n = len(sizes)
    generator = np.random.default_rng(seed)
    pheromone = np.ones((n, n))
    colony = np.arange(ants)
    bins = np.empty((ants, n), np.int64)
    fewest = n
    for _ in range(iterations):
        # A sum of these rows is in proportion to 1e-5 plus the mean of the products.
        weights = pheromone * desirability + 1e-5
        draws = generator.random((n, ants, 1))
        # A packed item's size becomes infinite, so one comparison finds the options.
        waiting = np.tile(sizes, (ants, 1))
        affinity = np.zeros((ants, n))
        room = np.full(ants, -1.0)
        current = np.full(ants, -1)
        for step in range(n):
            opening = waiting.min(axis=1) > room
            current += opening
            room[opening] = capacity
            affinity[opening] = 1.0
            items = spin(affinity * (waiting <= room[:, None]), draws[step])
            affinity[opening] = 0.0
            affinity += weights.take(items, axis=0)
            room -= sizes.take(items)
            waiting[colony, items] = np.inf
            bins[colony, items] = current

        fewest = min(fewest, current.min() + 1)
        pheromone *= decay
        for packing in bins:
            fitness = np.mean((np.bincount(packing, sizes) / capacity) ** 2)
            pheromone.ravel()[np.flatnonzero(packing[:, None] == packing)] += fitness / ants
    return fewest
