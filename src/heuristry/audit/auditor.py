"""The whole audit: four checks, with a verdict each."""

import contextlib
from collections.abc import Sequence
from typing import Any

from heuristry import sources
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
    unchecked = Check(gaps=[""])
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
        "remarks": [gap for check in checks.values() for gap in check.gaps if gap],
        "commits": len(commits),
        "head": commits[-1].hash if commits else None,
    }


async def _rerun(source: Source, commits: Sequence[Commit], trusted: bool, confined: bool) -> Check:
    async with contextlib.aclosing(Evaluator()) as evaluator:
        try:
            state = Record.of(commits).state
            task = sources.stored(source, state, confined, trusted)
            sources.require_same_scoring(state.task, await evaluator.describe(task))
            return await rerun.examine(source, commits, state, task, evaluator)
        except InputError as error:
            return Check(gaps=[f"There was no rerun. {error}"])
        except (DamagedLogError, LookupError, TypeError, ValueError) as error:
            return Check(gaps=[f"There was no rerun, since the log is malformed: {error!r}"])
