"""Random numbers that are the same compiled and interpreted, on every platform.

The generator is Marsaglia's multiply-with-carry, with a period near 2**62. It never overflows
63 bits, where Python's integers and C++'s would part ways.
"""

import numpy as np

from .arrays import Integers

MULTIPLIER = 2083801278
LOW_BITS = 0xFFFFFFFF


def seeded(seed: int) -> Integers:
    """The state of a generator, which each draw advances in place."""
    # The generator is linear, so unscrambled neighbouring seeds would give related streams.
    state = seed & LOW_BITS
    for _ in range(3):
        state = ((state ^ (state >> 16)) * 0x45D9F3B + 1) & LOW_BITS
    return np.full(1, (MULTIPLIER // 2 << 32) + state, np.int64)


def uniform(generator: Integers) -> float:
    """A number in [0, 1)."""
    state = int(generator[0])
    state = MULTIPLIER * (state & LOW_BITS) + (state >> 32)
    generator[0] = state
    return (state & LOW_BITS) / 4294967296.0


def below(generator: Integers, limit: int) -> int:
    """An integer in [0, limit)."""
    return int(uniform(generator) * limit)
