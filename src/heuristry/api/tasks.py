"""Listing the built-in tasks, and starting one of the user's own."""

from importlib import resources
from pathlib import Path
from typing import Any

from heuristry.core.files import write_files
from heuristry.errors import InputError
from heuristry.tasks.builtin.catalogue import built_in, outline
from heuristry.tasks.spec import BUILT_IN, PROBLEMS, SETTINGS_FILE


def outlines(*names: str) -> list[dict[str, Any]]:
    """These built-in tasks, or else all of them."""
    return [outline(built_in(name)()) for name in names or BUILT_IN + PROBLEMS]


def new(folder: Path, solver: bool = False) -> list[Path]:
    """Write a working task, or a problem for a whole `solver`, and give the files' paths."""
    starter = resources.files("heuristry.tasks.own") / ("solver_starter" if solver else "starter")
    paths = [folder / "task.py", folder / SETTINGS_FILE]
    if taken := [path for path in paths if path.exists()]:
        raise InputError(f"{taken[0]} exists. Name another folder.")
    write_files(folder, {path.name: starter.joinpath(path.name).read_bytes() for path in paths})
    return paths
