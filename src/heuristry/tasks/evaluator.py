"""Scoring programs on a pool of worker processes, one for each core."""

import asyncio
import contextlib
import os
import secrets
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from heuristry.errors import InputError
from heuristry.messages import Experiment, Findings, Setback, Solution, Trial, Verdict
from heuristry.processes import Child, ChildDiedError, Notify
from heuristry.tasks.shards import Scores, verdict
from heuristry.tasks.spec import Action, Errand, TaskSpec

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Evaluator:
    """Shards are fixed by the task, so how many run at once changes no score."""

    def __init__(self, slots: int | None = None) -> None:
        self._workers = [
            Child("heuristry.tasks.worker", _ONE_THREAD | {"PYTHONHASHSEED": "0"})
            for _ in range(slots or cores())
        ]
        self._idle = list(self._workers)
        self._slots = asyncio.Semaphore(len(self._workers))
        self._gathering = asyncio.Lock()

    async def completed(self, task: TaskSpec) -> TaskSpec:
        """A task file's spec, with all the files that it turns out to read."""
        if task.kind != "file":
            return task
        # A worker may remember the file as it was, so this spec is like no other.
        unique = replace(task, name=f"{task.name} ({secrets.token_hex(4)})")
        return replace(task, files=await self._consult(unique, "discover"))

    async def describe(self, task: TaskSpec) -> dict[str, Any]:
        """What a run records of the task. One that cannot be scored here is refused."""
        facts = {"kind": task.kind, "name": task.name, "files": task.digests, "origin": task.origin}
        description: dict[str, Any] = await self._consult(task, "describe")
        return facts | description

    async def check(
        self, task: TaskSpec, name: str, text: str
    ) -> tuple[dict[str, Any], Solution | None]:
        """A report on the solution file of this name and text, and the solution if it holds."""
        report, solution = await self._consult(task, "check", name, text)
        return report, solution

    async def rescore(self, task: TaskSpec, split: str, solutions: list[Any]) -> float | None:
        objective: float | None = await self._consult(task, "rescore", split, solutions)
        return objective

    async def experiment(
        self, task: TaskSpec, work: Experiment, blobs: dict[str, bytes], on_solution: Notify
    ) -> Findings:
        """Run a MIP experiment on as many cores as it has threads."""
        async with contextlib.AsyncExitStack() as held:
            async with self._gathering:  # Two that each held some would wait for ever.
                for _ in range(min(task.settings["threads"], len(self._workers))):
                    await held.enter_async_context(self._slots)
            findings: Findings = await self._ask(task, "experiment", (work, blobs), on_solution)
        return findings

    async def evaluate(self, task: TaskSpec, trial: Trial) -> Verdict:
        """The verdict, or a Setback that is not the candidate's fault."""
        done: dict[int, Scores] = {}

        def used() -> float:
            return sum(scores.seconds for scores in done.values())

        async def work_through(indices: Iterator[int]) -> None:
            for index in indices:
                async with self._slots:  # The clock starts when a core is granted.
                    done[index] = await self._ask(task, "score", (trial, index, used()))
                if any(scores.status != "ok" for scores in done.values()):
                    return

        # Most bad programs fail at once, so the first shard goes alone and wastes one core.
        await work_through(iter([0]))
        if done[0].status == "ok":
            rest = iter(range(1, done[0].terms.shards))
            try:
                async with asyncio.TaskGroup() as lanes:
                    for _ in self._workers:
                        lanes.create_task(work_through(rest))
            except ExceptionGroup as errors:
                raise errors.exceptions[0] from None
        return verdict([done[index] for index in sorted(done)], used())

    async def aclose(self) -> None:
        await asyncio.gather(*(worker.stop() for worker in self._workers))

    async def _consult(self, task: TaskSpec, action: Action, *arguments: object) -> Any:
        try:
            async with self._slots:
                return await self._ask(task, action, arguments)
        except Setback as setback:
            is_death = setback.cause == "interrupted"
            raise InputError(f"Cannot load {task.name}. " * is_death + setback.reason) from None

    async def _ask(
        self,
        task: TaskSpec,
        action: Action,
        arguments: tuple[Any, ...],
        on_notice: Notify | None = None,
    ) -> Any:
        worker = self._idle.pop()
        try:
            for spec in None, task:
                answer = await worker.ask(Errand(task.key, spec, action, arguments), on_notice)
                if answer is not NotImplemented:
                    break
        except ChildDiedError as death:
            raise Setback("interrupted", f"A worker process {death}.") from None
        finally:
            self._idle.append(worker)
        if isinstance(answer, Setback):
            raise answer
        return answer
