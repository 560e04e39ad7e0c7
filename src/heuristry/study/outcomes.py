"""What each run came to, in the terms in which runs are compared."""

import contextlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from heuristry import runs, stored_tasks
from heuristry.errors import InputError
from heuristry.evaluating import score
from heuristry.events.log import Log
from heuristry.messages import Trial, Verdict
from heuristry.options import flatten
from heuristry.projections.state import Record, State
from heuristry.report import documents
from heuristry.report.timeline import Standing, trace
from heuristry.tasks.evaluator import Evaluator
from heuristry.tasks.spec import CLOSING_INSTANCES, TaskSpec

# Task settings that change what a search may do, but not what a result is worth.
_ALLOWANCES = "timeout", "memory", "read", "env", "noisy", "description", "threads", "root_time"
_SAMPLING = "name", "temperature", "max_tokens", "reasoning_effort", "brevity"


@dataclass(frozen=True)
class Outcome:
    """`scores` holds the best's verdict and the baseline's, by set, where the best is sound."""

    state: State
    status: documents.Document
    curve: list[Standing]
    scores: dict[str, tuple[Verdict, Verdict]]

    def choices(self) -> dict[str, Any]:
        """The settings that shaped the search, the seed aside."""
        settings, start = self.state.settings, self.state.graph.candidates.get(0)
        is_own = start and start.origin == "start" and start.code != self.state.task["baseline"]
        roles, fork = sampling(settings), self.status["inherited"]
        first = next(iter(roles.values()), {})
        return flatten(
            {key: str(settings[key]) for key in ("budget", "tune", "max_time", "target", "beat")}
            | {"start": start.fingerprint[:6] if start and is_own else "None"}
            | {"fork": f"{fork['run']}@{fork['commit']}" if fork else "None"}
            | {"hints": self.status["hints"], "method": settings["method"], "model": first}
            | {"roles": {role: model for role, model in roles.items() if model != first}}
        )


def sampling(settings: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """For each role, the settings that shape its replies."""
    return {role: {key: m[key] for key in _SAMPLING} for role, m in settings["models"].items()}


def sized(task: TaskSpec, size: int) -> TaskSpec:
    return replace(task, settings={**task.settings, "size": size})


async def gather(logs: Sequence[Log], sizes: Sequence[int]) -> list[Outcome]:
    """With `sizes`, each best is scored anew at each. Otherwise its closing score serves."""
    timelines = [trace(log.commits()) for log in logs]
    states = [timeline.record.state for timeline in timelines]
    tasks = [state.task | {"settings": state.settings["task"]} for state in states]
    require_comparable(dict(zip((log.name for log in logs), tasks, strict=True)), sizes)
    found = []
    async with contextlib.aclosing(Evaluator()) as evaluator:
        for log, timeline in zip(logs, timelines, strict=True):
            record = timeline.record
            scores = await _at(sizes, evaluator, log, record.state) if sizes else _closing(record)
            sound = {name: pair for name, pair in scores.items() if pair[0].objective is not None}
            status = documents.status(log.name, record, runs.standing(log, record))
            found.append(Outcome(record.state, status, timeline.curve(), sound))
    return found


def require_comparable(tasks: Mapping[str, documents.Document], sizes: Sequence[int]) -> None:
    """`tasks` holds the description of each run's task, with its settings."""
    first, one = next(iter(tasks.items()))
    for name, other in tasks.items():
        if found := difference(one, other):
            raise InputError(f"Runs {first} and {name} cannot be ranked together: {found}.")
    if sizes and (one["kind"] != "builtin" or one["files"]):
        raise InputError("Sizes can be chosen only for a built-in task on its own instances.")


def difference(one: documents.Document, other: documents.Document) -> str | None:
    one, other = json.loads(json.dumps([one, other]))  # The log gives tuples for lists.
    if one["name"] != other["name"]:
        return f"their tasks are {one['name']} and {other['name']}"
    if any(one[key] != other[key] for key in ("instances", "files", "version")):
        return "their instances, or the files that score them, differ"
    ours, theirs = one["settings"], other["settings"]
    keys = (key for key in ours if key not in _ALLOWANCES and ours[key] != theirs.get(key))
    return next((f"task.{key} is {ours[key]} and {theirs.get(key)}" for key in keys), None)


def _closing(record: Record) -> dict[str, tuple[Verdict, Verdict]]:
    best = record.state.best
    if not record.state.task["instances"].get("test", {}).get("count"):
        return {"training": (Verdict("ok", best.objective), Verdict("ok", best.baseline))}
    if best.id is None or not {best.id, None} <= record.held_out.keys():
        return {}
    ours, theirs = (
        Verdict(each.status, each.objective, each.per_instance, each.gap_percent, gaps=each.gaps)
        for each in (record.held_out[best.id], record.held_out[None])
    )
    return {"unseen": (ours, theirs)}


async def _at(
    sizes: Sequence[int], evaluator: Evaluator, log: Log, state: State
) -> dict[str, tuple[Verdict, Verdict]]:
    task = stored_tasks.load(log, state, stored_tasks.is_confined(), log.provenance().trusted)
    scores = {}
    for size in sizes if state.best.id is not None else ():
        ours, theirs = [
            await score(
                evaluator,
                sized(task, size),
                Trial(code, "test", state.solver_seed, CLOSING_INSTANCES),
            )
            for code in (state.code_of(state.best.id), state.code_of(None))
        ]
        scores[f"unseen, n = {size}"] = ours, theirs
    return scores
