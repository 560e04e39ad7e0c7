"""Scoring programs on a pool of worker processes, one for each core."""

import asyncio
import os
import statistics
from collections.abc import Iterator
from typing import Any

from heuristry.errors import InputError
from heuristry.messages import Setback, Trial, Verdict
from heuristry.processes import Child, ChildDiedError
from heuristry.tasks.catalogue import TaskSpec
from heuristry.tasks.worker import Scores, Shard

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Evaluator:
    """Shards are fixed by the task, so how many run at once changes no score."""

    def __init__(self, slots: int | None = None) -> None:
        self._workers = [
            Child("heuristry.tasks.worker", _ONE_THREAD) for _ in range(slots or cores())
        ]
        self._idle = list(self._workers)
        self._slots = asyncio.Semaphore(len(self._workers))

    async def prepare(self, task: TaskSpec) -> None:
        """Warm a worker up, and refuse a task that cannot be scored here."""
        try:
            async with self._slots:
                await self._ask(task)
        except Setback as setback:
            if setback.cause == "fatal":
                raise InputError(setback.reason) from None

    async def evaluate(self, task: TaskSpec, trial: Trial) -> Verdict:
        """The verdict, or a Setback that is not the candidate's fault."""
        done: dict[int, Scores] = {}

        def used() -> float:
            return sum(scores.seconds for scores in done.values())

        async def work_through(indices: Iterator[int]) -> None:
            for index in indices:
                async with self._slots:  # The clock starts when a core is granted.
                    done[index] = await self._ask(Shard(task, trial, index, used()))
                if any(scores.status != "ok" for scores in done.values()):
                    return

        # Most bad programs fail at once, so the first shard goes alone and wastes one core.
        await work_through(iter([0]))
        if done[0].status == "ok":
            rest = iter(range(1, done[0].shards))
            try:
                async with asyncio.TaskGroup() as lanes:
                    for _ in self._workers:
                        lanes.create_task(work_through(rest))
            except ExceptionGroup as errors:
                raise errors.exceptions[0] from None
        return _verdict([done[index] for index in sorted(done)], used())

    async def aclose(self) -> None:
        await asyncio.gather(*(worker.stop() for worker in self._workers))

    async def _ask(self, request: Shard | TaskSpec) -> Any:
        worker = self._idle.pop()
        try:
            answer = await worker.ask(request)
        except ChildDiedError as death:
            raise Setback("interrupted", f"A worker process {death}.") from None
        finally:
            self._idle.append(worker)
        if isinstance(answer, Setback):
            raise answer
        return answer


def _verdict(shards: list[Scores], seconds: float) -> Verdict:
    limit = shards[0].limit
    failure = next((scores for scores in shards if scores.status != "ok"), None)
    if failure and failure.status != "timeout":
        return Verdict(failure.status, seconds=seconds, error=failure.error)
    if failure or seconds > limit:
        error = f"It did not finish within {limit:g} s. Avoid endless loops, and vectorise."
        return Verdict("timeout", seconds=seconds, error=error)
    objectives = tuple(objective for scores in shards for objective in scores.objectives)
    return Verdict("ok", statistics.mean(objectives), objectives, seconds=seconds)
