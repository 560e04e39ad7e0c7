"""The whole audit: four checks, with a verdict each."""

from collections.abc import Sequence
from typing import Any

from heuristry.audit import conformance, integrity, invariants, rerun
from heuristry.audit.check import Check
from heuristry.core.settings import OwnMethod
from heuristry.errors import DamagedLogError, InputError
from heuristry.evaluation.pool import WorkerPool
from heuristry.events.log import Log, Source, began_here
from heuristry.events.types import Commit
from heuristry.projections.record import Record
from heuristry.runs import stored_task


async def audit(
    source: Source, head: str | None, again: bool, trusted: bool, method: OwnMethod | None = None
) -> dict[str, Any]:
    """`again` asks for the rerun. `trusted` lets the run's own task code be used for it.

    A stored method is run only if the run began in this store. Else `method` may stand for it.
    """
    is_ours = began_here(source)
    if isinstance(source, Log):
        source.read_ahead()
    whole, commits = integrity.examine(source, head)
    unchecked = Check(unchecked=[""])
    checks = {
        "integrity": whole,
        "invariants": unchecked,
        "conformance": unchecked,
        "rerun": unchecked,
    }
    if not whole.findings:
        checks["invariants"] = invariants.examine(commits)
        checks["conformance"] = conformance.examine(
            source, commits, lambda own: method or (own if is_ours else None)
        )
        if again:
            checks["rerun"] = await _rerun(source, commits, trusted)
    unrepeatable = checks["rerun"].unrepeatable
    remarks = [why for check in checks.values() for why in check.unchecked if why]
    remarks += [f"The score in commit {at} is not repeatable: {how}." for at, how in unrepeatable]
    return {
        **{name: check.verdict for name, check in checks.items()},
        "findings": [
            {"check": name, "commit": commit, "problem": problem}
            for name, check in checks.items()
            for commit, problem in check.findings
        ],
        "remarks": remarks,
        "not_repeatable": [commit for commit, _ in unrepeatable],
        "commits": len(commits),
        "head": commits[-1].hash if commits else None,
    }


async def _rerun(source: Source, commits: Sequence[Commit], trusted: bool) -> Check:
    async with WorkerPool() as pool:
        try:
            state = Record.of(commits).state
            task = stored_task.load(source, state, stored_task.is_confined(), trusted)
            stored_task.require_same_scoring(state.task, await pool.describe(task))
            return await rerun.examine(source, commits, state, task, pool)
        except InputError as error:
            return Check(unchecked=[f"There was no rerun. {error}"])
        except (DamagedLogError, LookupError, TypeError, ValueError) as error:
            return Check(unchecked=[f"There was no rerun, since the log is malformed: {error!r}"])
