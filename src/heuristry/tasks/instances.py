"""Drawing a task's instances, and describing the task with them."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from heuristry.core.description import Split, TaskDescription
from heuristry.errors import InputError
from heuristry.tasks.definition import Definition
from heuristry.tasks.digests import digest
from heuristry.tasks.resources import libraries
from heuristry.tasks.sizes import sizes
from heuristry.tasks.spec import SPLITS, TaskSpec

_STATED = "version", "description", "objective", "maximise", "baseline_name", "timeout"


def draw(task: Definition, split: str) -> Sequence[Any]:
    random.seed(SPLITS.index(split))
    np.random.seed(SPLITS.index(split))
    found = task.instances(split)
    if isinstance(found, Mapping) or hasattr(found, "columns"):
        raise InputError(f"`instances` must give a list, not a {type(found).__name__}.")
    return [] if found is None else list(found)


def name_of(instance: Any) -> str:
    name = getattr(instance, "name", "")
    return name if isinstance(name, str) else ""


def parted(instances: Sequence[Any], share: float, validates: bool) -> dict[str, Sequence[Any]]:
    """The user's instances by split. Those held out are spread evenly through the files."""

    def in_two(whole: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        parts: tuple[list[Any], list[Any]] = [], []
        for number, instance in enumerate(whole):
            parts[int((number + 1) * share) > int(number * share)].append(instance)
        return parts

    rest, test = in_two(instances)
    train, val = in_two(rest) if validates else (rest, [])
    return {"train": train, "val": val, "test": test}


def describe(
    spec: TaskSpec,
    task: Definition,
    sets: Mapping[str, Sequence[Any]],
    name: Callable[[Any], str],
    **facts: Any,
) -> TaskDescription:
    return spec.described(
        task,
        **{name: getattr(task, name) for name in _STATED} | facts,
        baseline=task.baseline_source(),
        sizes=sizes(sets["train"]),
        libraries=libraries(),
        instances={
            split: Split(len(found), digest(found), tuple(filter(None, map(name, found))))
            for split, found in sets.items()
        },
    )
