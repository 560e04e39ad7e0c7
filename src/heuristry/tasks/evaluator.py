"""Scoring programs on a pool of worker processes, one for each core."""

import asyncio
import os
import secrets
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from heuristry.errors import InputError
from heuristry.gates import Claim, Gate, together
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

    lanes = 0  # Shards of one evaluation at once. By default, one for each core.

    def __init__(self, slots: int | None = None, shared: bool = False) -> None:
        """If `shared` between runs, no run, nor all MIP experiments together, gets every core."""
        environment = _ONE_THREAD | {"PYTHONHASHSEED": "0"}
        self._workers = [
            Child("heuristry.tasks.worker", environment) for _ in range(slots or cores())
        ]
        self._idle = list(self._workers)
        self._gate = Gate()
        self._claim = Claim(len(self._workers), max(1, len(self._workers) - shared))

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
        findings: Findings = await self.work(task, "experiment", (work, blobs), on_solution)
        return findings

    async def evaluate(self, task: TaskSpec, trial: Trial) -> Verdict:
        """The verdict, or a Setback that is not the candidate's fault."""
        done: dict[int, Scores] = {}

        def used() -> float:
            return sum(scores.seconds for scores in done.values())

        async def work_through(indices: Iterator[int]) -> None:
            for index in indices:
                done[index] = await self.work(task, "score", (trial, index, used()))
                if any(scores.status != "ok" for scores in done.values()):
                    return

        # Most bad programs fail at once, so the first shard goes alone and wastes one core.
        await work_through(iter([0]))
        if done[0].status == "ok":
            rest = iter(range(1, done[0].terms.shards))
            async with together() as lanes:
                for _ in range(self.lanes or len(self._workers)):
                    lanes.create_task(work_through(rest))
        return verdict([done[index] for index in sorted(done)], used())

    async def aclose(self) -> None:
        await asyncio.gather(*(worker.stop() for worker in self._workers))

    async def work(
        self,
        task: TaskSpec,
        action: Action,
        arguments: tuple[Any, ...],
        on_notice: Notify | None = None,
    ) -> Any:
        """Do an errand when a core is granted, which is also when its clock starts."""
        claim, party = self._claim, None
        if action == "experiment":
            threads = min(int(task.settings.get("threads", 1)), claim.share)
            claim, party = replace(claim, weight=threads), "all experiments"
        async with self._gate.turn(claim, party):
            return await self._ask(task, action, arguments, on_notice)

    async def _consult(self, task: TaskSpec, action: Action, *arguments: object) -> Any:
        try:
            return await self.work(task, action, arguments)
        except Setback as setback:
            is_death = setback.cause == "interrupted"
            raise InputError(f"Cannot load {task.name}. " * is_death + setback.reason) from None

    async def _ask(
        self, task: TaskSpec, action: Action, arguments: tuple[Any, ...], on_notice: Notify | None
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
