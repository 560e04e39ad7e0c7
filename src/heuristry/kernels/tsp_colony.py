"""Ant System for the travelling salesman problem."""

import numpy as np

from .arrays import Floats, Indices, Integers
from .chance import below, seeded
from .colony import (
    LEAST_PHEROMONE,
    length,
    matrix_fault,
    reward,
    settings_fault,
    weigh_and_evaporate,
)
from .roulette import new_options, new_wheels, spin


# pythran export search(float[:,:] order(C), float[:,:] order(C), int, int, float, int)
def search(
    distances: Floats, desirability: Floats, ants: int, iterations: int, decay: float, seed: int
) -> Integers:
    """The shortest tour that any ant finds, as a permutation of the nodes."""
    for fault in matrix_fault(distances, desirability), settings_fault(ants, iterations, decay):
        if fault:
            raise ValueError(fault)

    n = len(distances)
    generator = seeded(seed)
    pheromone = np.ones((n, n))
    weights = np.empty((n, n))
    tours = np.empty((ants, n + 1), np.uint32)
    best = np.arange(n)
    shortest = np.inf
    for _ in range(iterations):
        weigh_and_evaporate(weights, pheromone, desirability, decay, LEAST_PHEROMONE)
        build_tours(tours, weights, generator)
        for tour in tours:
            cost = length(distances, tour, n)
            deposit(pheromone, tour, reward(cost))
            if cost < shortest:
                shortest = cost
                best[:] = tour[:n]
    return best


def build_tours(tours: Indices, weights: Floats, generator: Integers) -> None:
    """Fill each row of `tours` with a tour from a random node back to that node."""
    ants, n = len(tours), len(weights)
    wheels = new_wheels(ants, n)
    unvisited = new_options(ants, n)
    counts = np.empty(ants, np.uint32)
    here = np.empty(ants, np.uint32)
    picks = np.empty(ants, np.uint32)
    for ant in range(ants):
        picks[ant] = below(generator, n)
    for step in range(n):
        if step > 0:
            spin(picks, weights, here, unvisited, counts, wheels, generator)
        left = n - step - 1
        for ant in range(ants):
            tours[ant, step] = here[ant] = unvisited[ant, picks[ant]]
            unvisited[ant, picks[ant]] = unvisited[ant, left]
            counts[ant] = left
    for ant in range(ants):
        tours[ant, n] = tours[ant, 0]


def deposit(pheromone: Floats, tour: Indices, amount: float) -> None:
    for step in range(len(tour) - 1):
        pheromone[tour[step], tour[step + 1]] += amount
        pheromone[tour[step + 1], tour[step]] += amount
