"""Trying a method or a prompt before paying for it."""

import functools
import os
import sys
from pathlib import Path

from heuristry.actors import launch
from heuristry.actors.verifier import verify
from heuristry.api import read
from heuristry.core.children import Child
from heuristry.core.files import write_files
from heuristry.core.logs import log
from heuristry.core.machine import workers
from heuristry.core.messages import CallFailure
from heuristry.core.options import Options
from heuristry.errors import HeuristryError, InputError
from heuristry.evaluation.pool import WorkerPool
from heuristry.methods.contract import History
from heuristry.methods.engine import prompts
from heuristry.methods.engine.questions import ModelCall
from heuristry.methods.rounds import METHOD_ADVICE
from heuristry.methods.rounds.history import history
from heuristry.projections.rounds import Asked
from heuristry.report.documents import Document
from heuristry.runs import forecast, settings, stand_ins
from heuristry.runs.models import NoModelError
from heuristry.runs.plan import plan_run
from heuristry.runs.rehearsal import Rehearsal

_SCRIPTED = {"model.name": "scripted", "model.base_url": "http://scripted.invalid"}
_SCHEDULES = 3


async def dry_run(task: str, options: Options, first: Path | None) -> Document:
    """Do for real all that comes before the first call, and rehearse the rest."""
    try:
        plan = plan_run(task, options)
    except NoModelError:
        log.warning("No model is chosen yet, so the cost is unknown.")
        plan = plan_run(task, options | _SCRIPTED)
    settings.warn_of_keys(plan.settings)
    async with WorkerPool() as pool:
        opening = await launch.prepare(pool, plan, first)
        rehearsal = forecast.shortened(opening.events)
        rehearsal.blobs |= opening.blobs
        while plan.method.jobs and rehearsal.in_flight and not rehearsal.calls:
            dispatch = rehearsal.in_flight.pop(0)
            assert not isinstance(dispatch.work, ModelCall)
            tell = functools.partial(rehearsal.report, dispatch.request)
            try:
                tell(
                    await verify(
                        pool, opening.task, dispatch.work, rehearsal.blobs.__getitem__, tell
                    )
                )
            except CallFailure as failure:
                raise HeuristryError(failure.reason) from None
    return forecast.of(rehearsal, plan.settings, workers())


async def check_method(task: str, options: Options) -> History:
    plan = plan_run(task, options | _SCRIPTED | {"tune": 0})
    async with WorkerPool() as pool:
        opening = await launch.prepare(pool, plan, None)
    calm, *stormy = (stand_ins.played(opening.events, n) for n in range(1 + _SCHEDULES))
    for each in calm, *stormy:
        if (stopped := each.record.stopped) and stopped.state == "failed":
            raise HeuristryError(stopped.reason.removesuffix(METHOD_ADVICE).strip())
        if each.outcome() != calm.outcome():
            raise _impure(plan.method.name, calm, each.state.rounds.asked, "after a crash")
    for seed in "12":  # The order of a set of texts changes with the process.
        path = os.pathsep.join(sys.path)
        child = Child(stand_ins.__name__, {"PYTHONHASHSEED": seed, "PYTHONPATH": path})
        try:
            rounds = await child.ask(opening.events)
        finally:
            await child.stop()
        if rounds not in (None, calm.state.rounds.asked):
            raise _impure(
                plan.method.name, calm, rounds, "in another process, as a set's order does"
            )
    return history(calm.state)


def _impure(name: str, calm: Rehearsal, rounds: list[list[Asked]], when: str) -> HeuristryError:
    pairs = zip(rounds, calm.state.rounds.asked, strict=False)
    first = next((n for n, (ours, theirs) in enumerate(pairs) if ours != theirs), len(rounds))
    return HeuristryError(f"{name} is not pure: from round {first}, its search differs {when}.")


def write_prompts(folder: Path) -> list[str]:
    """The built-in templates, to be edited."""
    files = {name: text.encode() for name, text in prompts.built_in().items()}
    if taken := [name for name in files if (folder / name).exists()]:
        raise InputError(f"{folder / taken[0]} exists. Name another folder.")
    return write_files(folder, files)


def method_source(name: str) -> str:
    """It is only read, and never run."""
    state = read.load(name).state
    if state.settings.own_method is None:
        raise InputError(f"Run {name} uses the built-in method {state.method}.")
    return state.settings.own_method.source
