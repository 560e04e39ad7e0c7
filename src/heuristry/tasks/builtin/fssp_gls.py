"""The permutation flow shop, solved by guided local search."""

from random import Random
from typing import Any

import numpy as np
from pydantic import Field

from heuristry.errors import InvalidAnswerError
from heuristry.kernels import flow_shop
from heuristry.tasks.answers import Floats, Ints, integers, numbers, permutation
from heuristry.tasks.builtin.benchmark import Benchmark, labelled
from heuristry.tasks.builtin.settings import Lenient
from heuristry.tasks.files.flow_shop import read_flow_shop
from heuristry.tasks.files.text import File
from heuristry.tasks.instance_types import FlowShop
from heuristry.tasks.task import Heuristic

_RETURN_EVERY = 50
_MOST_POSITIONS = 5

_ENDLESS = 1e300


class FsspGls(Benchmark, Lenient):
    """Flow shop: how to perturb a sequence of jobs."""

    name = "fssp-gls"
    description = (
        "Local search minimises the makespan of a permutation flow shop. To escape a local "
        "optimum, it asks you for altered processing times and a few indices, and tries swaps and "
        "insertions at those indices under the altered times. The indices act as positions in "
        "the current sequence, not as job numbers. You design this perturbation."
    )
    objective = "mean makespan"
    baseline_name = "unaltered times and the indices of the three longest jobs"
    baseline = '''
import numpy as np


def get_matrix_and_jobs(current_sequence: np.ndarray, time_matrix: np.ndarray, m: int, n: int):
    """time_matrix has shape (n, m): a row for each job, and a column for each machine.

    Return (new_matrix, perturb_jobs): finite times of the same shape, and two to five indices
    from 0 to n - 1.
    """
    return time_matrix, np.argsort(-time_matrix.sum(axis=1), kind="stable")[:3]
'''
    anytime = True
    sets = {"train": (64, [50]), "val": (64, [50]), "test": (64, [50])}
    seeds = {"train": 2024, "val": 2025, "test": 2026}

    timeout: float = Field(60, gt=0, le=10**7, description="Seconds for each instance.")
    iterations: int = Field(1000, ge=0, le=10**7, description="Perturbations in all.")
    machines: int | None = Field(None, ge=1, le=100, description="By default, from 2 to 20.")

    def stream(self, seed: int) -> Random:
        return Random(seed)

    def draw(self, random: Random, size: int) -> FlowShop:
        machines = self.machines or random.randint(2, 20)
        times = [random.randint(1, 100) for _ in range(size * machines)]
        return FlowShop(np.array(times, float).reshape(size, machines))

    def read_file(self, file: File) -> list[FlowShop]:
        return read_flow_shop(file)

    def solve(self, instance: FlowShop, heuristic: Heuristic) -> Any:
        times = np.ascontiguousarray(instance.times)
        jobs, machines = times.shape
        everywhere = np.arange(jobs)
        sequence = best = flow_shop.neh(times)
        threshold = shortest = flow_shop.makespan(times, sequence)
        for iteration in range(1, self.iterations + 1):
            sequence = flow_shop.sweep(times, sequence, threshold, everywhere)
            if (makespan := flow_shop.makespan(times, sequence)) < shortest:
                best, shortest = sequence, makespan
            if heuristic.is_out_of_time():
                break
            altered, positions = _perturbation(heuristic(sequence, times, machines, jobs), times)
            # As published, the next sweep on the true times inherits this threshold.
            if np.isfinite(altered).all():
                threshold = flow_shop.makespan(altered, sequence)
                sequence = flow_shop.sweep(altered, sequence, threshold, positions)
            else:
                self.tolerate("A time is not finite", "the search goes on")
                threshold = 0.0 if np.isnan(altered).any() else _ENDLESS
            if iteration % _RETURN_EVERY == 0:
                sequence, threshold = best, shortest
        return best

    def score(self, instance: FlowShop, solution: Any) -> float:
        jobs, finished = len(instance.times), [0.0] * instance.times.shape[1]
        for times in instance.times[permutation(solution, jobs, "sequence")].tolist():
            previous = 0.0
            for machine, time in enumerate(times):
                finished[machine] = previous = max(finished[machine], previous) + time
        return finished[-1]

    def reference(self, instance: FlowShop) -> tuple[float, str]:
        if instance.best_known:
            return instance.best_known, "the file's best known value"
        times = instance.times
        heads = times.cumsum(axis=1) - times
        tails = times.sum(axis=1, keepdims=True) - heads - times
        machines = heads.min(axis=0) + times.sum(axis=0) + tails.min(axis=0)
        return float(max(machines.max(), times.sum(axis=1).max())), "Taillard's lower bound"

    def present(self, instance: FlowShop, solution: Any) -> Any:
        return {"sequence": labelled(solution, instance.labels)}


def _perturbation(answer: Any, times: Floats) -> tuple[Floats, Ints]:
    if not isinstance(answer, list) or len(answer) != 2:
        raise InvalidAnswerError("Expected a pair: (new_matrix, perturb_jobs).")
    positions = integers(answer[1], "value of perturb_jobs")[:_MOST_POSITIONS]
    if len(positions) < 2 or positions.min() < 0 or positions.max() >= len(times):
        raise InvalidAnswerError("perturb_jobs must hold two or more indices, from 0 to n - 1.")
    return numbers(answer[0], times.shape), positions
