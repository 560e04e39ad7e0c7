"""The trusted worker process: it owns instances, kernels and scoring, and runs no candidate."""

import math
import random
import time
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cloudpickle
import numpy as np

from heuristry.errors import TaskError
from heuristry.messages import Setback, Status, Trial
from heuristry.processes import serve
from heuristry.sandbox.host import CandidateError, Sandbox, SandboxLostError
from heuristry.sandbox.wire import InvalidAnswerError, Limits
from heuristry.tasks.catalogue import TaskSpec
from heuristry.tasks.task import SPLITS

_TASKS_KEPT = 8


@dataclass(frozen=True)
class Shard:
    """A fixed slice of a trial's instances. `used` is the time that earlier ones have taken."""

    task: TaskSpec
    trial: Trial
    index: int
    used: float


@dataclass(frozen=True)
class Scores:
    """A shard's result, with the trial's number of `shards` and its time `limit`."""

    status: Status
    error: str | None
    objectives: list[float]
    seconds: float
    shards: int
    limit: float


class _Bench:
    """A task, ready to score on."""

    def __init__(self, spec: TaskSpec) -> None:
        self.task = spec.build()
        self.names = self.task.interface()[0], *self.task.aliases
        self.adapter = cloudpickle.dumps(adapter) if (adapter := self.task.adapter()) else None
        self.limits = Limits(spec.confined, self.task.memory)
        self._splits: dict[str, Sequence[Any]] = {}

    def instances(self, split: str) -> Sequence[Any]:
        if split not in self._splits:
            self._splits[split] = self.task.instances(split)
        return self._splits[split]


class Worker:
    def __init__(self) -> None:
        self._benches: dict[str, _Bench] = {}
        self._sandbox: Sandbox | None = None

    def answer(self, request: Shard | TaskSpec) -> Scores | Setback | None:
        try:
            if isinstance(request, Shard):
                return self._score(request)
            self._sandbox_for(self._bench(request).limits)
            return None
        except SandboxLostError:
            self._close_sandbox()
            return Setback("interrupted", "The sandbox server died.")
        except TaskError as error:
            return Setback("fatal", str(error))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{place.filename}, line {place.lineno}"
            return Setback("fatal", f"The task failed at {where}: {type(error).__name__}: {error}")

    def _score(self, shard: Shard) -> Scores:
        bench, trial = self._bench(shard.task), shard.trial
        task, instances = bench.task, bench.instances(trial.split)
        limit = task.timeout * max(1, len(instances) / len(bench.instances("train")))
        numbers = range(len(instances))[shard.index * task.shard :][: task.shard]
        sandbox = self._sandbox_for(bench.limits)

        status: Status = "ok"
        error, objectives = None, []
        started = time.monotonic()
        try:
            with sandbox.guest(trial.code, limit - shard.used) as heuristic:
                for number in numbers:
                    heuristic.load(bench.names, _seed(trial, number), bench.adapter)
                    solution = task.solve(instances[number], heuristic)
                    objectives.append(float(task.score(instances[number], solution)))
                    if not math.isfinite(objectives[-1]):
                        raise InvalidAnswerError(f"The score is {objectives[-1]}.")
                    heuristic.time_left()
        except CandidateError as failure:
            status, error = failure.status, str(failure)
        except InvalidAnswerError as failure:
            status, error = "invalid", str(failure)
        shards = math.ceil(len(instances) / task.shard)
        return Scores(status, error, objectives, time.monotonic() - started, shards, limit)

    def _bench(self, spec: TaskSpec) -> _Bench:
        key = repr(spec)
        self._benches[key] = self._benches.pop(key) if key in self._benches else _Bench(spec)
        if len(self._benches) > _TASKS_KEPT:
            del self._benches[next(iter(self._benches))]
        return self._benches[key]

    def _sandbox_for(self, limits: Limits) -> Sandbox:
        if self._sandbox is None or self._sandbox.limits != limits:
            self._close_sandbox()
            self._sandbox = Sandbox(limits)
        return self._sandbox

    def _close_sandbox(self) -> None:
        if self._sandbox:
            self._sandbox.close()
            self._sandbox = None


def _seed(trial: Trial, number: int) -> int:
    """Seed the solver for one instance, and give the candidate a seed that tells nothing of it."""
    key = [trial.seed, SPLITS.index(trial.split), number]
    solver, candidate = np.random.SeedSequence(key).generate_state(2).tolist()
    random.seed(solver)
    np.random.seed(solver)
    return int(candidate)


def main() -> None:
    serve(Worker().answer)
