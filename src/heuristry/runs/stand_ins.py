"""Made-up answers and scores for a rehearsal. They have a likely size, and mean nothing.

No run ever stores one. Each depends on its request alone, so a rehearsal can be repeated.
"""

import random
import statistics
from collections.abc import Sequence

from heuristry.core.description import TaskDescription
from heuristry.core.messages import Batch, EvaluationResult, Reply, Sweep, Trial
from heuristry.core.processes import serve
from heuristry.errors import InputError
from heuristry.events.types import Event
from heuristry.methods.engine import questions
from heuristry.methods.engine.completion import Result
from heuristry.methods.engine.metering import tokens_in
from heuristry.methods.engine.step import Dispatch
from heuristry.methods.parsing.extraction import Program
from heuristry.projections.state import State
from heuristry.runs.rehearsal import Rehearsal

_CRASHES = 0.1  # Before a result.
_FAILING = 0.15  # The share of programs.


def program_tokens(task: TaskDescription) -> int:
    usual = 7000 if task.is_solver else 2000 if task.kind == "mip" else 800
    return max(usual, tokens_in(task.baseline) if task.kind == "folder" else 0)


def played(opening: Sequence[Event], schedule: int) -> Rehearsal:
    """A whole search. Every schedule but the first has crashes."""
    return Rehearsal(opening, cast).run(schedule, _CRASHES if schedule else 0)


def main() -> None:
    """As a child process, give a search's rounds, or None if its method cannot be loaded here."""

    def rounds(opening: Sequence[Event], notify: object) -> object:
        try:
            return played(opening, 0).state.rounds.asked
        except InputError:
            return None

    serve(rounds)


def cast(state: State, dispatch: Dispatch) -> list[Result]:
    work = dispatch.work
    if isinstance(work, questions.ModelCall):
        answer = _answer(work.question, random.Random(work.prompt.seed))
        return [questions.Answered(Reply(repr(answer)), answer)]
    if isinstance(work, Batch):
        return [Sweep(work.points, (1.0,) * len(work.points))]
    return [_scored(state, work) if isinstance(work, Trial) else EvaluationResult("ok")]


def _answer(question: object, draw: random.Random) -> object:
    def words(count: int) -> str:
        return " ".join(draw.choices(["alpha", "beta", "gamma", "delta"], k=count))

    match question:
        case questions.WriteProgram(task=task):
            start = task.baseline if task.kind == "folder" else ""
            lines = max(1, (program_tokens(task) - tokens_in(start)) // 8)
            more = (f"value_{n:04} = {draw.random():.16f}\n" for n in range(lines))
            return Program(start + "".join(more), words(50))
        case questions.ChooseActions(count=count, nodes=nodes):
            parents = (tuple(draw.sample(nodes, min(2, len(nodes)))) for _ in range(count))
            return [questions.Action(each, words(40)) for each in parents]
        case questions.ProposeDirections(most=most):
            return [
                questions.Direction(words(50), True, (), words(20), words(20)) for _ in range(most)
            ]
        case questions.RankDirections(ideas=ideas):
            return questions.Ranking(words(60), ideas)
        case questions.ChooseMove():
            return questions.Move(words(80), draw.choice(questions.MOVES))
        case questions.ReviewStep(words=count):
            return questions.Review(words(count))
        case questions.Compress(words=count):
            return questions.Notes(words(count))
    return questions.Review(words(100), draw.choice(questions.FINDINGS))


def _scored(state: State, trial: Trial) -> EvaluationResult:
    draw = random.Random(trial.code)
    if draw.random() < _FAILING and trial.code != state.task.baseline:
        return EvaluationResult("error", error="A made-up error.")
    usual, count = state.best.baseline or 1.0, trial.count or 1
    values = (usual * round(draw.uniform(0.9, 1.1), 2),) * count  # So that some programs tie.
    return EvaluationResult(
        *("ok", statistics.mean(values), values),
        times=(1.0,) * count,
        traces=tuple(((1.0, value),) for value in values if state.task.is_solver),
    )
