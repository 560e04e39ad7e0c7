"""Roulette-wheel selection for a whole colony at once.

A draw sums the weights in blocks of four, bisects to a block and scans it. Each stage waits for
the last, so taking every ant through one before the next lets the processor overlap their work.
Comparisons are used as numbers throughout, since no branch on a random draw can be predicted.
"""

import numpy as np

from .arrays import Floats, Indices, Integers
from .chance import uniform


def new_options(ants: int, n: int) -> Indices:
    """The nodes 0 to n - 1 for each ant, padded so that `spin` can read whole blocks."""
    options = np.zeros((ants, n + 3), np.uint32)
    for ant in range(ants):
        for node in range(n):
            options[ant, node] = node
    return options


def new_wheels(ants: int, n: int) -> Floats:
    """Scratch space for `spin`: for each ant, a running total before each block."""
    return np.zeros((ants, n // 4 + 1))


def spin(
    picks: Indices,
    weights: Floats,
    here: Indices,
    options: Indices,
    counts: Indices,
    wheels: Floats,
    generator: Integers,
) -> None:
    """Draw one of the first `counts[ant]` of `options[ant]` for each ant; `picks` gets its place.

    An option's chance is proportional to `weights[here[ant], option]`. No count may be zero.
    """
    ants = len(picks)
    targets = np.empty(ants)
    for ant in range(ants):
        total = mark(wheels[ant], weights[here[ant]], options[ant], int(counts[ant]))
        targets[ant] = uniform(generator) * total
    bisect(picks, wheels, counts, targets)
    for ant in range(ants):
        block, last = int(picks[ant]), int(counts[ant]) - 1
        rest = targets[ant] - wheels[ant, block]
        picks[ant] = scan(weights[here[ant]], options[ant], 4 * block, last, rest)


def draw(weights: Floats, options: Indices, count: int, wheel: Floats, generator: Integers) -> int:
    """What `spin` does, for one ant: the place of one of the first `count` options."""
    target = uniform(generator) * mark(wheel, weights, options, count)
    block, span = 0, (count >> 2) + 1
    while span > 1:
        half = span >> 1
        block += half * int(wheel[block + half] <= target)
        span -= half
    return scan(weights, options, 4 * block, count - 1, target - wheel[block])


def mark(wheel: Floats, weights: Floats, options: Indices, count: int) -> float:
    """Record the weight that precedes each block of four options, and return the whole."""
    total = 0.0
    blocks = count >> 2
    for block in range(blocks):
        k = 4 * block
        wheel[block] = total
        front = weights[options[k]] + weights[options[k + 1]]
        back = weights[options[k + 2]] + weights[options[k + 3]]
        total += front + back
    wheel[blocks] = total
    for spare in range(3):
        total += weights[options[4 * blocks + spare]] * int(spare < (count & 3))
    return total


def bisect(blocks: Indices, wheels: Floats, counts: Indices, targets: Floats) -> None:
    """Find, for each ant, the last block that starts at or before its target."""
    blocks[:] = 0
    span = (int(counts.max()) >> 2) + 1
    while span > 1:
        half = span >> 1
        for ant in range(len(blocks)):
            probe = blocks[ant] + half
            reached = (4 * probe <= counts[ant]) & (wheels[ant, probe] <= targets[ant])
            blocks[ant] += half * int(reached)
        span -= half


def scan(weights: Floats, options: Indices, first: int, last: int, target: float) -> int:
    """The place of the option on which the target falls, in the block that starts at `first`."""
    pick = first
    for k in range(3):
        target -= weights[options[first + k]]
        pick += int(target >= 0.0)
    return min(pick, last)
