"""What each run came to, in the terms in which runs are compared."""

import json
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from heuristry.core.description import TaskDescription
from heuristry.core.messages import EvaluationResult, Trial
from heuristry.core.options import flatten
from heuristry.core.settings import Settings
from heuristry.errors import InputError
from heuristry.evaluation.pool import WorkerPool
from heuristry.events.blobs import digest
from heuristry.events.log import Log
from heuristry.methods.catalogue import method_of
from heuristry.projections.record import Record
from heuristry.projections.state import State
from heuristry.report import documents
from heuristry.report.timeline import Standing, trace
from heuristry.runs import stored_task
from heuristry.runs.records import Snapshot
from heuristry.tasks.spec import TEST_INSTANCES

# Task settings that change what a search may do, but not what a result is worth.
_MEANS = "timeout", "threads", "root_time", "probe_time", "language"
_RESOURCES = (
    *(*_MEANS, "memory", "read", "env", "noisy", "description", "finite"),
    *("columns", "ignore", "sheet", "depot"),  # What they change shows in the instances.
)
LIMITS = "tune", "max_time", "patience", "target", "beat"  # Those of a search, beside its budget.
_SAMPLING = {"name", "temperature", "max_tokens", "reasoning_effort", "brevity", "weight"}


@dataclass(frozen=True)
class Outcome:
    """`scores` holds the best's result and the baseline's, by set, where the best is sound."""

    state: State
    status: documents.Document
    curve: list[Standing]
    scores: dict[str, tuple[EvaluationResult, EvaluationResult]]

    def choices(self) -> dict[str, Any]:
        """The settings that shaped the search, the seed aside."""
        settings, start = self.state.settings, self.state.graph.candidates.get(0)
        is_own = start and start.origin == "start" and start.code != self.state.task.baseline
        roles, fork = sampling(settings), self.status["inherited"]
        first = next(iter(roles.values()), {})
        return flatten(
            {key: str(getattr(settings, key)) for key in ("budget", *LIMITS)}
            | {"task": {key: str(settings.task.get(key)) for key in _MEANS}}
            | {"start": start.fingerprint[:6] if start and is_own else "None"}
            | {"fork": f"{fork['run']}@{fork['commit']}" if fork else "None"}
            | {"source": _mark(settings.own_method and settings.own_method.source)}
            | {"prompts": _mark(settings.prompts)}
            | {"hints": self.status["hints"], "method": method_settings(self.state), "model": first}
            | {"roles": {role: model for role, model in roles.items() if model != first}}
        )


def _mark(texts: object) -> str:
    return digest(json.dumps(texts).encode())[:6] if texts else "None"


def method_settings(state: State) -> dict[str, Any]:
    """With those that were added since the run was stored."""
    return dict(method_of(state).settings_of(state).model_dump())


def sampling(settings: Settings) -> dict[str, dict[str, Any]]:
    """For each role, the settings that shape its replies."""
    return {role: m.model_dump(include=_SAMPLING) for role, m in settings.models.items()}


async def gather(logs: Sequence[Log], sizes: Sequence[int]) -> list[Outcome]:
    """With `sizes`, each best is scored anew at each. Otherwise its test score serves."""
    timelines = [trace(log.commits()) for log in logs]
    tasks = {log.name: record.state.task for log, (record, _) in zip(logs, timelines, strict=True)}
    require_comparable(tasks, sizes)
    found = []
    async with WorkerPool() as pool:
        for log, (record, curve) in zip(logs, timelines, strict=True):
            scores = await _at(sizes, pool, log, record.state) if sizes else _tested(record)
            sound = {name: pair for name, pair in scores.items() if pair[0].objective is not None}
            status = documents.status(Snapshot(log.name, record))
            found.append(Outcome(record.state, status, curve, sound))
    return found


def require_comparable(tasks: Mapping[str, TaskDescription], sizes: Sequence[int]) -> None:
    """`tasks` holds each run's task, by the run's name."""
    first, one = next(iter(tasks.items()))
    for name, other in tasks.items():
        if found := difference(one, other):
            raise InputError(f"Runs {first} and {name} cannot be ranked together: {found}.")
    if sizes and (one.kind != "builtin" or one.files):
        raise InputError("Sizes can be chosen only for a built-in task on its own instances.")


def difference(one: TaskDescription, other: TaskDescription) -> str | None:
    if one.name != other.name:
        return f"their tasks are {one.name} and {other.name}"
    scoring = operator.attrgetter("train", "test", "files", "version")
    if scoring(one) != scoring(other):
        return "their instances, or the files that score them, differ"
    # The log gives tuples for lists.
    ours, theirs = json.loads(json.dumps([one.settings, other.settings]))
    shared = (key for key in ours if key in theirs and key not in _RESOURCES)
    keys = (key for key in shared if ours[key] != theirs[key])
    return next((f"task.{key} is {ours[key]} and {theirs[key]}" for key in keys), None)


def _tested(record: Record) -> dict[str, tuple[EvaluationResult, EvaluationResult]]:
    best = record.state.best
    if not record.state.task.test.count:
        return {
            "training": (
                EvaluationResult("ok", best.objective),
                EvaluationResult("ok", best.baseline),
            )
        }
    if not documents.held_out(record):
        return {}
    ours, theirs = (
        EvaluationResult(it.status, it.objective, it.per_instance, it.gap_percent, gaps=it.gaps)
        if it
        else EvaluationResult("error")
        for it in (record.held_out[best.id], record.held_out.get(None))
    )
    return {"unseen": (ours, theirs)}


async def _at(
    sizes: Sequence[int], pool: WorkerPool, log: Log, state: State
) -> dict[str, tuple[EvaluationResult, EvaluationResult]]:
    task = stored_task.load(log, state, stored_task.is_confined(), log.provenance().trusted)
    scores, seed = {}, state.solver_seed
    for size in sizes if state.best.id is not None else ():
        ours, theirs = [
            await pool.evaluate_or_refuse(
                task.sized(size), Trial(code, "test", seed, TEST_INSTANCES)
            )
            for code in (state.code_of(state.best.id), state.code_of(None))
        ]
        scores[f"unseen, n = {size}"] = ours, theirs
    return scores
