"""The published local searches, plainly compiled: what the kernels are measured against.

They need numba, as the published evaluators do. The package itself does not.
"""

import numpy as np
from numba import njit

from heuristry.kernels.arrays import Floats, Indices, Integers


@njit
def two_opt(costs: Floats, tour: Indices, first: int, end: int) -> float:
    """Apply the best reversal that starts in the range, and return its priced change."""
    n = len(tour) - 1
    best, best_i, best_j = np.float32(0), 0, 0
    for i in range(first, end):
        a, b = tour[i - 1], tour[i]
        for j in range(i + 1, n):
            c, d = tour[j], tour[j + 1]
            change = costs[a, c] + costs[b, d] - costs[a, b] - costs[c, d]
            if change < best:
                best, best_i, best_j = change, i, j
    if best >= -1e-6:
        return 0.0
    tour[best_i : best_j + 1] = tour[best_i : best_j + 1][::-1].copy()
    return best


@njit
def relocate(costs: Floats, tour: Indices, first: int, end: int) -> float:
    """Apply the best relocation from the range. As published, a move back lands a place early."""
    n = len(tour) - 1
    best, best_i, best_j = np.float32(0), 0, 0
    for i in range(first, end):
        a, b, c = tour[i - 1], tour[i], tour[i + 1]
        removal = costs[a, c] - costs[a, b] - costs[b, c]
        for j in range(n):
            if j != i and j != i - 1:
                d, e = tour[j], tour[j + 1]
                change = removal + costs[d, b] + costs[b, e] - costs[d, e]
                if change < best:
                    best, best_i, best_j = change, i, j
    if best < 0:
        move(tour, best_i, best_j)
        tour[n] = tour[0]
    return best


@njit
def move(order: Integers, origin: int, target: int) -> None:
    moved = order[origin]
    step = 1 if target > origin else -1
    for k in range(origin, target, step):
        order[k] = order[k + step]
    order[target] = moved


@njit
def descend(distances: Floats, tour: Indices) -> float:
    n = len(distances)
    for _ in range(1000):
        if two_opt(distances, tour, 1, n) + relocate(distances, tour, 1, n) > -1e-6:
            break
    length = 0.0
    for k in range(n):
        length += distances[tour[k], tour[k + 1]]
    return length


@njit
def tsp(distances: Floats, guide: Floats, moves: int, iterations: int, rebuild: bool) -> Indices:
    """Takes float32 matrices. Each penalty rebuilds all the costs, as published, or only one."""
    n = len(distances)
    tour = np.zeros(n + 1, np.uint32)
    barred = np.zeros(n, np.float32)
    for k in range(1, n):
        barred[tour[k - 1]] = np.inf
        tour[k] = np.argmin(distances[tour[k - 1]] + barred)
    shortest = descend(distances, tour)
    best = tour[:n].copy()
    step = np.float32(0.1 * shortest / n)
    penalties, costs = np.zeros_like(distances), distances.copy()
    for _ in range(iterations):
        made = 0
        while made < moves:
            edge, most = 0, np.float32(0)
            for k in range(n - 1):
                a, b = tour[k], tour[k + 1]
                utility = guide[a, b] / (np.float32(1) + penalties[a, b])
                if utility > most:
                    edge, most = k, utility
            a, b = tour[edge], tour[edge + 1]
            penalties[a, b] += 1
            if rebuild:
                for row in range(n):
                    for column in range(n):
                        costs[row, column] = distances[row, column] + step * penalties[row, column]
            else:
                costs[a, b] = distances[a, b] + step * penalties[a, b]
            for i in range(max(edge, 1), min(edge + 2, n - 1)):
                made += two_opt(costs, tour, i, i + 1) + relocate(costs, tour, i, i + 1) < 0
        length = descend(distances, tour)
        if length < shortest:
            best, shortest = tour[:n].copy(), length
    return best


@njit
def schedule(finish: Floats, times: Floats, sequence: Integers) -> float:
    finish[:] = 0.0
    for job in sequence:
        clock = 0.0
        for k in range(len(finish)):
            clock = max(clock, finish[k]) + times[job, k]
            finish[k] = clock
    return finish[-1]


@njit
def makespan(times: Floats, sequence: Integers) -> float:
    return schedule(np.empty(times.shape[1]), times, sequence)


@njit
def neh(times: Floats) -> Integers:
    sequence = np.argsort(-times.sum(axis=1), kind="mergesort")
    finish = np.empty(times.shape[1])
    for last in range(1, len(times)):
        best, least = 0, np.inf
        for position in range(last + 1):
            move(sequence, last, position)
            span = schedule(finish, times, sequence[: last + 1])
            move(sequence, position, last)
            if span < least:
                best, least = position, span
        move(sequence, last, best)
    return sequence


@njit
def sweep(times: Floats, sequence: Integers, threshold: float, positions: Integers) -> Integers:
    """A full makespan for each trial, which is made in place and undone if it fails."""
    trial, finish = sequence.copy(), np.empty(times.shape[1])
    for i in positions:
        for j in range(i + 1, len(trial)):
            trial[i], trial[j] = trial[j], trial[i]
            span = schedule(finish, times, trial)
            if span < threshold:
                threshold = span
            else:
                trial[i], trial[j] = trial[j], trial[i]
    for i in positions:
        for j in range(len(trial)):
            move(trial, i, j)
            span = schedule(finish, times, trial)
            if span < threshold:
                threshold = span
            else:
                move(trial, j, i)
    return trial
