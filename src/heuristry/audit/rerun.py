"""Are the scores true? Stored solutions are checked, and each program is run again.

A program that watches the clock, or seeds its own generator, does not give the same result twice.
That is no failure if its stored solutions hold.
"""

import asyncio
import json
import math
import re
import statistics
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from heuristry.actors.verifier import sweep
from heuristry.audit.check import Check, Score
from heuristry.core.gaps import gap
from heuristry.core.machine import workers
from heuristry.core.messages import Batch, CallFailure, Trial
from heuristry.evaluation.pool import WorkerPool
from heuristry.events import types
from heuristry.events.log import Source
from heuristry.methods.scoring import split_of
from heuristry.projections.state import State
from heuristry.tasks.spec import TaskSpec

Figures = Sequence[float | None]  # A mean, and then each instance's objective if that is known.

_CLOCK_OR_ENTROPY = re.compile(
    r"\b(import .*\b|from )(time|datetime|timeit|secrets|uuid|threading|concurrent)\b"
    r"|\b(urandom|SystemRandom|getpid)\b"
    r"|\b(seed|Random|RandomState|SeedSequence|PCG64\w*|MT19937|Philox|SFC64)\((None)?\)"
)


async def examine(
    source: Source, commits: Sequence[types.Commit], state: State, task: TaskSpec, pool: WorkerPool
) -> Check:
    rerun = _Rerun(source, state, task, pool)
    claims = ((commit.number, event) for commit in commits for event in commit.events)

    async def work_through() -> None:
        for number, event in claims:
            try:
                if problem := await rerun.discrepancy(number, event):
                    rerun.check.findings.append((number, problem))
            except CallFailure as failure:
                why = f"The score in commit {number} was not checked. {failure.reason}"
                rerun.check.unchecked.append(why)

    await asyncio.gather(*(work_through() for _ in range(workers())))
    rerun.check.findings.sort()
    rerun.check.unrepeatable.sort()
    return rerun.check


@dataclass
class _Rerun:
    source: Source
    state: State
    task: TaskSpec
    pool: WorkerPool
    check: Check = field(default_factory=Check)

    async def discrepancy(self, commit: int, event: types.Event) -> str | None:
        if isinstance(event, types.SolutionFound | types.ProbeObserved) and event.solution:
            text = self.source.blob(event.solution).decode(errors="replace")
            _, found = await self.pool.check(self.task, "the stored solution", text)
            checked = found.objective if found else None
            who = event.key if isinstance(event, types.ProbeObserved) else f"#{event.candidate}"
            return _disagreement(who, [event.objective], [checked])
        if isinstance(event, types.TrialsScored) and not event.cut_short:
            return await self._of_trials(commit, event)
        # A time-out claims nothing. A copy is held to its original, an experiment to its solutions.
        said = vars(event)
        is_derived = said.get("status") == "timeout" or said.get("copy_of") is not None
        if not isinstance(event, Score) or is_derived or self.state.best.is_mip:
            return None
        return await self._of_score(commit, event)

    async def _of_trials(self, commit: int, event: types.TrialsScored) -> str | None:
        asked = self.state.work.requests[event.key].sent.context
        code = self.state.code_of(event.candidate)

        async def again() -> Figures:
            swept = await sweep(
                self.pool, self.task, Batch(code, asked["knobs"], asked["seeds"], event.points)
            )
            if swept.cut_short:
                raise _too_slow()
            return swept.objectives

        problem = _disagreement(f"a trial of {event.key}", event.objectives, first := await again())
        return problem and await self._unless_erratic(commit, problem, code, first, again)

    async def _of_score(self, commit: int, event: Score) -> str | None:
        state, number = self.state, getattr(event, "candidate", None)
        who, split = "the baseline" if number is None else f"#{number}", split_of(event)
        count = state.task.instances[split].count
        trial = Trial(state.code_of(number), split, state.solver_seed, count)
        stored = json.loads(self.source.blob(event.solutions)) if event.solutions else None
        if state.task.is_solver:
            return await self._of_solver(who, trial, event, stored or [])
        return await self._of_heuristic(commit, who, trial, event, stored)

    async def _of_heuristic(
        self, commit: int, who: str, trial: Trial, event: Score, stored: list[Any] | None
    ) -> str | None:
        claimed = event.objective, *event.per_instance
        refuted = stored is not None and _disagreement(
            who, claimed, await self._checked(trial, stored)
        )
        if stored is not None and not refuted and vars(event).get("cut_short"):
            return None

        result = await self.pool.evaluate(self.task, trial)
        figures = (result.objective, *result.per_instance)
        problem = _disagreement(who, claimed, figures)
        if stored is not None and not refuted:
            if problem:
                self.check.unrepeatable.append((commit, f"{problem}. Its stored solutions hold"))
            return None
        # Some tasks' solutions are objects that cannot be stored in a form that their scorer reads.
        if refuted and not (
            result.solutions
            and _disagreement(who, figures, await self._checked(trial, result.solutions))
        ):
            return f"{refuted} from its stored solutions"
        if result.status == "timeout" or result.cut_short:
            raise _too_slow()

        async def again() -> Figures:
            result = await self.pool.evaluate(self.task, trial)
            return result.objective, *result.per_instance

        return problem and await self._unless_erratic(commit, problem, trial.code, figures, again)

    async def _of_solver(
        self, who: str, trial: Trial, event: Score, stored: list[Any]
    ) -> str | None:
        """A search against the clock is not expected to repeat itself, so its solutions are all."""
        if event.objective is None:
            return None
        mean, *each = await self._checked(replace(trial, count=len(event.per_instance)), stored)
        mean = event.objective if mean is not None and vars(event).get("dropped") else mean
        problem = _disagreement(who, (event.objective, *event.per_instance), (mean, *each))
        if gaps := getattr(event, "gaps", ()):
            references = await self.pool.references(self.task, trial.split, len(gaps))
            true = [
                gap(o, r, self.state.task.maximise)
                for o, r in zip(event.per_instance, references, strict=False)
            ]
            problem = problem or _disagreement(f"a gap of {who}", gaps, true)
        return problem and f"{problem} from its stored solutions"

    async def _checked(self, trial: Trial, solutions: Sequence[Any]) -> Figures:
        is_whole = len(solutions) == trial.count
        found = await self.pool.rescore(self.task, trial.split, solutions) if is_whole else None
        return (statistics.mean(found), *found) if found else (None,)

    async def _unless_erratic(
        self,
        commit: int,
        problem: str,
        code: str,
        first: Figures,
        again: Callable[[], Awaitable[Figures]],
    ) -> str | None:
        """With no solutions to check, a score is false only if its program should repeat itself."""
        if not _CLOCK_OR_ENTROPY.search(code) and not _disagreement("", first, await again()):
            return problem
        self.check.unrepeatable.append((commit, problem))
        raise CallFailure("interrupted", "It is not repeatable, and has no solutions to check.")


def _too_slow() -> CallFailure:
    return CallFailure("interrupted", "Here it runs into the time limit.")


def _disagreement(who: str, recorded: Figures, found: Figures) -> str | None:
    for said, got in zip(recorded, found, strict=False):
        if said is None or got is None:
            agrees = said is got
        else:
            agrees = math.isclose(said, got, rel_tol=1e-9, abs_tol=1e-12)
        if not agrees:
            words = ("a failure" if each is None else f"{each:.10g}" for each in (said, got))
            return "{} is recorded with {}, but gives {}".format(who, *words)
    return None
