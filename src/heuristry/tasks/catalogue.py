"""The built-in tasks by name, and a task's description for the log."""

import dataclasses
import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from heuristry.tasks.cvrp_aco import CvrpAco
from heuristry.tasks.task import Task
from heuristry.tasks.tsp_aco import TspAco
from heuristry.tasks.tsp_construct import TspConstruct

TASKS: dict[str, type[Task]] = {task.name: task for task in (TspConstruct, TspAco, CvrpAco)}


@dataclasses.dataclass(frozen=True)
class TaskSpec:
    """All that another process needs in order to score as this one would."""

    name: str
    settings: Mapping[str, Any]
    confined: bool

    def build(self) -> Task:
        return TASKS[self.name](**self.settings)


def outline(task: Task) -> dict[str, Any]:
    """A task as `heuristry tasks` presents it."""
    return {
        "name": task.name,
        "summary": type(task).__doc__,
        "description": task.description,
        "objective": task.objective,
        "maximise": task.maximise,
        "function": task.interface()[0],
        "baseline": task.baseline_source(),
        "settings": {
            f"task.{name}": {"default": field.default, "description": field.description}
            for name, field in type(task).model_fields.items()
        },
    }


def describe(task: Task) -> dict[str, Any]:
    """What a run records of its task, which is also all that its prompts know."""
    function, arity, signature = task.interface()
    splits = {split: task.instances(split) for split in ("train", "test")}
    return {
        "name": task.name,
        "version": task.version,
        "description": task.description,
        "objective": task.objective,
        "maximise": task.maximise,
        "function": function,
        "arity": arity,
        "signature": signature,
        "baseline": task.baseline_source(),
        "baseline_name": task.baseline_name,
        "timeout": task.timeout,
        "instances": {
            split: {"count": len(instances), "digest": _digest(instances)}
            for split, instances in splits.items()
        },
    }


def _digest(instances: object) -> str:
    return hashlib.sha256(b"".join(_pieces(instances))).hexdigest()


def _pieces(value: object) -> Iterator[bytes]:
    """The value's content, in bytes that no version of Python or NumPy would change."""
    if dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    if isinstance(value, np.ndarray):
        yield repr(value.shape).encode() + value.astype("<f8").tobytes()
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _pieces(item)
    else:
        yield f"{value};".encode()
