"""Scoring programs on a pool of worker processes, one for each core."""

import asyncio
import itertools
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Self, cast

from heuristry import kernels
from heuristry.core.children import Child, ChildDiedError
from heuristry.core.concurrency import Claim, RateLimiter, together
from heuristry.core.description import TaskDescription
from heuristry.core.logs import log
from heuristry.core.machine import workers
from heuristry.core.messages import (
    Build,
    CallFailure,
    EvaluationResult,
    Experiment,
    Solution,
    Trial,
)
from heuristry.core.processes import Notify
from heuristry.core.races import CHECKPOINTS
from heuristry.errors import InputError
from heuristry.evaluation.requests import Action, WorkerRequest
from heuristry.evaluation.shards import Scores, combined, spent
from heuristry.tasks.spec import TaskSpec

_WORKER = "heuristry.evaluation.worker"
_BUILDS_KEPT = 16
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class WorkerPool:
    """Each instance is seeded by its number, so how many run at once changes no score."""

    lanes = 0  # Shards of one evaluation at once. By default, one for each core.

    def __init__(self, slots: int | None = None, shared: bool = False) -> None:
        """If `shared` between runs, no run, nor all MIP experiments together, gets every core."""
        environment = _ONE_THREAD | {"PYTHONHASHSEED": "0"}
        self._workers = [Child(_WORKER, environment) for _ in range(slots or workers())]
        self._idle = list(self._workers)
        self._builds: dict[str, Build] = {}  # By their source, the last used last.
        self._limiter = RateLimiter("core")
        self._claim = Claim(len(self._workers), max(1, len(self._workers) - shared))

    async def completed(self, task: TaskSpec) -> TaskSpec:
        """A task file's spec, with all the files that it turns out to read."""
        if task.kind != "file":
            return task
        # A worker may remember the file as it was.
        unique = replace(task, nonce=secrets.token_hex(4))
        return replace(task, files=await self._consult(unique, "discover"))

    async def describe(self, task: TaskSpec) -> TaskDescription:
        """What a run records of the task. One that cannot be scored here is refused."""
        return cast(TaskDescription, await self._consult(task, "describe"))

    async def explain(self, task: TaskSpec) -> None:
        """Read the user's files, and say how they were read."""
        for remark in await self._consult(task, "remarks") if task.files else ():
            log.info(remark)
        has_kernel = task.kind == "builtin" and task.name.endswith(("-aco", "-gls"))
        if has_kernel and (why := kernels.shortfall()):
            log.warning(why)

    async def check(
        self, task: TaskSpec, name: str, text: str
    ) -> tuple[dict[str, Any], Solution | None]:
        """A report on the solution file of this name and text, and the solution if it holds."""
        report, solution = await self._consult(task, "check", name, text)
        return report, solution

    async def rescore(
        self, task: TaskSpec, split: str, solutions: Sequence[Any]
    ) -> list[float] | None:
        """The objective of each stored solution, or None if one does not hold."""
        return cast(list[float] | None, await self._consult(task, "rescore", split, solutions))

    async def references(self, task: TaskSpec, split: str, count: int) -> list[float | None]:
        return cast(list[float | None], await self._consult(task, "references", split, count))

    async def pictures(
        self, task: TaskSpec, split: str, number: int, solutions: Sequence[Any]
    ) -> list[dict[str, Any]]:
        """Pictures of stored solutions of one instance, if the task draws any."""
        found = await self._consult(task, "pictures", split, number, solutions)
        return cast(list[dict[str, Any]], found)

    async def experiment(
        self, task: TaskSpec, work: Experiment, blobs: dict[str, bytes], on_solution: Notify
    ) -> EvaluationResult:
        request = WorkerRequest.of(task, "experiment", work, blobs)
        return cast(EvaluationResult, await self.work(request, on_solution))

    async def evaluate(self, task: TaskSpec, trial: Trial) -> EvaluationResult:
        """The result, or a CallFailure that is not the candidate's fault."""
        done: dict[int, Scores] = {}

        def result() -> EvaluationResult:
            return combined([done[start] for start in sorted(done)])

        async def work_through(starts: Iterator[int], size: int | None) -> None:
            for start in starts:
                built = replace(trial, build=self._builds.get(trial.code))
                request = WorkerRequest.of(task, "score", built, start, size, spent(done.values()))
                done[start] = await self.work(request)
                self._keep(trial.code, done[start].build)
                if any(scores.status != "ok" for scores in done.values()):
                    return

        # Most bad programs fail at once, so the first shard goes alone and wastes one core.
        await work_through(iter([0]), None)
        size, count = len(done[0].objectives), done[0].conditions.count
        stages = [size, *(end for end in CHECKPOINTS if trial.rival and end < count), count]
        for start, end in itertools.pairwise(stages if 0 < size < count else ()):
            rest = iter(range(start, end, size))
            async with together() as lanes:
                for _ in range(self.lanes or len(self._workers)):
                    lanes.create_task(work_through(rest, size))
            if (
                end < count
                and trial.rival
                and ((so_far := result()).status != "ok" or trial.rival.clearly_beats(so_far))
            ):
                break
        return result()

    async def prepare(self, task: TaskSpec, code: str) -> None:
        """Build a whole solver once, ahead of the evaluations that would each build it."""
        self._keep(code, await self._consult(task, "prepare", code))

    async def sample(self, task: TaskSpec) -> str:
        """An instance as a compiled solver reads it."""
        return str(await self._consult(task, "sample"))

    def _keep(self, code: str, build: Build | None) -> None:
        if build := self._builds.pop(code, None) or build:
            self._builds[code] = build
        if len(self._builds) > _BUILDS_KEPT:
            del self._builds[next(iter(self._builds))]

    async def evaluate_or_refuse(self, task: TaskSpec, trial: Trial) -> EvaluationResult:
        """As `evaluate`, outside a search, where nobody would try again after a failure."""
        try:
            return await self.evaluate(task, trial)
        except CallFailure as failure:
            raise InputError(failure.reason) from None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await asyncio.gather(*(worker.stop() for worker in self._workers))

    async def work(self, request: WorkerRequest, on_notice: Notify | None = None) -> Any:
        """Do a request when a core is granted, which is also when its clock starts."""
        claim, party = self._claim, None
        if request.spec and request.action == "experiment":
            threads = min(int(request.spec.settings.get("threads", 1)), claim.share)
            claim, party = replace(claim, weight=threads), "all experiments"
        async with self._limiter.turn(claim, party):
            return await self._ask(request, on_notice)

    async def _consult(self, task: TaskSpec, action: Action, *arguments: object) -> Any:
        try:
            return await self.work(WorkerRequest.of(task, action, *arguments))
        except CallFailure as failure:
            is_death = failure.cause == "interrupted"
            raise InputError(f"Cannot load {task.name}. " * is_death + failure.reason) from None

    async def _ask(self, request: WorkerRequest, on_notice: Notify | None) -> Any:
        worker = self._idle.pop()
        try:
            for spec in None, request.spec:
                answer = await worker.ask(replace(request, spec=spec), on_notice)
                if answer is not NotImplemented:
                    break
        except ChildDiedError as death:
            raise CallFailure("interrupted", f"A worker process {death}.") from None
        finally:
            self._idle.append(worker)
        if isinstance(answer, CallFailure):
            raise answer
        return answer
