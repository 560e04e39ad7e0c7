"""Starting, submitting and resuming runs."""

import contextlib
from pathlib import Path
from typing import Literal

from heuristry.actors import launch
from heuristry.actors.launch import Watcher
from heuristry.actors.team import Team
from heuristry.audit import rerun
from heuristry.core.logs import log as _log
from heuristry.core.options import Options
from heuristry.errors import InputError
from heuristry.evaluation.pool import WorkerPool
from heuristry.events import queue
from heuristry.events.log import Log
from heuristry.events.store import Store
from heuristry.events.types import Commit, RunStopped
from heuristry.events.writer import Writer
from heuristry.projections.record import Record
from heuristry.projections.state import State
from heuristry.runs import records, settings, stored_task
from heuristry.runs.plan import plan_run
from heuristry.runs.records import Snapshot
from heuristry.tasks.spec import TaskSpec

Edits = Literal["refuse", "ignore", "adopt"]  # What to do if the user's task has been edited.


async def start(
    task: str, options: Options, name: str | None, first: Path | None, watcher: Watcher
) -> Snapshot:
    """Search until the run stops. `first` is a heuristic or a solution to start from."""
    plan = plan_run(task, options)
    settings.require_keys(plan.settings)
    with Store() as store:
        records.require_free(store, name)
        async with Team() as team:
            return await launch.begin(team, store, plan, name, first, watcher)


async def submit(task: str, options: Options, name: str | None, first: Path | None) -> Snapshot:
    """Store a run for a service to work on, now or later."""
    plan = plan_run(task, options, served=True)
    with Store() as store:
        records.require_free(store, name)
        async with WorkerPool() as pool:
            opening = await launch.prepare(pool, plan, first)
        with contextlib.closing(launch.claim(store, name, opening.task)) as writer:
            queue.add(writer.log)
            events = [*opening.events, RunStopped("queued", "It awaits a service.")]
            record = Record(writer.commit(events, opening.blobs))
        if not queue.has_service(store):
            _log.info("It will start when `heuristry serve` does.")
    return Snapshot(writer.log.name, record)


async def resume(name: str, options: Options, watcher: Watcher, edits: Edits) -> Snapshot:
    """Go on with a run here. One that has finished goes on only to take a change."""

    def watch(run: Snapshot, commit: Commit) -> None:
        if run.record.resumed_at == commit.number:
            queue.drop(log)  # It is this process's now, and no service's.
        watcher(run, commit)

    on_edits = {"ignore": None, "adopt": _adopt}.get(edits, launch.refuse_edits)
    with records.opened(name) as log, contextlib.closing(Writer(log)) as writer:
        run = Snapshot(name, Record.of(log.commits()))
        if options or run.standing != "finished" or (edits == "adopt" and _is_edited(log, run)):
            async with Team() as team:
                await launch.resume(team, writer, run.record, options, watch, on_edits)
    return run


def _is_edited(log: Log, run: Snapshot) -> bool:
    return bool(stored_task.edited(log, stored_task.load(log, run.record.state, True, True)))


async def _adopt(pool: WorkerPool, log: Log, state: State, old: TaskSpec) -> TaskSpec:
    """The task as it now is, if no recorded score would differ under it."""
    task = await pool.completed(stored_task.anew(old))
    stored_task.require_same_scoring(state.task, await pool.describe(task))
    check = await rerun.examine(log, list(log.commits()), state, task, pool)
    if (
        problems := [problem for _, problem in check.findings + check.unrepeatable]
        + check.unchecked
    ):
        raise InputError(f"The edited task does not score as the run's did: {problems[0]}.")
    return task
