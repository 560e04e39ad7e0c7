"""Solving the user's instances with a shipped solver, or with a run's best program."""

from dataclasses import replace
from importlib import resources
from pathlib import Path

from heuristry.api import sources
from heuristry.core.concurrency import together
from heuristry.core.files import write_files
from heuristry.core.logs import log as _log
from heuristry.core.messages import CallFailure, EvaluationResult, Trial
from heuristry.core.options import Options, section
from heuristry.errors import InputError
from heuristry.evaluation import compiler
from heuristry.evaluation.pool import WorkerPool
from heuristry.report import deliverables
from heuristry.report.documents import Document
from heuristry.runs import settings, stored_task
from heuristry.tasks.builtin.catalogue import built_in
from heuristry.tasks.files.folders import require_none
from heuristry.tasks.locate import instance_files
from heuristry.tasks.spec import BESIDE, BUILT_IN, FORM, PROBLEMS, TaskSpec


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
    seed, more = settings.top_level({"seed": seed or 0}).seed, {}
    if source in PROBLEMS:
        task, code = TaskSpec("builtin", source, {}, stored_task.is_confined()), _shipped(source)
        is_compiled = bool(compiler.find())
    else:
        task, code, record = sources.winner_for_use(source, trusted)
        about = record.state.task
        is_compiled = about.is_solver and about.language_of(code) == "cpp"
        more = {FORM: deliverables.expectations(about)} if about.form else {}
    if task.kind not in ("builtin", "file"):
        raise InputError(
            f"Run {source} is about one model or one program, and takes no instance files."
        )
    task = replace(task, settings={**task.settings, **section(options, "task.")})
    tasks = _for_each_file(task, places, more)
    trial = Trial(code, "train", seed, seconds=seconds, detailed=True)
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
        outcome = result.status if result.objective is None else f"{result.objective:.10g}"
        _log.info(f"[{len(found)}/{len(tasks)}] {name}: {outcome}")
        for number, solution in enumerate(result.solutions if output and result.rows else ()):
            try:
                for drawn in await pool.pictures(tasks[name], "train", number, [solution]):
                    found[name][number]["svg"] = drawn["svg"]
            except InputError as error:
                _log.warning(f"There is no picture of {name}. {error}")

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
        if is_compiled:
            _log.info("Solving. The first use of a solver also takes a while to compile it.")
            await pool.prepare(next(iter(tasks.values())), code)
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
