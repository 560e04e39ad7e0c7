"""Times the local search kernels against the published algorithms, in CPU time on one thread.

pip install numba
python benchmarks/local_searches.py

The published TSP search rebuilds its whole cost matrix after each penalty. That is easily
avoided, so the kernel is also timed against a version that updates the one entry.
"""

from functools import partial
from types import ModuleType

import numpy as np
import plain_searches
from timing import SEEDS, Solver, race, require_compiled

from heuristry.kernels import flow_shop, tsp_gls

TSP_MOVES, TSP_ITERATIONS = 30, 1200
# A tenth of the published number; every iteration costs about the same.
FLOW_SHOP_ITERATIONS = 100


def tsp(n: int, rebuild: bool) -> tuple[Solver, Solver]:
    """The first training instance, with the distances as the guide."""
    points = np.random.RandomState(5).rand(n, 2)
    distances = np.linalg.norm(points[:, None] - points, axis=2) + 1e-5 * np.eye(n)
    singles = distances.astype(np.float32)

    def kernel(_: int) -> float:
        tour = tsp_gls.search(distances, distances, TSP_MOVES, TSP_ITERATIONS)
        return float(distances[tour, np.roll(tour, -1)].sum())

    def plain(_: int) -> float:
        tour = plain_searches.tsp(singles, singles, TSP_MOVES, TSP_ITERATIONS, rebuild)
        return float(distances[tour, np.roll(tour, -1)].sum())

    return kernel, plain


def shop(n: int, m: int) -> tuple[Solver, Solver]:
    """The whole search, under a heuristic that doubles the times of three jobs."""
    times = np.random.default_rng(n).integers(1, 101, (n, m)).astype(np.float64)
    everywhere = np.arange(n)

    def search(solver: ModuleType, _: int) -> float:
        best = sequence = solver.neh(times)
        least = threshold = solver.makespan(times, sequence)
        for iteration in range(1, FLOW_SHOP_ITERATIONS + 1):
            sequence = solver.sweep(times, sequence, threshold, everywhere)
            if (span := solver.makespan(times, sequence)) < least:
                best, least = sequence, span
            jobs = sequence[[0, n // 2, n - 1]]
            changed = times.copy()
            changed[jobs] *= 2
            threshold = solver.makespan(changed, sequence)
            sequence = solver.sweep(changed, sequence, threshold, jobs)
            if iteration % 50 == 0:
                sequence, threshold = best, least
        return float(least)

    return partial(search, flow_shop), partial(search, plain_searches)


def main() -> None:
    require_compiled()
    print(f"The least of {len(SEEDS)} runs, which leaves out numba's compiling")
    print("task                   kernel ms  plain ms   ratio  kernel best  plain best")
    for name, solvers in [
        ("tsp 200, as published", tsp(200, rebuild=True)),
        ("tsp 200, one update", tsp(200, rebuild=False)),
        ("flow shop 50 x 20", shop(50, 20)),
    ]:
        (kernel_ms, kernel_best), (plain_ms, plain_best) = race(*solvers)
        print(
            f"{name:21} {kernel_ms:10.1f} {plain_ms:9.1f}"
            f" {plain_ms / kernel_ms:6.1f}x {kernel_best:12.3f} {plain_best:11.3f}"
        )


if __name__ == "__main__":
    main()
