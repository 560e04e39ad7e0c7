"""Starting and resuming runs."""

import contextlib
import functools
import itertools
import re
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from heuristry import planning, runs, sources, stored_tasks
from heuristry.actors.team import Team
from heuristry.audit import rerun
from heuristry.errors import FencedError, InputError
from heuristry.evaluating import score
from heuristry.events import queue
from heuristry.events.blobs import Blobs
from heuristry.events.log import Log
from heuristry.events.store import Store
from heuristry.events.types import (
    BaselineScored,
    Commit,
    Event,
    RunAmended,
    RunStopped,
    TaskRevised,
)
from heuristry.events.writer import Writer
from heuristry.logs import log as _log
from heuristry.messages import Trial
from heuristry.methods.automip import experiments
from heuristry.methods.candidates import proposal
from heuristry.options import Options
from heuristry.projections.state import Record, State
from heuristry.tasks.evaluator import Evaluator
from heuristry.tasks.spec import TaskSpec

Watcher = Callable[[str, Record, Commit], None]
Edits = Literal["refuse", "ignore", "adopt"]  # What to do if the user's task has been edited.


@dataclass(frozen=True)
class Opening:
    """A run's first commit, yet to be stored."""

    task: TaskSpec
    events: list[Event]
    blobs: Blobs


async def start(
    store: Store,
    task: str,
    options: Options,
    name: str | None,
    first: Path | None,
    watcher: Watcher,
) -> tuple[str, Record]:
    """Search until the run stops. Nothing is stored unless the run can begin."""
    plan = planning.plan(task, options)
    planning.require_keys(plan.settings)
    if name is not None:
        runs.require_free(Log(store, name))
    async with Team() as team:
        return await begin(team, store, plan, name, first, watcher)


async def begin(
    team: Team,
    store: Store,
    plan: planning.Plan,
    name: str | None,
    first: Path | None,
    watcher: Watcher,
) -> tuple[str, Record]:
    opening = await _open_up(team.evaluator, plan, first)
    async with _ready(team, store, plan.settings) as evaluator:
        with contextlib.closing(_claim(store, name, opening.task)) as writer:
            watch = functools.partial(watcher, writer.log.name)
            commit = writer.commit(opening.events, opening.blobs)
            watch(record := Record(commit), commit)
            await team.drive(writer, record, opening.task, evaluator, [], watch)
    return writer.log.name, record


async def submit(
    store: Store, task: str, options: Options, name: str | None, first: Path | None
) -> tuple[str, Record]:
    """Store a run for a service to work on, now or later."""
    plan = planning.plan(task, options, served=True)
    if name is not None:
        runs.require_free(Log(store, name))
    async with contextlib.aclosing(Evaluator()) as evaluator:
        opening = await _open_up(evaluator, plan, first)
    with contextlib.closing(_claim(store, name, opening.task)) as writer:
        queue.add(writer.log)
        events = [*opening.events, RunStopped("queued", "It awaits a service.")]
        return writer.log.name, Record(writer.commit(events, opening.blobs))


async def resume(
    store: Store, name: str, options: Options, watcher: Watcher, edits: Edits = "refuse"
) -> tuple[str, Record]:
    """Go on with a run. One that has finished goes on only if its settings change."""

    def watch(name: str, record: Record, commit: Commit) -> None:
        if record.resumed_at == commit.number:
            queue.drop(writer.log)  # It is this process's now, and no service's.
        watcher(name, record, commit)

    with contextlib.closing(Writer(runs.existing(store, name))) as writer:
        record = Record.of(writer.log.commits())
        if options or not (record.stopped and record.stopped.state == "finished"):
            async with Team() as team:
                await go_on(team, writer, record, options, watch, edits)
    return name, record


async def go_on(
    team: Team, writer: Writer, record: Record, options: Options, watcher: Watcher, edits: Edits
) -> None:
    log, state = writer.log, record.state
    foreign, trusted = log.provenance()
    stored_tasks.require_trust(state, trusted)
    changes = planning.resumption(state, options, is_foreign=0 < foreign >= record.resumed_at)
    settings = state.settings | changes
    planning.require_keys(settings)
    task = stored_tasks.load(log, state, settings["sandbox"] == "on", trusted)
    revisions: list[Event] = [RunAmended(changes)] if changes else []
    edited = [] if foreign or edits == "ignore" else stored_tasks.edited(task)
    if edited and edits == "refuse":
        raise InputError(
            f"The task has changed since this run began: {', '.join(edited)}. Add `--edits ignore` "
            "to go on with the run's own copy, or `--edits adopt` to take the new one if it scores "
            "every candidate as before. Or start a new run, with --start."
        )
    if edited:
        task, revised = await _adopted(team.evaluator, log, state, task)
        writer.put(_files(task))
        revisions.append(revised)
    else:
        stored_tasks.require_same_scoring(state.task, await team.evaluator.describe(task))
    async with _ready(team, log.store, settings) as evaluator:
        await team.drive(
            writer, record, task, evaluator, revisions, functools.partial(watcher, log.name)
        )


async def _open_up(evaluator: Evaluator, plan: planning.Plan, first: Path | None) -> Opening:
    """Load the task, score its baseline, and read the heuristic or solution to start from."""
    text = sources.start_text(plan.task, first) if first else None
    task = await evaluator.completed(plan.task)
    started = plan.started(await evaluator.describe(task))
    events: list[Event] = [started]
    blobs = _files(task)
    if task.kind != "mip":
        baseline = await score(
            evaluator, task, Trial(started.task["baseline"], "train", plan.settings["seed"])
        )
        if baseline.objective is None:
            raise InputError(f"The task's own baseline failed: {baseline.error}")
        events.append(BaselineScored(baseline.objective, baseline.seconds))
        if text is None and (task.kind == "folder" or not plan.method.jobs):
            text = started.task["baseline"]
        if text is not None:
            events.append(
                proposal(State(started), 0, "start", "start", text, "The starting point.")
            )
    elif first and text is not None:
        report, solution = await evaluator.check(task, first.name, text)
        if solution is None:
            raise InputError(f"{first} is not a feasible solution. {report['reason']}")
        events += experiments.improvement(State(started), 0, solution, blobs)
    return Opening(replace(task, settings=started.settings["task"]), events, blobs)


def _claim(store: Store, name: str | None, task: TaskSpec) -> Writer:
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


async def _adopted(
    evaluator: Evaluator, log: Log, state: State, old: TaskSpec
) -> tuple[TaskSpec, TaskRevised]:
    """The task as it now is, if no recorded score would differ under it."""
    task = await evaluator.completed(stored_tasks.anew(old))
    description = await evaluator.describe(task)
    stored_tasks.require_same_scoring(state.task, description)
    check = await rerun.examine(log, list(log.commits()), state, task, evaluator)
    if problems := [problem for _, problem in check.findings] + check.unchecked:
        raise InputError(f"The edited task does not score as the run's did: {problems[0]}.")
    return task, TaskRevised({key: v for key, v in description.items() if key != "settings"})


@contextlib.asynccontextmanager
async def _ready(team: Team, store: Store, settings: dict[str, Any]) -> AsyncIterator[Evaluator]:
    for risk in store.risks():
        _log.warning(f"Redis at {store.place} is not safe for runs. {risk}")
    if settings["sandbox"] == "off":
        _log.warning("The sandbox is off: model-written code can reach your files and network.")
    evaluator = await team.evaluator_at(settings["dask"])
    async with team.models.ready(settings["models"].values()):
        yield evaluator


def _files(task: TaskSpec) -> Blobs:
    return Blobs({task.digests[name]: content for name, content in task.files.items()})
