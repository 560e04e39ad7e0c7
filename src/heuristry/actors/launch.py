"""Putting a run into a team's hands, for the first time or again."""

import contextlib
import functools
import itertools
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path

from heuristry.actors.team import Team
from heuristry.core.logs import log as _log
from heuristry.core.machine import memory_mb
from heuristry.core.messages import Trial
from heuristry.core.options import Options
from heuristry.core.settings import Settings
from heuristry.errors import FencedError, InputError
from heuristry.evaluation.pool import WorkerPool
from heuristry.events.blobs import Blobs
from heuristry.events.log import Log
from heuristry.events.store import Store
from heuristry.events.types import Commit, Event, TaskRevised
from heuristry.events.writer import Writer
from heuristry.methods.engine.candidates import new_incumbent, proposal
from heuristry.methods.scoring import record_baseline
from heuristry.projections.record import Record
from heuristry.projections.state import State
from heuristry.runs import forecast, settings, stored_task
from heuristry.runs.plan import Plan
from heuristry.runs.records import Snapshot
from heuristry.tasks.locate import start_text
from heuristry.tasks.spec import TaskSpec

Watcher = Callable[[Snapshot, Commit], None]
# Called if the user's task has been edited since the run stored it. It gives the task to use.
OnEdits = Callable[[WorkerPool, Log, State, TaskSpec], Awaitable[TaskSpec]]


@dataclass(frozen=True)
class Opening:
    """A run's first commit, yet to be stored."""

    task: TaskSpec
    events: list[Event]
    blobs: Blobs


async def prepare(pool: WorkerPool, plan: Plan, first: Path | None) -> Opening:
    """Load the task, score its baseline, and read the heuristic or solution to start from."""
    text = start_text(plan.task, first) if first else None
    await pool.explain(task := await pool.completed(plan.task))
    state = State(started := plan.started(await pool.describe(task)))
    events: list[Event] = [started]
    blobs = _files(task)
    if task.kind != "mip":
        if state.task.baseline:
            baseline = await pool.evaluate_or_refuse(
                task, Trial(state.task.baseline, "train", state.solver_seed)
            )
            if baseline.objective is None:
                raise InputError(f"The task's own baseline failed: {baseline.error}")
            events.append(record_baseline(baseline, blobs))
        elif text is None and not plan.method.jobs:
            raise InputError("This problem has no baseline to tune. Give a solver with --start.")
        if text is None and (task.kind == "folder" or not plan.method.jobs):
            text = state.task.baseline
        if text is not None:
            events.append(proposal(state, 0, "start", "start", text, "The starting point."))
    elif first and text is not None:
        report, solution = await pool.check(task, first.name, text)
        if solution is None:
            raise InputError(f"{first} is not a feasible solution. {report['reason']}")
        events += new_incumbent(state, 0, solution, blobs)
    if plan.settings.prompts:
        forecast.require_sound_prompts(events)
    return Opening(
        replace(task, settings=state.task.settings, validates=bool(state.task.val.count)),
        events,
        blobs,
    )


async def begin(
    team: Team, store: Store, plan: Plan, name: str | None, first: Path | None, watcher: Watcher
) -> Snapshot:
    """Search until the run stops. Nothing is stored unless the run can begin."""
    opening = await prepare(team.pool, plan, first)
    chosen = plan.settings.amended({"task": opening.task.settings})
    async with _ready(team, store, chosen) as pool:
        with contextlib.closing(claim(store, name, opening.task)) as writer:
            commit = writer.commit(opening.events, opening.blobs)
            run = Snapshot(writer.log.name, Record(commit), is_live=True)
            (watch := functools.partial(watcher, run))(commit)
            await team.drive(writer, run.record, opening.task, pool, [], watch)
    return run


async def resume(
    team: Team,
    writer: Writer,
    record: Record,
    options: Options,
    watcher: Watcher,
    on_edits: OnEdits | None,
) -> None:
    """Search until the run stops again."""
    log, state = writer.log, record.state
    foreign, trusted = log.provenance()
    task = stored_task.load(log, state, True, trusted)
    is_first_resume_here = foreign > 0 and record.resumed_at <= foreign
    new = settings.resumed(state, options, is_foreign=is_first_resume_here)
    settings.require_keys(new)
    task, revisions = replace(task, confined=new.sandbox == "on"), settings.amendment(state, new)
    if on_edits and stored_task.edited(log, task):
        task = await on_edits(team.pool, log, state, task)
        writer.put(_files(task))
        revisions.append(TaskRevised((await team.pool.describe(task)).stored()))
    else:
        stored_task.require_same_scoring(state.task, await team.pool.describe(task))
    watch = functools.partial(watcher, Snapshot(log.name, record, is_live=True))
    async with _ready(team, log.store, new) as pool:
        await team.drive(writer, record, task, pool, revisions, watch)


async def refuse_edits(pool: WorkerPool, log: Log, state: State, task: TaskSpec) -> TaskSpec:
    files = ", ".join(stored_task.edited(log, task))
    raise InputError(
        f"The task has changed since this run began: {files}. Add "
        "`--edits ignore` to go on with the run's own copy, or `--edits adopt` to take the new one "
        "if it scores every candidate as before. Or start a new run, with --start."
    )


def claim(store: Store, name: str | None, task: TaskSpec) -> Writer:
    """The writer of a run that does not exist yet: `name`, or the task's with a number."""
    stem = re.sub(r"^\W+|[^\w-]", "", task.name.partition(".")[0])[:100] or "run"
    for choice in [name] if name else (f"{stem}-{n}" for n in itertools.count(1)):
        log = Log(store, choice)
        with contextlib.suppress(FencedError):
            if not log.exists():
                writer = Writer(log)
                if not log.exists():
                    return writer
                writer.close()
    raise InputError(f"Another process has just taken the name {name}. Give another --name.")


@contextlib.asynccontextmanager
async def _ready(team: Team, store: Store, chosen: Settings) -> AsyncIterator[WorkerPool]:
    for risk in store.risks():
        _log.warning(f"Redis at {store.place} is not safe for runs. {risk}")
    if chosen.sandbox == "off":
        _log.warning("The sandbox is off: model-written code can reach your files and network.")
    if (wanted := chosen.task.get("memory", 0)) > memory_mb() and not chosen.dask:
        _log.warning(
            f"A candidate may use {wanted} MB, but only {memory_mb()} MB are allowed here, so one "
            "could get this whole run killed. A new run can have a lower task.memory."
        )
    pool = await team.pool_at(chosen.dask)
    async with team.models.ready(chosen.models.values()):
        yield pool


def _files(task: TaskSpec) -> Blobs:
    return Blobs({task.digests[name]: content for name, content in task.files.items()})
