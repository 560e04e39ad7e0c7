"""From what a user names as TASK to a spec that holds all its files."""

import os
from collections.abc import Iterator
from pathlib import Path

import yaml

from heuristry.errors import InputError
from heuristry.options import Options, read_bytes, read_text, require_known, section
from heuristry.tasks.spec import BUILT_IN, LARGEST_OWN, TaskSpec, is_model_file

LARGEST_MODEL = 256 << 20
SETTINGS_FILE = "heuristry.toml"
_CONFIG = "config*.y*ml"  # The one with the shortest name is read.
_MOST_FILES = 2000
_NOT_PART_OF_A_PROBLEM = "__pycache__", "openevolve_output", "checkpoints", "node_modules", "venv"


def gather(task: str, options: Options, confined: bool) -> TaskSpec:
    """For a task file, this is only the start: a worker finds out which other files it reads."""
    path, settings = Path(task), section(options, "task.")
    places = options.get("instances") or []
    places = [
        Path(str(each)) for each in (places if isinstance(places, list | tuple) else [places])
    ]
    if task in BUILT_IN:
        return TaskSpec("builtin", task, settings, confined, _instance_files(places))
    if not path.exists() and not path.suffix and len(path.parts) < 2:
        require_known([task], BUILT_IN, "task")
    if places:
        raise InputError("--instances goes with a built-in task.")
    if is_model_file(task):
        files = {path.name: read_bytes(path, LARGEST_MODEL)}
        return TaskSpec("mip", path.name, settings, confined, files)
    path = path.resolve()
    if is_folder_problem(path):
        settings = _configuration(path) | settings
        return TaskSpec(
            "folder", path.name, settings, confined, dict(_folder_files(path)), str(path)
        )
    file = path / "task.py" if path.is_dir() else path
    if file.suffix != ".py" or not file.is_file():
        raise InputError(
            f"{task} is no task. Name a built-in one, a .py file, a folder with task.py or with "
            "evaluator.py, or a model file: .mps, .lp, .nl or .osil, which may be gzipped."
        )
    name = file.parent.name if file.name == "task.py" else file.stem
    return TaskSpec("file", name, settings, confined, {}, str(file))


def is_folder_problem(path: Path) -> bool:
    """Whether it is in OpenEvolve's form."""
    has_program = any(path.glob("initial_program.*")) or not (path / "task.py").is_file()
    return (path / "evaluator.py").is_file() and has_program


def settings_file(task: str) -> Path | None:
    """The settings that stand beside a task of the user's."""
    path = Path(task)
    file = (path.parent if path.name == "task.py" else path) / SETTINGS_FILE
    return file if task not in BUILT_IN and file.is_file() else None


def start_text(spec: TaskSpec, path: Path) -> str:
    return read_text(path, LARGEST_MODEL) if spec.kind == "mip" else read_text(path)


def _configuration(folder: Path) -> Options:
    """What config.yaml says of the problem. The file may hold a key, so it is not kept."""
    file = min(
        folder.glob(_CONFIG),
        key=lambda each: (len(each.name), each),
        default=folder / "config.yaml",
    )
    try:
        config = (yaml.safe_load(read_text(file)) if file.is_file() else None) or {}
        found = {
            "description": (config.get("prompt") or {}).get("system_message"),
            "timeout": (config.get("evaluator") or {}).get("timeout"),
        }
    except (yaml.YAMLError, AttributeError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{file} is not valid YAML{f' at line {mark.line + 1}' if mark else ''}."
        ) from None
    return {key: value for key, value in found.items() if value is not None}


def _folder_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    room, count = LARGEST_OWN, 0
    for parent, inner, names in os.walk(folder):
        inner[:] = sorted(n for n in inner if n not in _NOT_PART_OF_A_PROBLEM and n[0] != ".")
        for path in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            is_settings = path.parent == folder and (
                path.match(_CONFIG) or path.name == SETTINGS_FILE
            )
            if path.is_file() and not is_settings:
                room, count = room - path.stat().st_size, count + 1
                if room < 0 or count > _MOST_FILES:
                    raise InputError(
                        f"{folder} holds over {LARGEST_OWN >> 20} MB or {_MOST_FILES} files. "
                        "Move large data elsewhere, and name its folder in task.read."
                    )
                yield path.relative_to(folder).as_posix(), read_bytes(path, LARGEST_OWN)


def _instance_files(places: list[Path]) -> dict[str, bytes]:
    """Each file that is named, and the instance files directly in each folder."""
    if not places:
        return {}
    from heuristry.tasks.files import is_instance_file  # These import NumPy.
    from heuristry.tasks.problems import LARGEST_FILE

    files: dict[str, bytes] = {}
    for place in places:
        found = [place]
        if place.is_dir():
            found = [p for p in sorted(place.iterdir()) if p.is_file() and is_instance_file(p.name)]
        if not found:
            raise InputError(f"{place} holds no instance file.")
        for path in found:
            content = read_bytes(path, LARGEST_FILE)
            if files.setdefault(path.name, content) != content:
                raise InputError(f"Two different instance files are named {path.name}. Rename one.")
            if sum(map(len, files.values())) > LARGEST_MODEL:
                raise InputError(
                    f"The instance files pass the limit of {LARGEST_MODEL >> 20} MB in all."
                )
    return dict(sorted(files.items()))
