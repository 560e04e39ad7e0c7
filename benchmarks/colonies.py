"""Times the ant colony kernels against NumPy, in CPU time on one thread.

python benchmarks/colonies.py [SIZE ...]
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import numpy_colonies

from heuristry.kernels import cvrp_colony, tsp_colony, uncompiled
from heuristry.kernels.arrays import Floats

ANTS, ITERATIONS, DECAY = 30, 100, 0.9
CAPACITY = 50.0
SEEDS = range(3)

# From a seed to the least cost found.
Solver = Callable[[int], float]


def euclidean(points: Floats) -> Floats:
    """Distances with a diagonal of 1, so that 1/d is finite."""
    distances: Floats = np.linalg.norm(points[:, None] - points, axis=2)
    np.fill_diagonal(distances, 1.0)
    return distances


def tsp(n: int) -> tuple[Solver, Solver]:
    distances = euclidean(np.random.default_rng(n).random((n, 2)))
    arguments = distances, 1 / distances, ANTS, ITERATIONS, DECAY

    def kernel(seed: int) -> float:
        tour = tsp_colony.search(*arguments, seed)
        return float(distances[tour, np.roll(tour, -1)].sum())

    return kernel, partial(numpy_colonies.tsp, *arguments)


def cvrp(n: int) -> tuple[Solver, Solver]:
    generator = np.random.default_rng(n)
    distances = euclidean(np.vstack([(0.5, 0.5), generator.random((n, 2))]))
    demands = np.append(0.0, generator.integers(1, 10, n))
    arguments = distances, 1 / distances, demands, CAPACITY, ANTS, ITERATIONS, DECAY, 0.0

    def kernel(seed: int) -> float:
        walk, _ = cvrp_colony.search(*arguments, seed)
        return float(distances[walk[:-1], walk[1:]].sum())

    return kernel, partial(numpy_colonies.cvrp, *arguments)


def race(*solvers: Solver) -> list[tuple[float, float]]:
    """Each solver's least time in milliseconds and mean cost, over the seeds."""
    times = np.empty((len(solvers), len(SEEDS)))
    costs = np.empty_like(times)
    # Taking turns exposes the solvers to the same disturbances.
    for seed in SEEDS:
        for k, solver in enumerate(solvers):
            start = time.process_time()
            costs[k, seed] = solver(seed)
            times[k, seed] = time.process_time() - start
    return list(zip(1000 * times.min(axis=1), costs.mean(axis=1), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the ant colony kernels against NumPy.")
    parser.add_argument("sizes", nargs="*", type=int, default=[50, 200, 500])
    sizes = parser.parse_args().sizes
    if names := uncompiled():
        raise SystemExit(f"Not compiled: {', '.join(names)}. Reinstall the package.")

    print(f"{ANTS} ants, {ITERATIONS} iterations, desirability 1/d, {len(SEEDS)} seeds")
    print("task     n  kernel ms  NumPy ms   ratio  kernel cost  NumPy cost")
    for task in (tsp, cvrp):
        for n in sizes:
            (kernel_ms, kernel_cost), (numpy_ms, numpy_cost) = race(*task(n))
            print(
                f"{task.__name__:4} {n:5} {kernel_ms:10.1f} {numpy_ms:9.1f}"
                f" {numpy_ms / kernel_ms:6.1f}x {kernel_cost:12.2f} {numpy_cost:11.2f}"
            )


if __name__ == "__main__":
    main()
