"""How the kernel benchmarks time their solvers: in CPU time, on one thread."""

import time
from collections.abc import Callable

import numpy as np

from heuristry.kernels import uncompiled

SEEDS = range(3)

# From a seed to the best objective found.
Solver = Callable[[int], float]


def require_compiled() -> None:
    if names := uncompiled():
        raise SystemExit(f"Not compiled: {', '.join(names)}. Reinstall the package.")


def race(*solvers: Solver) -> list[tuple[float, float]]:
    """Each solver's least time in milliseconds and mean objective, over the seeds."""
    times = np.empty((len(solvers), len(SEEDS)))
    objectives = np.empty_like(times)
    # Taking turns exposes the solvers to the same disturbances.
    for seed in SEEDS:
        for k, solver in enumerate(solvers):
            start = time.process_time()
            objectives[k, seed] = solver(seed)
            times[k, seed] = time.process_time() - start
    return list(zip(1000 * times.min(axis=1), objectives.mean(axis=1), strict=True))
