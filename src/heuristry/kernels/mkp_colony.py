"""Ant System for the multidimensional knapsack problem. Pheromone lies on items, not on arcs."""

import numpy as np

from .arrays import Floats, Indices, Integers
from .chance import seeded
from .colony import (
    LEAST_PHEROMONE,
    prize_fault,
    settings_fault,
    share,
    sum_in_order,
    weigh_and_evaporate,
)
from .roulette import new_options, new_wheels, spin


# pythran export search(float[:], float[:,:] order(C), float[:], float[:], int, int, float, int)
def search(
    prizes: Floats,
    weights: Floats,
    capacities: Floats,
    desirability: Floats,
    ants: int,
    iterations: int,
    decay: float,
    seed: int,
) -> Integers:
    """The most valuable load that any ant finds: its items, in the order of their packing."""
    n = len(weights)
    for fault in (
        knapsack_fault(weights, capacities, desirability),
        prize_fault(prizes, n),
        settings_fault(ants, iterations, decay),
    ):
        if fault:
            raise ValueError(fault)

    generator = seeded(seed)
    # Matrices of one row, from which every ant draws.
    pheromone, odds, appeal = np.ones((1, n)), np.empty((1, n)), np.empty((1, n))
    for item in range(n):
        appeal[0, item] = desirability[item]
    packed = np.zeros((ants, n), np.uint32)
    sizes = np.empty(ants, np.int64)
    best = np.empty(n, np.int64)
    best_size, richest, all_prizes = 0, -1.0, sum_in_order(prizes)
    for _ in range(iterations):
        weigh_and_evaporate(odds, pheromone, appeal, decay, LEAST_PHEROMONE)
        pack(packed, sizes, odds, weights, capacities, generator)
        for ant in range(ants):
            value = 0.0
            for k in range(sizes[ant]):
                value += prizes[packed[ant, k]]
            amount = share(value, all_prizes)
            for k in range(sizes[ant]):
                pheromone[0, packed[ant, k]] += amount
            if value > richest:
                best[:] = packed[ant]
                best_size, richest = sizes[ant], value
    return best[:best_size].copy()


def knapsack_fault(weights: Floats, capacities: Floats, desirability: Floats) -> str:
    n, m = weights.shape
    if n < 1 or m < 1 or len(capacities) != m:
        return "weights must have a row for each item and a column for each capacity"
    if len(desirability) != n:
        return "desirability must have the shape of prizes"
    if not (np.all(weights >= 0.0) and np.all(capacities >= 0.0)):
        return "weights and capacities must not be negative"
    if not np.all(np.isfinite(desirability) & (desirability > 0.0)):
        return "desirability must be finite and positive"
    return ""


def pack(
    packed: Indices,
    sizes: Integers,
    odds: Floats,
    weights: Floats,
    capacities: Floats,
    generator: Integers,
) -> None:
    """Fill each row of `packed` with items until no other fits, and `sizes` with their number.

    Loads are checked after the draw: an ant that drew too heavy an item drops all such and draws
    again, which leaves the odds of the rest as they were.
    """
    ants, n = packed.shape
    wheels = new_wheels(ants, n)
    options = new_options(ants, n)
    left = np.full(ants, n, np.int64)
    counts = np.full(ants, n, np.uint32)
    row = np.zeros(ants, np.uint32)
    picks = np.empty(ants, np.uint32)
    loads = np.zeros((ants, len(capacities)))
    sizes[:] = 0
    packing = ants
    while packing > 0:
        spin(picks, odds, row, options, counts, wheels, generator)
        for ant in range(ants):
            if left[ant] == 0:
                continue
            item = options[ant, picks[ant]]
            if fits(weights[item], loads[ant], capacities):
                for k in range(len(capacities)):
                    loads[ant, k] += weights[item, k]
                packed[ant, sizes[ant]] = item
                sizes[ant] += 1
                left[ant] -= 1
                options[ant, picks[ant]] = options[ant, left[ant]]
            else:
                left[ant] = sift(options[ant], left[ant], weights, loads[ant], capacities)
            # A finished ant spins idly until the others are done.
            counts[ant] = max(left[ant], 1)
            packing -= int(left[ant] == 0)


def fits(weight: Floats, load: Floats, capacities: Floats) -> bool:
    excesses = 0
    for k in range(len(capacities)):
        excesses += int(load[k] + weight[k] > capacities[k])
    return excesses == 0


def sift(options: Indices, count: int, weights: Floats, load: Floats, capacities: Floats) -> int:
    """Keep the items that fit, and return their number."""
    end = 0
    for k in range(count):
        item = options[k]
        options[end] = item
        end += int(fits(weights[item], load, capacities))
    return end
