"""The whole audit: four checks, with a verdict each."""

import contextlib
from collections.abc import Sequence
from typing import Any

from heuristry import stored_tasks
from heuristry.audit import conformance, integrity, invariants, rerun
from heuristry.audit.findings import Check
from heuristry.errors import DamagedLogError, InputError
from heuristry.events.log import Source
from heuristry.events.types import Commit
from heuristry.projections.state import Record
from heuristry.tasks.evaluator import Evaluator


async def audit(
    source: Source, head: str | None, again: bool, trusted: bool, confined: bool = True
) -> dict[str, Any]:
    """`again` asks for the rerun. `trusted` lets the run's own task code be used for it."""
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
        checks["conformance"] = conformance.examine(source, commits)
        if again:
            checks["rerun"] = await _rerun(source, commits, trusted, confined)
    return {
        **{name: check.verdict for name, check in checks.items()},
        "findings": [
            {"check": name, "commit": commit, "problem": problem}
            for name, check in checks.items()
            for commit, problem in check.findings
        ],
        "remarks": [why for check in checks.values() for why in check.unchecked if why],
        "commits": len(commits),
        "head": commits[-1].hash if commits else None,
    }


async def _rerun(source: Source, commits: Sequence[Commit], trusted: bool, confined: bool) -> Check:
    async with contextlib.aclosing(Evaluator()) as evaluator:
        try:
            state = Record.of(commits).state
            task = stored_tasks.load(source, state, confined, trusted)
            stored_tasks.require_same_scoring(state.task, await evaluator.describe(task))
            return await rerun.examine(source, commits, state, task, evaluator)
        except InputError as error:
            return Check(unchecked=[f"There was no rerun. {error}"])
        except (DamagedLogError, LookupError, TypeError, ValueError) as error:
            return Check(unchecked=[f"There was no rerun, since the log is malformed: {error!r}"])
