"""Ant System for offline bin packing. Pheromone lies on pairs of items that share a bin.

Inside the kernel, items are numbered by size, so those that fit a bin are the first so many.
"""

import numpy as np

from .arrays import Floats, Indices, Integers
from .chance import below, seeded
from .colony import LEAST_PHEROMONE, settings_fault
from .ranking import ascending
from .roulette import draw

# An item's weight is this plus its mean affinity with those in the bin. Adding it to every
# affinity, and summing, gives the same odds.
BASE_WEIGHT = 1e-5


# pythran export search(float[:], float, float[:,:] order(C), int, int, float, int)
def search(
    sizes: Floats,
    capacity: float,
    desirability: Floats,
    ants: int,
    iterations: int,
    decay: float,
    seed: int,
) -> Integers:
    """Each item's bin, in the packing with the fewest bins that any ant finds."""
    for fault in item_fault(sizes, capacity, desirability), settings_fault(ants, iterations, decay):
        if fault:
            raise ValueError(fault)

    n = len(sizes)
    order = ascending(sizes)
    ranked, appeal = np.empty(n), np.empty((n, n))
    for i in range(n):
        ranked[i] = sizes[order[i]]
        for j in range(n):
            appeal[i, j] = desirability[order[i], order[j]]

    generator = seeded(seed)
    pheromone = np.ones((n, n))
    weights = np.empty((n, n))
    items, starts = np.empty(n, np.uint32), np.zeros(n + 1, np.uint32)
    best = np.empty(n, np.int64)
    fewest = n + 1
    for _ in range(iterations):
        for i in range(n):
            for j in range(n):
                trail = max(pheromone[i, j], LEAST_PHEROMONE)
                weights[i, j] = trail * appeal[i, j] + BASE_WEIGHT
                pheromone[i, j] = trail * decay
        for _ant in range(ants):
            bins, fitness = pack(items, starts, weights, ranked, capacity, generator)
            deposit(pheromone, items, starts, bins, fitness / ants)
            if bins < fewest:
                fewest = bins
                for number in range(bins):
                    for k in range(int(starts[number]), int(starts[number + 1])):
                        best[order[items[k]]] = number
    return best


def item_fault(sizes: Floats, capacity: float, desirability: Floats) -> str:
    n = len(sizes)
    if n < 1 or desirability.shape[0] != n or desirability.shape[1] != n:
        return "desirability must have the shape (n, n), for one item or more"
    if not 0.0 < capacity < np.inf:
        return "the capacity must be finite and positive"
    if not np.all((sizes >= 0.0) & (sizes <= capacity)):
        return "every size must lie between 0 and the capacity"
    if not np.all((desirability > 0.0) & (desirability <= 1.0)):
        return "desirability must be positive and at most 1"
    return ""


def pack(
    items: Indices,
    starts: Indices,
    weights: Floats,
    sizes: Floats,
    capacity: float,
    generator: Integers,
) -> tuple[int, float]:
    """One ant's number of bins and their mean squared fullness.

    Bin b gets `items[starts[b] : starts[b + 1]]`.
    """
    n = len(sizes)
    waiting = np.zeros(n + 3, np.uint32)  # padded for `draw`
    for k in range(n):
        waiting[k] = k
    affinity, wheel = np.zeros(n), np.empty(n // 4 + 1)
    bins, fullness, left = 0, 0.0, n
    while left > 0:
        first = take(waiting, below(generator, left), left)
        items[n - left] = first
        left -= 1
        load = sizes[first]
        fitting = count_fitting(waiting, left, sizes, load, capacity)
        # Most draws are for a second item, and need no sum of rows.
        alone = True
        while fitting > 0:
            if alone:
                place = draw(weights[first], waiting, fitting, wheel, generator)
            else:
                place = draw(affinity, waiting, fitting, wheel, generator)
            item = take(waiting, place, left)
            items[n - left] = item
            left -= 1
            load += sizes[item]
            fitting = count_fitting(waiting, fitting - 1, sizes, load, capacity)
            for k in range(fitting):
                other = waiting[k]
                earlier = weights[first, other] if alone else affinity[other]
                affinity[other] = earlier + weights[item, other]
            alone = False
        bins += 1
        starts[bins] = n - left
        fullness += (load / capacity) * (load / capacity)
    return bins, fullness / bins


def take(waiting: Indices, place: int, left: int) -> int:
    """Remove an item, keeping the others in order."""
    item = int(waiting[place])
    # Bounds that are plainly not negative let this compile to one block move.
    for k in range(abs(place), left - 1):
        waiting[k] = waiting[k + 1]
    return item


def count_fitting(waiting: Indices, count: int, sizes: Floats, load: float, capacity: float) -> int:
    """How many of the first `count` waiting items fit, by bisection."""
    if count == 0 or load + sizes[waiting[0]] > capacity:
        return 0
    last = 0
    while count > 1:
        half = count >> 1
        last += half * int(load + sizes[waiting[last + half]] <= capacity)
        count -= half
    return last + 1


def deposit(pheromone: Floats, items: Indices, starts: Indices, bins: int, amount: float) -> None:
    for number in range(bins):
        start, end = int(starts[number]), int(starts[number + 1])
        for i in range(start, end):
            for j in range(start, end):
                pheromone[items[i], items[j]] += amount
