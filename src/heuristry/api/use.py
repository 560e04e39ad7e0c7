"""Using a run's best program: on new instances, and as a folder of its own."""

import contextlib
import json
import os
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path
from typing import Any

from heuristry.audit.archive import Archive
from heuristry.core.concurrency import together
from heuristry.core.files import holds
from heuristry.core.logs import log as _log
from heuristry.core.messages import CallFailure, EvaluationResult, Trial
from heuristry.core.options import Options, section
from heuristry.errors import HeuristryError, InputError
from heuristry.evaluation import compiler
from heuristry.evaluation.pool import WorkerPool
from heuristry.events.codec import decode
from heuristry.events.log import Source
from heuristry.projections.state import Record
from heuristry.report import deliverables
from heuristry.runs import records, settings, stored_task
from heuristry.sandbox import folders
from heuristry.tasks.builtin.catalogue import built_in
from heuristry.tasks.files.folders import require_none
from heuristry.tasks.locate import instance_files
from heuristry.tasks.own.openevolve import FolderProblem
from heuristry.tasks.spec import BESIDE, BUILT_IN, FORM, PROBLEMS, SETTINGS_FILE, TaskSpec

Document = dict[str, Any]


@dataclass(frozen=True)
class _Winner:
    task: TaskSpec
    code: str
    record: Record | None


async def solve(
    source: str,
    places: list[Path],
    seconds: float | None,
    seed: int | None,
    output: Path | None,
    trusted: bool,
    options: Options,
) -> Document:
    """Each file is solved by itself, so that one failure spoils no other."""
    if others := [key for key in options if not key.startswith("task.")]:
        raise InputError(f"`solve` takes only the settings task.*, and not {others[0]}.")
    if seconds is not None and not 0 < seconds <= 10**6:
        raise InputError("--seconds must be a positive number, up to a million.")
    winner, seed = _winner(source, trusted), settings.top_level({"seed": seed or 0}).seed
    if winner.task.kind not in ("builtin", "file"):
        raise InputError(
            f"Run {source} is about one model or one program, and takes no instance files."
        )
    form = winner.record and winner.record.state.task.form
    task = replace(winner.task, settings={**winner.task.settings, **section(options, "task.")})
    tasks = _for_each_file(task, places, {FORM: json.dumps(form).encode()} if form else {})
    trial = Trial(winner.code, "train", seed, seconds=seconds, detailed=True)
    found: dict[str, list[Document]] = {}

    async def one(name: str) -> None:
        try:
            result = await pool.evaluate(tasks[name], trial)
        except CallFailure as failure:
            result = EvaluationResult("error", error=f"On {name}: {failure.reason}")
        shared = {"status": result.status, "error": result.error}
        blank = {"name": Path(name).stem, "objective": None, "gap_percent": None, "solution": None}
        pairs = zip(result.rows or [blank], result.times or [result.seconds], strict=True)
        found[name] = [
            row | shared | {"instance": row["name"], "seconds": took} for row, took in pairs
        ]
        for number, solution in enumerate(result.solutions if output and result.rows else ()):
            try:
                for drawn in await pool.draw(tasks[name], "train", number, [solution]):
                    found[name][number]["svg"] = drawn["svg"]
            except InputError as error:
                _log.warning(f"There is no picture of {name}. {error}")
        outcome = result.status if result.objective is None else f"{result.objective:.10g}"
        _log.info(f"[{len(found)}/{len(tasks)}] {name}: {outcome}")

    async with WorkerPool() as pool:
        faults = []
        for task in tasks.values():  # All that cannot be read are refused before any is solved.
            try:
                await pool.explain(task)
                await pool.references(task, "train", 1)
            except InputError as error:
                faults.append(str(error))
        require_none(list(dict.fromkeys(faults)))
        if output:
            write_files(output, {})
        if winner.record is None or winner.record.state.task.is_solver:
            _log.info("Solving. A solver in C++ is compiled first, unless it has been before.")
            await pool.prepare(task, winner.code)
        async with together() as group:
            for name in tasks:
                group.create_task(one(name))
    rows = [row for name in tasks for row in found[name]]
    keys = "instance", "status", "objective", "gap_percent", "seconds", "solution", "error"
    return {
        "results": [{key: row[key] for key in keys} for row in rows],
        "references": sorted({row.get("reference_name") for row in rows} - {None}),
        "files": write_files(output, deliverables.solutions(rows)) if output else [],
    }


async def package(source: str, folder: Path, trusted: bool) -> list[str]:
    winner = _winner(source, trusted)
    if winner.record is None or winner.task.kind not in ("builtin", "file"):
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
    winner = _winner(name, trusted=True)  # Nothing is run.
    assert winner.record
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


def _winner(source: str, trusted: bool) -> _Winner:
    if source in PROBLEMS:
        return _Winner(
            TaskSpec("builtin", source, {}, stored_task.is_confined()), _shipped(source), None
        )
    with contextlib.ExitStack() as stack:
        log: Source
        if Path(source).is_file() or "/" in source:
            log = stack.enter_context(contextlib.closing(Archive(Path(source))))
        else:
            log = stored = stack.enter_context(records.opened(source))
            trusted = trusted or stored.provenance().trusted
        record = Record.of(decode(log.entries()))
        if (best := record.state.best_candidate) is None:
            raise HeuristryError(f"Run {source} has no valid result. See `heuristry log {source}`.")
        return _Winner(
            stored_task.load(log, record.state, stored_task.is_confined(), trusted),
            best.code,
            record,
        )


def _shipped(name: str) -> str:
    """The winner of the run in `examples/runs`, as the model wrote it."""
    if compiler.find():
        return (
            resources.files("heuristry.tasks.builtin")
            .joinpath(f"solvers/{name}.cpp")
            .read_text("utf-8")
        )
    problem = built_in(name)()
    _log.warning(
        f"The {name} solver needs a C++ compiler (apt install g++), and there is none. "
        f"This is only {problem.baseline_name}, which is far worse."
    )
    return str(problem.baseline_source())


def _for_each_file(
    task: TaskSpec, places: list[Path], more: dict[str, bytes]
) -> dict[str, TaskSpec]:
    """In the order given."""
    is_benchmark = task.kind == "builtin" and task.name in BUILT_IN
    own = task.own_files if task.kind == "file" else {}
    drawn = ("size", "count") if task.kind == "builtin" else ()
    options = {key: value for key, value in task.settings.items() if key not in drawn} | {
        "hold_out": 0
    }
    instance_files(places, not is_benchmark)  # It refuses two files of one name.
    found = {}
    for files in (instance_files([place], not is_benchmark, quiet=True) for place in places):
        beside = {name: content for name, content in files.items() if name.startswith(BESIDE)}
        for name in (name for name in files if name not in beside):
            chosen = own | more | beside | {name: files[name]}
            found[Path(name).name] = replace(task, settings=options, files=chosen, validates=False)
    if not found:
        raise InputError("Name at least one instance file.")
    return found


def write_files(folder: Path, files: dict[str, bytes]) -> list[str]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    return [str(folder / name) for name in files]
