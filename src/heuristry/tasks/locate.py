"""From what a user names as TASK to a spec that holds all its files."""

import contextlib
from pathlib import Path

from heuristry.core.files import read_bytes, read_text
from heuristry.core.logs import log
from heuristry.core.options import Options, require_known, section
from heuristry.errors import InputError
from heuristry.tasks.own import openevolve, openevolve_config
from heuristry.tasks.spec import (
    BESIDE,
    BUILT_IN,
    GIVEN,
    LARGEST_MODEL,
    PROBLEMS,
    SETTINGS_FILE,
    TaskSpec,
    is_model_file,
)


def locate(task: str, options: Options, confined: bool) -> TaskSpec:
    """For a task file, this is only the start: a worker finds out which other files it reads."""
    path, settings = Path(task), section(options, "task.")
    given = options.get("instances") or []
    places = [Path(str(each)) for each in (given if isinstance(given, list | tuple) else [given])]
    if task in BUILT_IN:
        return TaskSpec("builtin", task, settings, confined, instance_files(places, loaded=False))
    if task in PROBLEMS and not path.joinpath("task.py").is_file():
        return TaskSpec("builtin", task, settings, confined, instance_files(places, loaded=True))
    if not path.exists() and not path.suffix and len(path.parts) < 2:
        require_known([task], BUILT_IN + PROBLEMS, "task")
    if places and (is_model_file(task) or openevolve.is_problem(path)):
        raise InputError("--instances goes with a built-in task, or with a task file.")
    if is_model_file(task):
        files = {path.name: read_bytes(path, LARGEST_MODEL)}
        return TaskSpec("mip", path.name, settings, confined, files)
    path = path.resolve()
    if openevolve.is_problem(path):
        settings = section(openevolve_config.read(path).options, "task.") | settings
        return TaskSpec(
            "folder", path.name, settings, confined, dict(openevolve.files(path)), str(path)
        )
    file = path / "task.py" if path.is_dir() else path
    if file.suffix != ".py" or not file.is_file():
        raise InputError(
            f"{task} is no task. Name a built-in one, a .py file, a folder with task.py or with "
            "evaluator.py, or a model file: .mps, .lp, .nl or .osil, which may be gzipped."
        )
    name = file.parent.name if file.name == "task.py" else file.stem
    return TaskSpec(
        "file", name, settings, confined, instance_files(places, loaded=True), str(file)
    )


def settings_file(task: str) -> Path | None:
    """The settings that stand beside a task of the user's."""
    path = Path(task)
    file = (path.parent if path.name == "task.py" else path) / SETTINGS_FILE
    return file if task not in BUILT_IN and file.is_file() else None


def start_text(spec: TaskSpec, path: Path) -> str:
    """A solution, or a program. That of a folder may be given as a folder."""
    if spec.kind == "folder":
        problem = openevolve.FolderProblem(spec)
        problem.changes(text := problem.program_in(path) if path.is_dir() else read_text(path))
        return text
    return read_text(path, LARGEST_MODEL) if spec.kind == "mip" else read_text(path)


def instance_files(places: list[Path], loaded: bool, quiet: bool = False) -> dict[str, bytes]:
    """Each file that is named, and the instance files directly in each folder.

    Those that are `loaded` from a path come with the files that may state their best known values.
    """
    if not places:
        return {}
    from heuristry.tasks.files.folders import is_instance_file  # These import NumPy.
    from heuristry.tasks.instance_types import LARGEST_FILE

    files: dict[str, bytes] = {}
    tables: dict[Path, bytes] = {}
    for place in places:
        found = [place]
        if place.is_dir():
            entries = sorted(place.iterdir())
            found = [p for p in entries if p.is_file() and is_instance_file(p.name, _start(p))]
            found = found or (sorted(place.glob("*.json")) if loaded else [])
            if found and not quiet and (others := [p.name for p in entries if p not in found]):
                more = f", and {len(others) - 20} more" * bool(others[20:])
                log.info(f"Passed over in {place}: {', '.join(others[:20])}{more}.")
        if not found:
            raise InputError(f"{place} holds no instance file.")
        for path in found:
            content = read_bytes(path, LARGEST_FILE)
            if files.setdefault(GIVEN + path.name if loaded else path.name, content) != content:
                raise InputError(f"Two different instance files are named {path.name}. Rename one.")
            if loaded and (other := path.with_suffix(".sol")).is_file() and other != path:
                files[BESIDE + other.name] = read_bytes(other, LARGEST_FILE)
            if loaded and (other := path.with_name("best-known.csv")).is_file():
                tables[other] = read_bytes(other, LARGEST_FILE)
            if sum(map(len, files.values())) > LARGEST_MODEL:
                raise InputError(f"The instance files pass the limit of {LARGEST_MODEL >> 20} MB.")
    for number, table in enumerate(dict.fromkeys(tables.values())):
        files[f"{BESIDE}best-known{f'-{number}' if number else ''}.csv"] = table
    return dict(sorted(files.items()))


def _start(path: Path) -> bytes:
    """A file that cannot be opened is refused later, if its name is that of an instance."""
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(10_000)
    return b""
