"""Starting, resuming and evaluating."""

import contextlib
import itertools
from collections.abc import Callable
from typing import Any

import structlog

from heuristry import planning, runs
from heuristry.actors.team import Team
from heuristry.errors import FencedError, HeuristryError, InputError
from heuristry.events.log import Log
from heuristry.events.store import Store
from heuristry.events.types import Commit, RunStarted
from heuristry.events.writer import Writer
from heuristry.messages import Setback, Trial, Verdict
from heuristry.options import Options, require_known
from heuristry.projections.state import Record, State
from heuristry.tasks.catalogue import TaskSpec
from heuristry.tasks.evaluator import Evaluator
from heuristry.tasks.task import SPLITS

Watcher = Callable[[str, Record, Commit], None]

_log = structlog.get_logger()


async def start(
    store: Store, task: str, options: Options, name: str | None, code: str | None, watcher: Watcher
) -> tuple[str, Record]:
    """Search until the run stops. Nothing is stored unless the run can begin."""
    opening = planning.opening(task, options, code)
    assert isinstance(opening[0], RunStarted)
    if name is not None and Log(store, name).exists():
        raise _taken(name)
    async with Team() as team:
        spec = await _prepare(team, store, State(opening[0]), {})
        with contextlib.closing(_claim(store, name, spec.name)) as writer:
            record = Record(writer.commit(opening, {}))
            return await _drive(team, writer, record, spec, {}, watcher)


async def resume(store: Store, name: str, options: Options, watcher: Watcher) -> tuple[str, Record]:
    """Go on with a run. One that has finished goes on only if its settings change."""
    log = runs.existing(store, name)
    with contextlib.closing(Writer(log)) as writer:
        record = Record.of(log.commits())
        if record.stopped and record.stopped.state == "finished" and not options:
            return name, record
        changes = planning.amendment(record.state, options)
        if changes.get("budget", record.state.budget.evaluations) < record.state.budget.evaluations:
            spent = record.state.budget.evaluations
            raise InputError(f"--budget is the run's total, and {name} has spent {spent} already.")
        async with Team() as team:
            spec = await _prepare(team, store, record.state, changes)
            return await _drive(team, writer, record, spec, changes, watcher)


async def evaluate(task: str, code: str, split: str, options: Options) -> Verdict:
    require_known([split], SPLITS, "split")
    spec, seed = planning.trial_spec(task, options)
    async with contextlib.aclosing(Evaluator()) as evaluator:
        await evaluator.prepare(spec)
        try:
            return await evaluator.evaluate(spec, Trial(code, split, seed))
        except Setback as setback:
            raise HeuristryError(setback.reason) from None


async def _prepare(team: Team, store: Store, state: State, changes: dict[str, Any]) -> TaskSpec:
    for risk in store.risks():
        _log.warning(f"Redis at {store.place} is not safe for runs. {risk}")
    spec = planning.task_spec(state, changes)
    if not spec.confined:
        _log.warning("The sandbox is off: model-written code can reach your files and network.")
    await team.evaluator.prepare(spec)
    await team.models.prepare((state.settings | changes)["models"].values())
    return spec


async def _drive(
    team: Team,
    writer: Writer,
    record: Record,
    spec: TaskSpec,
    changes: dict[str, Any],
    watcher: Watcher,
) -> tuple[str, Record]:
    name = writer.log.name
    await team.drive(writer, record, spec, changes, lambda *seen: watcher(name, *seen))
    return name, record


def _claim(store: Store, name: str | None, stem: str) -> Writer:
    """The writer of a run that does not exist yet: `name`, or the stem's first free number."""
    for choice in [name] if name else (f"{stem}-{n}" for n in itertools.count(1)):
        log = Log(store, choice)
        with contextlib.suppress(FencedError):
            if not log.exists():
                writer = Writer(log)
                if not log.exists():
                    return writer
                writer.close()
    raise _taken(str(name))


def _taken(name: str) -> InputError:
    return InputError(
        f"A run named {name} exists. Go on with `heuristry resume {name}`, or give another --name."
    )
