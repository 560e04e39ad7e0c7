"""Times the ant colony kernels against NumPy, in CPU time on one thread.

python benchmarks/colonies.py [TASK ...] [--sizes N ...]
"""

import argparse
from functools import partial

import numpy as np
import numpy_colonies
from timing import SEEDS, Solver, race, require_compiled

from heuristry.kernels import bpp_colony, cvrp_colony, mkp_colony, op_colony, tsp_colony
from heuristry.kernels.arrays import Floats

ANTS, ITERATIONS, DECAY = 30, 100, 0.9
CAPACITY = 50.0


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


def mkp(n: int) -> tuple[Solver, Solver]:
    generator = np.random.default_rng(n)
    prizes, weights = generator.random(n), generator.random((n, 5))
    weights /= generator.uniform(weights.max(axis=0), weights.sum(axis=0))
    arguments = prizes, weights, np.ones(5), prizes / weights.sum(axis=1), 10, 50, DECAY

    def kernel(seed: int) -> float:
        return float(prizes[mkp_colony.search(*arguments, seed)].sum())

    return kernel, partial(numpy_colonies.mkp, *arguments)


def op(n: int) -> tuple[Solver, Solver]:
    distances = euclidean(np.random.default_rng(n).random((n, 2)))
    radii = np.append(0.0, distances[0, 1:])
    prizes = (1 + np.floor(99 * radii / radii.max())) / 100
    limit = 3.0 + sum(n > size for size in (50, 100, 200, 300))
    arguments = distances, prizes, limit, prizes / distances, 20, 50, DECAY

    def kernel(seed: int) -> float:
        return float(prizes[op_colony.search(*arguments, seed)].sum())

    return kernel, partial(numpy_colonies.op, *arguments)


def bpp(n: int) -> tuple[Solver, Solver]:
    sizes = np.random.default_rng(n).integers(20, 101, n).astype(np.float64)
    arguments = sizes, 150.0, np.tile(sizes / sizes.max(), (n, 1)), 20, 15, 0.95

    def kernel(seed: int) -> float:
        return float(bpp_colony.search(*arguments, seed).max() + 1)

    return kernel, partial(numpy_colonies.bpp, *arguments)


# Each task's training size comes first.
TASKS = {
    "tsp": (tsp, [50, 200, 500]),
    "cvrp": (cvrp, [50, 200, 500]),
    "mkp": (mkp, [100, 500]),
    "op": (op, [50, 200]),
    "bpp": (bpp, [500, 120]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the ant colony kernels against NumPy.")
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=", ".join(TASKS))
    parser.add_argument("--sizes", nargs="+", type=int, metavar="N")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.tasks if name not in TASKS]:
        parser.error(f"no task is named {unknown[0]}")
    require_compiled()

    print(f"Each task's published settings and baseline heuristic, {len(SEEDS)} seeds")
    print("task     n  kernel ms  NumPy ms   ratio  kernel best  NumPy best")
    for name in arguments.tasks or TASKS:
        solvers, sizes = TASKS[name]
        for n in arguments.sizes or sizes:
            (kernel_ms, kernel_best), (numpy_ms, numpy_best) = race(*solvers(n))
            print(
                f"{name:4} {n:5} {kernel_ms:10.2f} {numpy_ms:9.1f}"
                f" {numpy_ms / kernel_ms:6.1f}x {kernel_best:12.2f} {numpy_best:11.2f}"
            )


if __name__ == "__main__":
    main()
