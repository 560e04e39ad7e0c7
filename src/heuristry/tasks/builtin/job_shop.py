"""The job shop, for a whole solver."""

from pathlib import Path
from typing import Any

import numpy as np

from heuristry.errors import InvalidAnswerError
from heuristry.tasks import pictures
from heuristry.tasks.answers import numbers
from heuristry.tasks.builtin.problem import BuiltinProblem
from heuristry.tasks.files import solver_instances

# Machines, the range of durations, and whether the machines are in two stages. With `sizes`, these
# are the shapes that stay hard: on easier ones all good solvers tie, and a search learns nothing.
_SHOPS = (
    (20, (1, 99), False),
    (15, (1, 99), True),
    (20, (1, 99), False),
    (20, (10, 50), False),
    (10, (1, 99), True),
    (20, (1, 200), False),
    (15, (1, 99), False),
    (20, (1, 99), False),
    (15, (1, 99), True),
    (20, (1, 99), False),
    (20, (10, 50), False),
    (20, (1, 99), False),
)


class JobShop(BuiltinProblem):
    """Job shop scheduling: a whole solver."""

    name = "job-shop"
    description = (
        "Solve a job shop. Each of 1 to 2,000 jobs visits each of 1 to 100 machines once. "
        "Operation k of job j needs the machine `machines[j][k]`, counted from 0, for "
        "`durations[j][k]` without a break, and a duration may be 0. A job's operations run in "
        "order, none starts before time 0, and a machine does one at a time. The makespan is "
        "minimised.\n\nA solution lists, for each job, the start times of its operations in order, "
        "as in [[0, 3], [3, 7]]."
    )
    objective = "mean makespan"
    baseline_name = "most work remaining first"
    baseline = """
import numpy as np


def solve(instance, seconds, seed):
    machines, durations = instance["machines"], instance["durations"]
    jobs, count = np.arange(len(machines)), machines.shape[1]
    done, ready, free = np.zeros_like(jobs), np.zeros_like(jobs), np.zeros(count, int)
    starts, left = np.zeros_like(durations), durations.sum(axis=1)
    for _ in range(machines.size):
        earliest = np.maximum(ready, free[machines[jobs, np.minimum(done, count - 1)]])
        job = np.lexsort((-left, earliest, done == count))[0]
        step = done[job]
        starts[job, step] = earliest[job]
        ready[job] = free[machines[job, step]] = earliest[job] + durations[job, step]
        done[job], left[job] = step + 1, left[job] - durations[job, step]
    return starts
"""
    sizes = 30, 20, 20, 25, 50, 30, 25, 30, 20, 40, 20, 30
    stride = 1

    def draw(self, random: np.random.RandomState, size: int, turn: int) -> dict[str, Any]:
        most_machines, (least, most), has_stages = _SHOPS[turn % len(_SHOPS)]
        count = min(size, most_machines)
        stage = has_stages * (np.arange(count) >= count // 2)
        flow = ", all through the first half of the machines before the second" * has_stages
        return {
            "machines": np.argsort(random.rand(size, count) + stage),
            "durations": random.randint(least, most + 1, (size, count)),
            "_character": f"{size} jobs, {count} machines, durations of {least} to {most}{flow}",
        }

    def extreme_instances(self, random: np.random.RandomState) -> dict[str, Any]:
        def shop(jobs: int, count: int, least: int, most: int) -> dict[str, Any]:
            return {
                "machines": np.argsort(random.rand(jobs, count)),
                "durations": random.randint(least, most + 1, (jobs, count)),
            }

        return {
            "one job": shop(1, 100, 1, 9),
            "one machine": shop(30, 1, 1, 9),
            "nothing takes any time": shop(2, 2, 0, 0),
            "durations of 0 to 2": shop(15, 15, 0, 2),
            "durations of up to a billion": shop(10, 10, 1, 10**9),
            "2,000 jobs on 100 machines": shop(2000, 100, 1, 99),
        }

    def load(self, path: Path) -> Any:
        return solver_instances.job_shop(path, self)

    def score(self, instance: Any, solution: Any) -> float:
        machines, durations = instance["machines"], instance["durations"]
        starts = numbers(solution, durations.shape)
        if not np.all((starts >= 0) & (starts < 2**50)):
            raise InvalidAnswerError("A start time is negative, or is no number below 2 ** 50.")
        ends = starts + durations
        for job, step in np.argwhere(starts[:, 1:] < ends[:, :-1])[:1]:
            raise InvalidAnswerError(
                f"Operation {step + 1} of job {job} starts before the last has ended."
            )
        for machine in range(machines.shape[1]):
            jobs, steps = np.nonzero((machines == machine) & (durations > 0))
            order = np.argsort(starts[jobs, steps], kind="stable")
            jobs, steps = jobs[order], steps[order]
            for n in np.flatnonzero(starts[jobs, steps][1:] < ends[jobs, steps][:-1])[:1]:
                raise InvalidAnswerError(
                    f"Jobs {jobs[n]} and {jobs[n + 1]} overlap on machine {machine}."
                )
        return float(ends.max())

    def reference(self, instance: Any) -> tuple[float, str]:
        if known := instance.get("_best_known"):
            return known, "the best known makespan"
        machines, durations = instance["machines"], instance["durations"]
        loads = np.bincount(machines.ravel(), durations.ravel())
        longest = max(loads.max(), durations.sum(axis=1).max())
        return float(longest), "the longest job or machine, a weak bound"

    def picture(self, instance: Any, solution: Any, axes: Any) -> None:
        starts, names = np.array(solution), instance.get("_labels", ())
        pictures.schedule(axes, instance["machines"], starts, instance["durations"], *names)

    def written(self, instance: Any, solution: Any, objective: float) -> str:
        lines = [" ".join(f"{start:.15g}" for start in starts) for starts in solution]
        return "\n".join(
            [f"# Makespan {objective:.15g}. A line of start times for each job.", *lines, ""]
        )

    def table(self, instance: Any, solution: Any) -> list[list[Any]]:
        machines, durations = instance["machines"].tolist(), instance["durations"].tolist()
        jobs, names = instance.get("_labels") or (range(len(machines)), range(len(machines[0])))
        return [["job", "operation", "machine", "start", "end"]] + [
            [jobs[job], step, names[machines[job][step]], start, start + durations[job][step]]
            for job, starts in enumerate(solution)
            for step, start in enumerate(starts)
            if durations[job][step] or not instance.get("_labels")
        ]
