"""Doing a study's runs, several at once, within one cap on their cost."""

import contextlib
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from heuristry import launching, planning
from heuristry.actors.team import Team
from heuristry.errors import InputError
from heuristry.events.log import Log, run_names
from heuristry.events.store import Store
from heuristry.events.types import RunStarted
from heuristry.events.writer import Writer
from heuristry.gates import together
from heuristry.methods import limits
from heuristry.projections.state import Record, State
from heuristry.study import outcomes
from heuristry.study.grid import Cell, Study, slug
from heuristry.tasks.evaluator import Evaluator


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
        is_finished = record.stopped and record.stopped.state == "finished"
        is_over = cell.plan.method.stuck or limits.reached(record.state, record.elapsed)
        has_budget = record.state.settings["budget"] == cell.plan.settings["budget"]
        return bool(is_finished and is_over and has_budget)

    async def run(self, watcher: launching.Watcher) -> None:
        async with Team() as team:
            waiting = [cell for cell in self._cells if not self.is_done(cell)]
            for cell in waiting:
                planning.require_keys(cell.plan.settings)
            models = [model for cell in waiting for model in cell.plan.settings["models"].values()]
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
        async with contextlib.aclosing(Evaluator(1)) as evaluator:
            described = {}
            for task in {cell.plan.task.key: cell.plan.task for cell in self._cells}.values():
                described[task.key] = await evaluator.describe(await evaluator.completed(task))
            for entry in self._study.tasks:
                specs = {cell.name: cell.plan.task for cell in self._cells if cell.task == entry}
                tasks = {name: described[spec.key] for name, spec in specs.items()}
                outcomes.require_comparable(tasks, entry.sizes)
                for size in entry.sizes:
                    await evaluator.describe(outcomes.sized(next(iter(specs.values())), size))
        for cell in (cell for cell in self._cells if cell.name in self.records):
            wanted = cell.plan.started(described[cell.plan.task.key])
            if changed := _changed(self.records[cell.name].state, wanted):
                raise InputError(
                    f"Run {cell.name} exists, with other {changed} settings than the study "
                    "now gives. Give the study another name, or remove the run."
                )

    async def _in_lanes(self, team: Team, cells: list[Cell], watcher: launching.Watcher) -> None:
        async def lane() -> None:
            while cells:
                sharers = min(len(cells), self._study.parallel - len(self._grants))
                await self._advance(team, cells.pop(0), sharers, watcher)

        async with together() as lanes:
            for _ in range(self._study.parallel):
                lanes.create_task(lane())

    async def _advance(self, team: Team, cell: Cell, sharers: int, seen: launching.Watcher) -> None:
        limit: dict[str, Any] = {}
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

    async def _start(
        self, team: Team, cell: Cell, limit: dict[str, Any], watcher: launching.Watcher
    ) -> None:
        plan = planning.Plan(cell.plan.task, cell.plan.method, cell.plan.settings | limit)
        with tempfile.TemporaryDirectory() as folder:
            winner = Path(folder, "winner") if cell.after else None
            if winner and cell.after:
                winner.write_text(self._winner(cell.after), encoding="utf-8")
            started = await launching.begin(team, self._store, plan, cell.name, winner, watcher)
        self.records[cell.name] = started[1]

    async def _resume(
        self, team: Team, cell: Cell, limit: dict[str, Any], watcher: launching.Watcher
    ) -> None:
        amendable = "budget", "sandbox", "dask", "model.", "roles."
        options = {key: value for key, value in cell.options.items() if key.startswith(amendable)}
        options["budget"] = cell.plan.settings["budget"]
        with contextlib.closing(Writer(Log(self._store, cell.name))) as writer:
            record = self.records[cell.name] = Record.of(writer.log.commits())
            await launching.go_on(team, writer, record, options | limit, watcher, "refuse")

    def _winner(self, cell: Cell) -> str:
        best = self.records[cell.name].state.best_candidate
        return best.code if best else ""

    def is_capped(self, cell: Cell) -> bool:
        stopped = record.stopped if (record := self.records.get(cell.name)) else None
        return bool(stopped and stopped.state == "finished" and not self.is_done(cell))


def _changed(state: State, wanted: RunStarted) -> str | None:
    if outcomes.difference(*(task | {"settings": {}} for task in (state.task, wanted.task))):
        return "task"
    old, new = json.loads(json.dumps([state.settings, wanted.settings]))
    if old["budget"] > new["budget"]:
        return "budget"
    differing = (
        k for k in ("method", "task", "tune", "max_time", "target", "beat") if old[k] != new[k]
    )
    return next(differing, "model" if outcomes.sampling(old) != outcomes.sampling(new) else None)
