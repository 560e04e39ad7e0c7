"""What each run came to, in the terms in which runs are compared."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from heuristry import runs, sources
from heuristry.errors import InputError
from heuristry.evaluating import score
from heuristry.events.log import Log
from heuristry.messages import Trial, Verdict
from heuristry.options import flatten
from heuristry.projections.state import Record, State
from heuristry.report import documents
from heuristry.report.timeline import Standing, trace
from heuristry.tasks.evaluator import Evaluator

_INSTANCES = 64
# Task settings that change what a search may do, but not what a result is worth.
_ALLOWANCES = "timeout", "memory", "read", "env", "noisy", "description", "threads", "root_time"
_SAMPLING = "name", "temperature", "max_tokens", "reasoning_effort", "brevity"


@dataclass(frozen=True)
class Outcome:
    """`scores` holds the best's verdict and the baseline's, by set, where both are sound."""

    state: State
    status: documents.Document
    curve: list[Standing]
    scores: dict[str, tuple[Verdict, Verdict]]

    def choices(self) -> dict[str, Any]:
        """The settings that shaped the search, the seed aside."""
        settings, start = self.state.settings, self.state.graph.candidates.get(0)
        is_own = start and start.origin == "start" and start.code != self.state.task["baseline"]
        roles = {r: {key: m[key] for key in _SAMPLING} for r, m in settings["models"].items()}
        first = next(iter(roles.values()), {})
        return flatten(
            {key: str(settings[key]) for key in ("budget", "tune", "max_time", "target", "beat")}
            | {"start": start.fingerprint[:6] if start and is_own else "None"}
            | {"hints": self.status["hints"], "method": settings["method"], "model": first}
            | {"roles": {role: model for role, model in roles.items() if model != first}}
        )


async def gather(logs: Sequence[Log], sizes: Sequence[int]) -> list[Outcome]:
    """With `sizes`, each best is scored anew at each. Otherwise its closing score serves."""
    timelines = [trace(log.commits()) for log in logs]
    states = [timeline.record.state for timeline in timelines]
    for log, state in zip(logs, states, strict=True):
        if difference := _difference(states[0], state):
            raise InputError(
                f"Runs {logs[0].name} and {log.name} cannot be ranked together: {difference}."
            )
    if sizes and (states[0].task["kind"] != "builtin" or states[0].task["files"]):
        raise InputError("Sizes can be chosen only for a built-in task on its own instances.")
    found = []
    async with contextlib.aclosing(Evaluator()) as evaluator:
        for log, timeline in zip(logs, timelines, strict=True):
            record = timeline.record
            scores = await _at(sizes, evaluator, log, record.state) if sizes else _closing(record)
            sound = {k: v for k, v in scores.items() if None not in (each.objective for each in v)}
            status = documents.status(log.name, record, runs.standing(log, record))
            found.append(Outcome(record.state, status, timeline.curve(), sound))
    return found


def _difference(one: State, other: State) -> str | None:
    if one.task["name"] != other.task["name"]:
        return f"their tasks are {one.task['name']} and {other.task['name']}"
    if any(one.task[key] != other.task[key] for key in ("instances", "files", "version")):
        return "their instances, or the files that score them, differ"
    ours, theirs = one.settings["task"], other.settings["task"]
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
    task = sources.stored(log, state, sources.is_confined(), log.provenance().trusted)
    scores = {}
    for size in sizes if state.best.id is not None else ():
        sized = replace(task, settings={**task.settings, "size": size})
        ours, theirs = [
            await score(evaluator, sized, Trial(code, "test", state.solver_seed, _INSTANCES))
            for code in (state.code_of(state.best.id), state.code_of(None))
        ]
        scores[f"unseen, n = {size}"] = ours, theirs
    return scores
