"""The process that gathers a run's evidence: it audits, while a worker of its own draws."""

import asyncio
import gc
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from heuristry.audit import auditor
from heuristry.core.messages import Trial
from heuristry.core.processes import serve
from heuristry.errors import HeuristryError
from heuristry.evaluation.pool import WorkerPool
from heuristry.events.log import Log
from heuristry.projections.record import Record
from heuristry.runs import records, stored_task


def main() -> None:
    gc.set_threshold(1_000_000)  # It lives for one audit, whose syntax trees hold no cycles.
    serve(lambda run, _: _gather(run))


def _gather(run: str) -> dict[str, Any] | str:
    try:
        with records.opened(run) as log, ThreadPoolExecutor(1) as beside:
            drawn = beside.submit(lambda: asyncio.run(_drawn(log, Record.of(log.commits()))))
            audit = asyncio.run(auditor.audit(log, None, again=False, trusted=False))
            return {"audit": audit, **drawn.result()}
    except HeuristryError as error:
        return str(error)


async def _drawn(log: Log, record: Record) -> dict[str, Any]:
    if record.state.task.kind not in ("builtin", "file") or record.state.best.id is None:
        return {}
    try:
        async with WorkerPool(1) as pool:
            return {"pictures": await _pictures(pool, log, record)}
    except HeuristryError as error:
        return {"undrawn": str(error)}


async def _pictures(pool: WorkerPool, log: Log, record: Record) -> list[dict[str, Any]]:
    """The best's solution of one instance, and the baseline's if the task has one."""
    state, best, provenance = record.state, record.state.best.id, log.provenance()
    confined = stored_task.is_confined() or provenance.foreign > 0
    task = stored_task.load(log, state, confined, provenance.trusted)
    titles = {best: f"The best, #{best}"} | ({None: "The baseline"} if state.task.baseline else {})
    tested = (record.held_out.get(number) for number in titles)
    split = "test" if all(each and each.objective is not None for each in tested) else "train"
    solutions = []
    for number in titles:
        stored = records.solutions(log, record, number, split)
        if not stored and state.task.kind == "builtin":  # Runs in format 1 have none.
            trial = Trial(state.code_of(number), split, state.solver_seed, count=1)
            stored = (await pool.evaluate_or_refuse(task, trial)).solutions
        if not stored:
            return []
        solutions.append(stored[0])
    drawn = await pool.pictures(task, split, 0, solutions)
    return [each | {"title": title} for each, title in zip(drawn, titles.values(), strict=False)]
