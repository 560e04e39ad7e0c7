"""Scoring a batch of tuning trials, on as many cores as are free."""

import asyncio
import statistics
import time

from heuristry.gates import together
from heuristry.messages import Batch, Point, Sweep, Trial
from heuristry.methods.tuning import knobs
from heuristry.tasks.evaluator import Evaluator
from heuristry.tasks.spec import TaskSpec


async def sweep(evaluator: Evaluator, task: TaskSpec, batch: Batch) -> Sweep:
    """A point's objective is its mean over the seeds, or None if it failed with any."""
    started = time.monotonic()
    points = batch.points or await asyncio.to_thread(_proposed, batch)
    turnable = knobs.stored(batch.knobs)
    async with together() as group:
        verdicts = {
            point: [
                group.create_task(evaluator.evaluate(task, Trial(code, "train", seed)))
                for seed in batch.seeds
            ]
            for point in dict.fromkeys(points)
            for code in [knobs.turned(batch.code, turnable, point)]
        }

    def mean(point: Point) -> float | None:
        scores = [o for each in verdicts[point] if (o := each.result().objective) is not None]
        return statistics.mean(scores) if len(scores) == len(batch.seeds) else None

    results = [each.result() for row in verdicts.values() for each in row]
    cut_short = any(each.cut_short or each.status == "timeout" for each in results)
    return Sweep(points, tuple(map(mean, points)), cut_short, time.monotonic() - started)


def _proposed(batch: Batch) -> tuple[Point, ...]:
    from heuristry import optimiser  # NumPy and SciPy are slow to import.

    return optimiser.propose(batch)
