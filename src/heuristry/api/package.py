"""Writing a run's best program into a folder."""

import os
from pathlib import Path

from heuristry.api import sources
from heuristry.core.files import holds, write_files
from heuristry.errors import InputError
from heuristry.evaluation import compiler
from heuristry.evaluation.pool import WorkerPool
from heuristry.report import deliverables
from heuristry.sandbox import folders
from heuristry.tasks.own.openevolve import FolderProblem
from heuristry.tasks.spec import SETTINGS_FILE


async def package(source: str, folder: Path, trusted: bool) -> list[str]:
    winner = sources.winner_for_use(source, trusted)
    if winner.task.kind not in ("builtin", "file"):
        raise InputError(
            "`package` takes a run that designed a solver or a heuristic. See `heuristry best`."
        )
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists, and is no empty folder. Name another.")
    sample = ""
    if winner.record.state.task.is_solver:
        async with WorkerPool(1) as pool:
            sample = await pool.sample(winner.task)
    return write_files(
        folder, deliverables.package(winner.record, winner.task.own_files, sample, compiler.FLAGS)
    )


def write_best(name: str, folder: Path, force: bool) -> list[str]:
    """The best candidate's file or, for a folder, all of that folder with the candidate in it."""
    winner = sources.winner(name, trusted=True)  # Nothing is run.
    files = {deliverables.source_name(winner.record.state.task, winner.code): winner.code.encode()}
    if winner.task.kind == "folder":
        problem = FolderProblem(winner.task)
        files = {**winner.task.files, **problem.changes(winner.code)}
        if problem.settings.editable and not os.path.lexists(folder / SETTINGS_FILE):
            files[SETTINGS_FILE] = problem.settings_file()
    present = {name for name in files if os.path.lexists(folder / name)}
    others = [name for name in files if name in present and not holds(folder / name, files[name])]
    if others and not force:
        raise InputError(
            f"{folder} has its own {', '.join(others[:5])}. Name another folder, or add --force."
        )
    new = {name: content for name, content in files.items() if name not in present}
    written = write_files(folder, new | {name: files[name] for name in others})
    folders.backdate(folder, new.keys() - winner.record.state.task.editable.keys())
    for name in (name for name, content in new.items() if content.startswith(b"#!")):
        (folder / name).chmod((folder / name).stat().st_mode | 0o100)
    return written
