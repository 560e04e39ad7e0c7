"""Guided local search for the travelling salesman problem.

Each iteration penalises the edges that the guide dislikes, moves away from them under the
penalised costs, and descends again on the true distances.
"""

import numpy as np

from .arrays import Floats, Indices, Integers
from .colony import length
from .tours import (
    LEAST_GAIN,
    descend,
    detour,
    edge_at,
    nearest_neighbour_tour,
    neighbour_lists,
    relocate,
    reverse,
)

# A perturbation ends after this many penalties for each move asked of it, made or not.
PENALTIES_PER_MOVE = 20
# A perturbing move must join a node to one of this many nearest.
NEAREST = 10
# That alone would never reroute a link between clusters. So an edge that reaches past this many
# neighbours of either end gets a full scan, once in every few of its penalties.
REMOTE_RANK = 32
FULL_SCAN_INTERVAL = 4
# The rows of the table that holds these two for the tour's edges, in its order.
COST = 0
UTILITY = 1


# pythran export search(float[:,:] order(C), float[:,:] order(C), int, int)
def search(distances: Floats, guide: Floats, moves: int, iterations: int) -> Integers:
    """The shortest tour found, as a permutation of the nodes that starts with 0."""
    fault = argument_fault(distances, guide, moves, iterations)
    if fault:
        raise ValueError(fault)

    n = len(distances)
    best = np.arange(n)
    if n < 4:
        return best
    neighbours = neighbour_lists(distances)
    tour, places = nearest_neighbour_tour(neighbours)
    awake = np.ones((2, n), np.uint32)
    descend(tour, places, awake, distances, neighbours, True)
    best[:] = tour[:n]
    shortest = length(distances, tour, n)

    step = 0.1 * shortest / n
    penalties = np.zeros((n, n))
    costs, utilities = distances.copy(), guide.copy()
    horizons = np.empty(n)
    for node in range(n):
        horizons[node] = distances[node, neighbours[node, min(REMOTE_RANK, n - 2)]]
        # This prices out putting a node into one of its own edges.
        costs[node, node] = np.inf
    edges = np.zeros((2, n + 3))
    trials = np.empty(2 * n, np.uint32)
    for _ in range(iterations):
        refresh(edges, tour, costs, utilities, 0, n - 1)
        made = 0
        for _penalty in range(PENALTIES_PER_MOVE * moves):
            edge = most_useful(edges[UTILITY])
            a, b = tour[edge], tour[edge + 1]
            penalties[a, b] += 1.0
            costs[a, b] = distances[a, b] + step * penalties[a, b]
            utilities[a, b] = guide[a, b] / (1.0 + penalties[a, b])
            refresh(edges, tour, costs, utilities, edge, edge)
            remote = distances[a, b] > min(horizons[a], horizons[b])
            full = remote & (int(penalties[a, b]) % FULL_SCAN_INTERVAL == 0)
            for i in range(max(edge, 1), min(edge + 2, n - 1)):
                count = shortlist(trials, places, neighbours, tour[i - 1], tour[i], full)
                last = reversal_from(i, tour, trials, count, edges[COST], costs)
                if last > 0:
                    reverse(tour, places, awake, i, last)
                    refresh(edges, tour, costs, utilities, i - 1, last)
                count = shortlist(trials, places, neighbours, tour[i], tour[i], full)
                into = relocation_from(i, tour, trials, count, edges[COST], costs)
                if into >= 0:
                    relocate(tour, places, awake, i, into)
                    refresh(edges, tour, costs, utilities, min(i - 1, into), max(i, into))
                made += int(last > 0 or into >= 0)
            if made >= moves:
                break
        descend(tour, places, awake, distances, neighbours, False)
        cost = length(distances, tour, n)
        if cost < shortest:
            shortest = cost
            best[:] = tour[:n]
    return best


def argument_fault(distances: Floats, guide: Floats, moves: int, iterations: int) -> str:
    n = len(distances)
    if n < 2 or distances.shape[1] != n:
        return "distances must be a square matrix of two nodes or more"
    if guide.shape[0] != n or guide.shape[1] != n:
        return "the guide must have the shape of distances"
    if moves < 0 or iterations < 0:
        return "moves and iterations must not be negative"
    for i in range(n):
        for j in range(n):
            if not (0.0 <= distances[i, j] < np.inf and distances[i, j] == distances[j, i]):
                return "distances must be symmetric, finite and not negative"
            if not abs(guide[i, j]) < np.inf:
                return "the guide must be finite"
    return ""


def refresh(
    edges: Floats, tour: Indices, costs: Floats, utilities: Floats, first: int, last: int
) -> None:
    """Look up the tour's edges from `first` to `last` again."""
    for k in range(first, last + 1):
        edges[COST, k] = costs[tour[k], tour[k + 1]]
        edges[UTILITY, k] = utilities[tour[k], tour[k + 1]]
    # As published, the closing edge is never penalised.
    edges[UTILITY, len(costs) - 1] = 0.0


def most_useful(utilities: Floats) -> int:
    """The first edge of greatest positive utility, or 0. Zeros pad the last block of four."""
    edge, most = 0, 0.0
    for block in range(len(utilities) >> 2):
        k = 4 * block
        peak = max(max(utilities[k], utilities[k + 1]), max(utilities[k + 2], utilities[k + 3]))
        if peak > most:
            edge, most = k, peak
    while most > 0.0 and utilities[edge] < most:
        edge += 1
    return edge


def shortlist(
    trials: Indices, places: Indices, neighbours: Indices, tail: int, head: int, full: bool
) -> int:
    """List the edges that start near `tail` or end near `head`, or all, and return their number."""
    n = len(places)
    if full:
        for edge in range(n):
            trials[edge] = edge
        return n
    width = min(NEAREST, n - 1)
    for rank in range(width):
        trials[2 * rank] = edge_at(places, neighbours[tail, rank], 0)
        trials[2 * rank + 1] = edge_at(places, neighbours[head, rank], 1)
    return 2 * width


def reversal_from(
    i: int, tour: Indices, trials: Indices, count: int, edge_costs: Floats, costs: Floats
) -> int:
    """Where the best reversal that starts at position i ends, or 0 if none gains."""
    before, node = tour[i - 1], tour[i]
    last, least = 0, edge_costs[i - 1] - LEAST_GAIN
    for k in range(count):
        # To price the shortest reversal again is quicker than to skip an edge behind i.
        j = max(int(trials[k]), i + 1)
        change = costs[before, tour[j]] + costs[node, tour[j + 1]] - edge_costs[j]
        if change < least:
            last, least = j, change
    return last


def relocation_from(
    i: int, tour: Indices, trials: Indices, count: int, edge_costs: Floats, costs: Floats
) -> int:
    """The best edge to move the node at position i into, or -1 if none gains."""
    node = tour[i]
    into, least = -1, detour(tour, i, costs) - LEAST_GAIN
    for k in range(count):
        j = trials[k]
        change = costs[tour[j], node] + costs[node, tour[j + 1]] - edge_costs[j]
        if change < least:
            into, least = int(j), change
    return into
