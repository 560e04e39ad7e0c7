"""What the ant colonies share: pheromone, and weights that stay within floating point."""

import numpy as np

from .arrays import Floats, Indices

# Desirability may lie anywhere from 1e-9 to the largest float. With these three bounds every
# weight is a normal float64, so neither zero nor slow, and every sum of weights is finite.
DESIRABILITY_SCALE = 1e-50
LEAST_PHEROMONE = 1e-230
LEAST_COST = 1e-30


def settings_fault(ants: int, iterations: int, decay: float) -> str:
    """What is wrong, or "". The kernel raises it: pythran deletes a call that can only raise."""
    if ants < 1 or iterations < 1:
        return "a colony needs at least one ant and one iteration"
    if not 0.0 <= decay <= 1.0:
        return "decay must lie between 0 and 1"
    return ""


def matrix_fault(distances: Floats, desirability: Floats) -> str:
    """Compiled code checks no bounds, so a wrong shape must not get past here."""
    n = len(distances)
    if n < 2 or distances.shape[1] != n:
        return "distances must be a square matrix of two nodes or more"
    if desirability.shape[0] != n or desirability.shape[1] != n:
        return "desirability must have the shape of distances"
    if not np.all(np.isfinite(desirability) & (desirability > 0.0)):
        return "desirability must be finite and positive"
    return ""


def weigh_and_evaporate(
    weights: Floats, pheromone: Floats, desirability: Floats, decay: float, floor: float
) -> None:
    """Set an iteration's weights and ready the pheromone for its deposits, in one pass."""
    rows, columns = weights.shape
    for i in range(rows):
        for j in range(columns):
            trail = max(pheromone[i, j], floor)
            weights[i, j] = trail * (desirability[i, j] * DESIRABILITY_SCALE)
            pheromone[i, j] = trail * decay


def reward(cost: float) -> float:
    """The pheromone that a solution of this cost leaves on each of its arcs."""
    return 1.0 / cost if cost > LEAST_COST else 1.0 / LEAST_COST


def length(distances: Floats, walk: Indices, steps: int) -> float:
    total = 0.0
    for step in range(steps):
        total += distances[walk[step], walk[step + 1]]
    return total


def prize_fault(prizes: Floats, n: int) -> str:
    if len(prizes) != n:
        return "prizes must have an entry for each node or item"
    if not (np.all(prizes >= 0.0) and sum_in_order(prizes) < np.inf):
        return "prizes must not be negative, and their sum must be finite"
    return ""


def share(value: float, prizes: float) -> float:
    """The pheromone that a solution leaves for collecting this much of all the prizes."""
    return value / prizes if prizes > 0.0 else 0.0


def sum_in_order(amounts: Floats) -> float:
    """NumPy sums in pairs and pythran does not, so their own sums round differently."""
    total = 0.0
    for amount in amounts:
        total += amount
    return total
