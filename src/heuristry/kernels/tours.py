"""Moves on a tour, and local search with them.

A tour of n nodes has n + 1 entries, with node 0 at both ends. Edge p joins positions p and p + 1,
and `places` holds each node's position. A move marks the ends of the edges it changes as `awake`.
"""

import numpy as np

from .arrays import Floats, Indices

LEAST_GAIN = 1e-6
MOST_ROUNDS = 1000


def neighbour_lists(distances: Floats) -> Indices:
    """For each node, the others from nearest to farthest."""
    n = len(distances)
    neighbours = np.empty((n, n - 1), np.uint32)
    keys = np.empty(n, np.int64)
    for node in range(n):
        # Distance in the high bits, node in the low: quicker than an argsort, and never a tie.
        farthest = max(distances[node].max(), 1e-300)
        for other in range(n):
            keys[other] = int(distances[node, other] / farthest * 2.0**40) << 20 | other
        keys[node] = -1
        ranked = np.sort(keys)
        for rank in range(n - 1):
            neighbours[node, rank] = ranked[rank + 1] & 0xFFFFF
    return neighbours


def nearest_neighbour_tour(neighbours: Indices) -> tuple[Indices, Indices]:
    """The tour from node 0, and each node's position in it."""
    n = len(neighbours)
    tour, places = np.zeros(n + 1, np.uint32), np.zeros(n, np.uint32)
    for position in range(1, n):
        for node in neighbours[tour[position - 1]]:
            if node > 0 and places[node] == 0:
                tour[position], places[node] = node, position
                break
    return tour, places


def reverse(tour: Indices, places: Indices, awake: Indices, first: int, last: int) -> None:
    """The 2-opt move that replaces the edges before `first` and after `last`."""
    wake(awake, tour, first - 1)
    wake(awake, tour, last)
    for k in range((last - first + 1) >> 1):
        front, back = tour[last - k], tour[first + k]
        tour[first + k], tour[last - k] = front, back
        places[front], places[back] = first + k, last - k


def relocate(tour: Indices, places: Indices, awake: Indices, position: int, edge: int) -> None:
    """Move the node at a position into an edge that does not touch it."""
    wake(awake, tour, position - 1)
    wake(awake, tour, position)
    wake(awake, tour, edge)
    node = tour[position]
    target = edge if edge > position else edge + 1
    for k in range(position, target):
        tour[k] = tour[k + 1]
        places[tour[k]] = k
    for k in range(position, target, -1):
        tour[k] = tour[k - 1]
        places[tour[k]] = k
    tour[target] = node
    places[node] = target


def descend(
    tour: Indices,
    places: Indices,
    awake: Indices,
    distances: Floats,
    neighbours: Indices,
    thorough: bool,
) -> None:
    """Apply the best 2-opt move, then the best relocation, until neither gains.

    Each kind of move is sought around the nodes in its own row of `awake`. Unless `thorough`, a
    node that offers none sleeps until one of its edges changes (Bentley's don't-look bits).
    """
    for _ in range(MOST_ROUNDS):
        if thorough:
            awake[:] = 1
        first, last = best_reversal(tour, places, awake[0], distances, neighbours)
        if first > 0:
            reverse(tour, places, awake, first, last)
        position, edge = best_relocation(tour, places, awake[1], distances, neighbours)
        if position > 0:
            relocate(tour, places, awake, position, edge)
        elif first == 0:
            break


def wake(awake: Indices, tour: Indices, edge: int) -> None:
    for kind in range(2):
        awake[kind, tour[edge]] = awake[kind, tour[edge + 1]] = 1


def best_reversal(
    tour: Indices, places: Indices, awake: Indices, distances: Floats, neighbours: Indices
) -> tuple[int, int]:
    """The first and last positions to reverse, or zeros.

    A move that gains gives some node a nearer neighbour than the one it loses.
    """
    n = len(places)
    first, last, best = 0, 0, LEAST_GAIN
    for node in range(n):
        if not awake[node]:
            continue
        most = 0.0
        for side in range(2):
            edge = edge_at(places, node, side)
            lost = tour[edge + 1 - side]
            radius = distances[node, lost]
            for rank in range(n - 1):
                other = neighbours[node, rank]
                saving = radius - distances[node, other]
                if saving <= 0.0:
                    break
                second = edge_at(places, other, side)
                partner = tour[second + 1 - side]
                gain = saving + distances[other, partner] - distances[lost, partner]
                most = max(most, gain)
                if gain > best:
                    first, last, best = min(edge, second) + 1, max(edge, second), gain
        awake[node] = int(most > LEAST_GAIN)
    return first, last


def best_relocation(
    tour: Indices, places: Indices, awake: Indices, distances: Floats, neighbours: Indices
) -> tuple[int, int]:
    """The position of the node to move and the edge to put it in, or zeros. Node 0 stays.

    In a move that gains, the node is nearer to one end of the edge than its removal saves, or
    else nearer to the other end than the edge is long.
    """
    n = len(places)
    position, target, best = 0, 0, LEAST_GAIN
    for node in range(n):
        if not awake[node]:
            continue
        most = 0.0
        place = int(places[node])
        saving = detour(tour, place, distances) if node > 0 else 0.0
        for side in range(2):
            for rank in range(n - 1):
                other = neighbours[node, rank]
                if distances[node, other] >= saving:
                    break
                edge = edge_at(places, other, side)
                if edge != place and edge != place - 1:
                    gain = saving - insertion(tour, edge, node, distances)
                    most = max(most, gain)
                    if gain > best:
                        position, target, best = place, edge, gain
            edge = edge_at(places, node, side)
            radius = distances[tour[edge], tour[edge + 1]]
            for rank in range(n - 1):
                other = neighbours[node, rank]
                if distances[node, other] >= radius:
                    break
                if other > 0:
                    origin = int(places[other])
                    gain = detour(tour, origin, distances) - insertion(tour, edge, other, distances)
                    most = max(most, gain)
                    if gain > best:
                        position, target, best = origin, edge, gain
        awake[node] = int(most > LEAST_GAIN)
    return position, target


def edge_at(places: Indices, node: int, side: int) -> int:
    """The edge that leaves the node (side 0) or enters it (side 1)."""
    edge = int(places[node]) - side
    return edge if edge >= 0 else len(places) - 1


def detour(tour: Indices, position: int, costs: Floats) -> float:
    """What taking out the node at a position saves."""
    before, node, after = tour[position - 1], tour[position], tour[position + 1]
    return float(costs[before, node] + costs[node, after] - costs[before, after])


def insertion(tour: Indices, edge: int, node: int, costs: Floats) -> float:
    """What putting a node into an edge adds."""
    before, after = tour[edge], tour[edge + 1]
    return float(costs[before, node] + costs[node, after] - costs[before, after])
