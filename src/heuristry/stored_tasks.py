"""A stored run's task: whether to trust it, and whether its original has been edited."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from heuristry.errors import InputError
from heuristry.events.log import Source
from heuristry.options import read_bytes
from heuristry.projections.state import State
from heuristry.sources import LARGEST_MODEL, gather
from heuristry.tasks.spec import TaskSpec, is_plain_path


def is_confined() -> bool:
    """Whether to use the sandbox for a stored run's code. The run's own setting has no say."""
    return os.environ.get("HEURISTRY_SANDBOX") != "off"


def load(source: Source, state: State, confined: bool, trusted: bool) -> TaskSpec:
    """A run's task, from the run alone."""
    require_trust(state, trusted)
    task = state.task
    if not all(map(is_plain_path, [task["name"], *task["files"]])):
        raise InputError("The run's task has a file whose path is not allowed.")
    files = {name: source.blob(digest) for name, digest in task["files"].items()}
    return TaskSpec(
        task["kind"], task["name"], state.settings["task"], confined, files, task["origin"]
    )


def require_trust(state: State, trusted: bool) -> None:
    settings = state.settings["task"]
    is_harmless = state.task["kind"] in ("builtin", "mip") and not (
        settings.get("read") or settings.get("env")
    )
    if not (trusted or is_harmless):
        raise InputError(
            "This run came from a file, and its task brings code or asks for your files. "
            "If you trust it, import or audit it with --trust-task."
        )


def require_same_scoring(then: dict[str, Any], now: dict[str, Any]) -> None:
    if any(now[key] != then[key] for key in ("version", "instances", "maximise", "function")):
        raise InputError(
            f"The instances or the scoring of {then['name']} have changed since this run began, so "
            "new scores would not compare with its old ones. Start a new run from its best "
            "candidate, with --start."
        )


def edited(task: TaskSpec) -> list[str]:
    """The stored files of the user's own task that now read otherwise where they came from."""
    if task.origin is None:
        return []
    folder = Path(task.origin).parent if task.kind == "file" else Path(task.origin)
    paths = {name: folder / name for name in task.files if (folder / name).is_file()}
    return [
        name for name, path in paths.items() if read_bytes(path, LARGEST_MODEL) != task.files[name]
    ]


def anew(task: TaskSpec) -> TaskSpec:
    assert task.origin
    return replace(gather(task.origin, {}, task.confined), settings=task.settings)
