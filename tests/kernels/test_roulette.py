"""The wheel that the colonies share, run as plain Python so that every index is checked."""

import numpy as np

from heuristry.kernels.chance import seeded, uniform
from heuristry.kernels.roulette import new_options, new_wheels, spin


def test_a_spin_inverts_the_cumulative_weights_for_any_number_of_options() -> None:
    ants = n = 41
    random = np.random.default_rng(0)
    weights = random.random((n, n)) ** 4
    counts = np.arange(1, n + 1, dtype=np.uint32)
    options, wheels = new_options(ants, n), new_wheels(ants, n)
    picks = np.empty(ants, np.uint32)
    generator, twin = seeded(0), seeded(0)
    for _ in range(20):
        random.shuffle(counts)
        here = random.integers(n, size=ants, dtype=np.uint32)
        options[:, :n] = random.permuted(options[:, :n], axis=1)
        spin(picks, weights, here, options, counts, wheels, generator)
        for ant in range(ants):
            cumulative = weights[here[ant], options[ant, : counts[ant]]].cumsum()
            assert picks[ant] == cumulative.searchsorted(uniform(twin) * cumulative[-1], "right")
