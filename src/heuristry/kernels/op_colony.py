"""Ant System for the orienteering problem. Node 0 is the depot."""

import numpy as np

from .arrays import Floats, Indices, Integers
from .chance import seeded
from .colony import (
    LEAST_PHEROMONE,
    matrix_fault,
    prize_fault,
    settings_fault,
    share,
    sum_in_order,
    weigh_and_evaporate,
)
from .roulette import new_options, new_wheels, spin


# pythran export search(float[:,:] order(C), float[:], float, float[:,:] order(C),
#                       int, int, float, int)
def search(
    distances: Floats,
    prizes: Floats,
    limit: float,
    desirability: Floats,
    ants: int,
    iterations: int,
    decay: float,
    seed: int,
) -> Integers:
    """The most valuable walk that any ant finds, from the depot and without the return to it."""
    n = len(distances)
    for fault in (
        matrix_fault(distances, desirability),
        prize_fault(prizes, n),
        settings_fault(ants, iterations, decay),
    ):
        if fault:
            raise ValueError(fault)
    if not limit >= 0.0:
        raise ValueError("the limit must not be negative")

    generator = seeded(seed)
    pheromone = np.ones((n, n))
    weights = np.empty((n, n))
    homeward = np.empty(n)
    for node in range(n):
        homeward[node] = distances[node, 0]
    walks = np.zeros((ants, n), np.uint32)
    steps = np.empty(ants, np.int64)
    best = np.empty(n, np.int64)
    best_steps, richest, all_prizes = 0, -1.0, sum_in_order(prizes)
    for _ in range(iterations):
        weigh_and_evaporate(weights, pheromone, desirability, decay, LEAST_PHEROMONE)
        build_walks(walks, steps, weights, distances, homeward, limit, generator)
        for ant in range(ants):
            value = 0.0
            for step in range(steps[ant] + 1):
                value += prizes[walks[ant, step]]
            deposit(pheromone, walks[ant], steps[ant], share(value, all_prizes))
            if value > richest:
                best[:] = walks[ant]
                best_steps, richest = steps[ant], value
    return best[: best_steps + 1].copy()


def build_walks(
    walks: Indices,
    steps: Integers,
    weights: Floats,
    distances: Floats,
    homeward: Floats,
    limit: float,
    generator: Integers,
) -> None:
    """Extend each row of `walks` until no node is in reach, and fill `steps` with its size.

    Reach is checked after the draw: an ant that drew too far a node sets all such aside and draws
    again. They return after its next step, as distances need not obey the triangle inequality.
    """
    ants, n = walks.shape
    wheels = new_wheels(ants, n)
    options = new_options(ants, n)
    for ant in range(ants):
        options[ant, 0] = n - 1
    counts = np.full(ants, n - 1, np.uint32)
    left = np.full(ants, n - 1, np.int64)
    here = np.zeros(ants, np.uint32)
    picks = np.empty(ants, np.uint32)
    travelled = np.zeros(ants)
    steps[:] = 0
    walking = ants
    while walking > 0:
        spin(picks, weights, here, options, counts, wheels, generator)
        for ant in range(ants):
            if left[ant] == 0:
                continue
            node = options[ant, picks[ant]]
            arrival = travelled[ant] + distances[here[ant], node]
            if arrival + homeward[node] <= limit:
                travelled[ant] = arrival
                steps[ant] += 1
                walks[ant, steps[ant]] = here[ant] = node
                left[ant] -= 1
                options[ant, picks[ant]] = options[ant, left[ant]]
                count = int(left[ant])
            else:
                outward = distances[here[ant]]
                count = sift(options[ant], left[ant], outward, homeward, travelled[ant], limit)
            if count == 0:
                left[ant] = 0
                walking -= 1
            # A finished ant spins idly until the others are done.
            counts[ant] = max(count, 1)


def sift(
    options: Indices, count: int, outward: Floats, homeward: Floats, travelled: float, limit: float
) -> int:
    """Move the nodes in reach to the front, and return their number."""
    end = 0
    for k in range(count):
        node = options[k]
        options[k] = options[end]
        options[end] = node
        end += int(travelled + outward[node] + homeward[node] <= limit)
    return end


def deposit(pheromone: Floats, walk: Indices, steps: int, amount: float) -> None:
    for step in range(steps):
        pheromone[walk[step], walk[step + 1]] += amount
