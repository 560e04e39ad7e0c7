"""Doing a study's runs, several at once, within one cap on their cost."""

import contextlib
import json
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from heuristry.actors import launch
from heuristry.actors.launch import Watcher
from heuristry.actors.team import Team
from heuristry.core.concurrency import together
from heuristry.core.options import Options
from heuristry.errors import InputError
from heuristry.evaluation.pool import WorkerPool
from heuristry.events.log import Log, run_names
from heuristry.events.store import Store
from heuristry.events.writer import Writer
from heuristry.methods.engine import limits
from heuristry.projections.record import Record
from heuristry.projections.state import State
from heuristry.runs.settings import require_keys
from heuristry.study import outcomes
from heuristry.study.grid import Cell, Study, slug


class Runner:
    """`records` holds each run that exists. A run at work holds a grant from the study's cap."""

    def __init__(self, store: Store, study: Study, cells: Sequence[Cell]) -> None:
        self._store, self._study, self._cells = store, study, cells
        # Runs that the file no longer lists have been paid for too.
        names = (name for name in run_names(store) if name.startswith(f"{slug(study.name)}."))
        self.records = {name: Record.of(Log(store, name).commits()) for name in names}
        self._grants: dict[str, float] = {}

    def spent(self, name: str) -> float:
        budget = record.state.budget if (record := self.records.get(name)) else None
        return budget.cost_usd + budget.doubtful_usd if budget else 0.0

    def is_done(self, cell: Cell) -> bool:
        """A run that the cap has stopped is not, nor is one whose budget has been raised."""
        if (record := self.records.get(cell.name)) is None:
            search = cell.after
            return bool(search and self.is_done(search) and not self._winner(search))
        method = cell.plan.method
        is_finished = record.stopped and record.stopped.state == "finished"
        is_over = method.stuck or limits.reached(method, record.state, record.elapsed)
        has_budget = record.state.settings.budget == cell.plan.settings.budget
        return bool(is_finished and is_over and has_budget)

    async def run(self, watcher: Watcher) -> None:
        async with Team() as team:
            waiting = [cell for cell in self._cells if not self.is_done(cell)]
            for cell in waiting:
                require_keys(cell.plan.settings)
            models = [model for cell in waiting for model in cell.plan.settings.models.values()]
            async with team.models.ready(models):
                await self._in_lanes(team, [cell for cell in waiting if not cell.after], watcher)
                # A share of the cap may have stopped a run that all that is left would not.
                for cell in waiting:
                    if self.is_capped(cell):
                        await self._advance(team, cell, 1, watcher)
            ready = (cell for cell in waiting if cell.after and self.is_done(cell.after))
            await self._in_lanes(team, [cell for cell in ready if not self.is_done(cell)], watcher)

    async def check(self) -> None:
        """Before any call: every task must load, and every stored run must be this study's."""
        async with WorkerPool(1) as pool:
            described = {}
            for task in {cell.plan.task.key: cell.plan.task for cell in self._cells}.values():
                described[task.key] = await pool.describe(await pool.completed(task))
            for entry in self._study.tasks:
                specs = {cell.name: cell.plan.task for cell in self._cells if cell.task == entry}
                tasks = {name: described[spec.key] for name, spec in specs.items()}
                outcomes.require_comparable(tasks, entry.sizes)
                for size in entry.sizes:
                    await pool.describe(next(iter(specs.values())).sized(size))
        for cell in (cell for cell in self._cells if cell.name in self.records):
            wanted = State(cell.plan.started(described[cell.plan.task.key]))
            if changed := _changed(self.records[cell.name].state, wanted):
                raise InputError(
                    f"Run {cell.name} exists, with other {changed} settings than the study "
                    "now gives. Give the study another name, or remove the run."
                )

    async def _in_lanes(self, team: Team, cells: list[Cell], watcher: Watcher) -> None:
        async def lane() -> None:
            while cells:
                sharers = min(len(cells), self._study.parallel - len(self._grants))
                await self._advance(team, cells.pop(0), sharers, watcher)

        async with together() as lanes:
            for _ in range(self._study.parallel):
                lanes.create_task(lane())

    async def _advance(self, team: Team, cell: Cell, sharers: int, seen: Watcher) -> None:
        limit: Options = {}
        if (cap := self._study.max_cost) is not None:
            names = self.records.keys() | self._grants.keys()
            free = cap - sum(max(self.spent(n), self._grants.get(n, 0)) for n in names)
            limit["max_cost"] = self.spent(cell.name) + max(0, free) / sharers
        self._grants[cell.name] = limit.get("max_cost", 0)
        try:
            if cell.name in self.records:
                await self._resume(team, cell, limit, seen)
            else:
                await self._start(team, cell, limit, seen)
        finally:
            del self._grants[cell.name]

    async def _start(self, team: Team, cell: Cell, limit: Options, watcher: Watcher) -> None:
        plan = replace(cell.plan, settings=cell.plan.settings.amended(limit))
        with tempfile.TemporaryDirectory() as folder:
            winner = Path(folder, "winner") if cell.after else None
            if winner and cell.after:
                winner.write_text(self._winner(cell.after), encoding="utf-8")
            started = await launch.begin(team, self._store, plan, cell.name, winner, watcher)
        self.records[cell.name] = started.record

    async def _resume(self, team: Team, cell: Cell, limit: Options, watcher: Watcher) -> None:
        amendable = "budget", "sandbox", "dask", "model.", "roles."
        options = {key: value for key, value in cell.options.items() if key.startswith(amendable)}
        options["budget"] = cell.plan.settings.budget
        with contextlib.closing(Writer(Log(self._store, cell.name))) as writer:
            record = self.records[cell.name] = Record.of(writer.log.commits())
            await launch.resume(team, writer, record, options | limit, watcher, launch.refuse_edits)

    def _winner(self, cell: Cell) -> str:
        best = self.records[cell.name].state.best_candidate
        return best.code if best else ""

    def is_capped(self, cell: Cell) -> bool:
        stopped = record.stopped if (record := self.records.get(cell.name)) else None
        return bool(stopped and stopped.state == "finished" and not self.is_done(cell))


def _changed(state: State, wanted: State) -> str | None:
    if outcomes.difference(replace(state.task, settings={}), wanted.task):
        return "task"
    if state.settings.budget > wanted.settings.budget:
        return "budget"
    # The log gives tuples for lists.
    old, new = (json.loads(each.settings.model_dump_json()) for each in (state, wanted))
    for part in "method", "task":  # The run may be older than some of the settings.
        old[part] = new[part] | old[part]
    fixed = "method", "own_method", "prompts", "task", *outcomes.LIMITS
    is_alike = outcomes.sampling(state.settings) == outcomes.sampling(wanted.settings)
    return next((key for key in fixed if old[key] != new[key]), None if is_alike else "model")
