"""What a worker process can be asked."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from heuristry.tasks.spec import TaskSpec

Action = Literal[
    "describe",
    "score",
    "rescore",
    "pictures",
    "sample",
    "prepare",
    "references",
    "experiment",
    "check",
    "discover",
    "remarks",
]


@dataclass(frozen=True)
class WorkerRequest:
    """It carries the spec only if the worker may not have it."""

    key: str
    spec: TaskSpec | None
    action: Action
    arguments: tuple[Any, ...]

    @classmethod
    def of(cls, task: TaskSpec, action: Action, *arguments: object) -> Self:
        return cls(task.key, task, action, arguments)
