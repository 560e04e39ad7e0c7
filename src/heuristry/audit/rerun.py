"""Are the scores true? Each is computed again, or if a clock cut it short, checked."""

import asyncio
import itertools
import json
import math
from collections.abc import Iterable, Sequence

from heuristry.audit.findings import Check
from heuristry.events import types
from heuristry.events.log import Source
from heuristry.messages import Batch, Setback, Trial
from heuristry.projections.state import State
from heuristry.sweeping import sweep
from heuristry.tasks.evaluator import Evaluator, cores
from heuristry.tasks.spec import TaskSpec

Score = types.BaselineScored | types.CandidateEvaluated | types.HeldOutScored


async def examine(
    source: Source,
    commits: Sequence[types.Commit],
    state: State,
    task: TaskSpec,
    evaluator: Evaluator,
) -> Check:
    check = Check()
    claims = ((commit.number, event) for commit in commits for event in commit.events)

    async def work_through() -> None:
        for number, event in claims:
            try:
                if problem := await _untruth(source, state, task, evaluator, event):
                    check.findings.append((number, problem))
            except Setback as setback:
                check.unchecked.append(
                    f"The score in commit {number} was not checked. {setback.reason}"
                )

    await asyncio.gather(*(work_through() for _ in range(cores())))
    check.findings.sort()
    return check


async def _untruth(
    source: Source, state: State, task: TaskSpec, evaluator: Evaluator, event: types.Event
) -> str | None:
    if isinstance(event, types.SolutionFound):
        text = source.blob(event.solution).decode(errors="replace")
        _, solution = await evaluator.check(task, "the stored solution", text)
        return _disagreement(
            f"#{event.candidate}", event.objective, solution.objective if solution else None
        )
    if isinstance(event, types.TrialsScored) and not event.cut_short:
        brief = state.work.orders[event.key].ordered.brief
        batch = Batch(state.code_of(event.candidate), brief["knobs"], brief["seeds"], event.points)
        if (again := await sweep(evaluator, task, batch)).cut_short:
            raise _too_slow()
        return _first_disagreement(
            f"a trial of {event.key}", zip(event.objectives, again.objectives, strict=True)
        )
    # A time-out claims no score, a copy is held to its twin, and an experiment to its solutions.
    is_derived = (
        getattr(event, "status", "") == "timeout" or getattr(event, "copy_of", None) is not None
    )
    if not isinstance(event, Score) or is_derived or state.best.is_mip:
        return None
    number = getattr(event, "candidate", None)
    who = "the baseline" if number is None else f"#{number}"
    split = "test" if isinstance(event, types.HeldOutScored) else "train"
    if proof := getattr(event, "solutions", None):
        solutions = json.loads(source.blob(proof))
        is_whole = len(solutions) == state.task["instances"][split]["count"]
        return _disagreement(
            who,
            event.objective,
            await evaluator.rescore(task, split, solutions) if is_whole else None,
        )
    trial = Trial(
        state.code_of(number), split, state.solver_seed, state.task["instances"][split]["count"]
    )
    verdict = await evaluator.evaluate(task, trial)
    if verdict.status == "timeout" or verdict.cut_short:
        raise _too_slow()
    pairs = [(event.objective, verdict.objective)]
    if isinstance(event, types.HeldOutScored):
        pairs += itertools.zip_longest(event.per_instance, verdict.per_instance)
    return _first_disagreement(who, pairs)


def _too_slow() -> Setback:
    return Setback("interrupted", "Here it runs into the time limit.")


def _first_disagreement(who: str, pairs: Iterable[tuple[float | None, float | None]]) -> str | None:
    return next(filter(None, (_disagreement(who, *pair) for pair in pairs)), None)


def _disagreement(who: str, recorded: float | None, found: float | None) -> str | None:
    if recorded is None or found is None:
        agrees = recorded is found
    else:
        agrees = math.isclose(recorded, found, rel_tol=1e-9, abs_tol=1e-12)
    said, got = ("a failure" if each is None else f"{each:.10g}" for each in (recorded, found))
    return None if agrees else f"{who} is recorded with {said}, but gives {got}"
