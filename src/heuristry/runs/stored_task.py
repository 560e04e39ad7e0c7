"""A stored run's task: whether to trust it, and whether its original has been edited."""

import operator
import os
from dataclasses import replace
from pathlib import Path

from heuristry.core.description import TaskDescription
from heuristry.core.files import read_bytes
from heuristry.errors import InputError
from heuristry.events.log import Source, began_here
from heuristry.projections.state import State
from heuristry.tasks.locate import locate
from heuristry.tasks.spec import LARGEST_MODEL, TaskSpec, is_plain_path

# A run that was stored without their setting `finite` keeps the scoring that it began with.
_ONCE_FINITE = "bpp-online", "bpp-aco", "tsp-gls", "fssp-gls"


def is_confined() -> bool:
    """Whether to use the sandbox for a stored run's code. The run's own setting has no say."""
    return os.environ.get("HEURISTRY_SANDBOX") != "off"


def load(source: Source, state: State, confined: bool, trusted: bool) -> TaskSpec:
    """A run's task, from the run alone."""
    task = state.task
    if task.needs_trust and not trusted:
        raise InputError(
            "This run came from a file, and its task brings code or asks for your files. "
            "If you trust it, import or audit it with --trust-task."
        )
    if not all(map(is_plain_path, [task.name, *task.files])):
        raise InputError("The run's task has a file whose path is not allowed.")
    files = {name: source.blob(digest) for name, digest in task.files.items()}
    is_lenient = task.kind == "builtin" and task.name in _ONCE_FINITE
    settings = {"finite": True} | task.settings if is_lenient else task.settings
    return TaskSpec(
        task.kind, task.name, settings, confined, files, task.origin, bool(task.val.count)
    )


def require_same_scoring(then: TaskDescription, now: TaskDescription) -> None:
    scoring = operator.attrgetter("version", "instances", "maximise", "function")
    if scoring(now) != scoring(then):
        raise InputError(
            f"The instances or the scoring of {then.name} have changed since this run began, so "
            "new scores would not compare with its old ones. Start a new run from its best "
            "candidate, with --start."
        )


def edited(source: Source, task: TaskSpec) -> list[str]:
    """The stored files of the user's own task that now read otherwise where they came from."""
    if task.origin is None or not began_here(source):
        return []
    folder = Path(task.origin).parent if task.kind == "file" else Path(task.origin)
    paths = {name: folder / name for name in task.files if (folder / name).is_file()}
    return [name for name, at in paths.items() if read_bytes(at, LARGEST_MODEL) != task.files[name]]


def anew(task: TaskSpec) -> TaskSpec:
    assert task.origin
    found = locate(task.origin, {}, task.confined)
    return replace(
        found,
        files={**found.files, **task.given_files},
        settings=task.settings,
        validates=task.validates,
    )
