"""The public contract on the engine: each call of `propose` is recorded as a round of requests."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from heuristry.events import types
from heuristry.methods import contract, scoring
from heuristry.methods.engine import limits
from heuristry.methods.engine.candidates import record_program, write_program
from heuristry.methods.engine.method import (
    Context,
    Decisions,
    Job,
    MethodSpec,
    ModelStructure,
    Request,
    hints,
)
from heuristry.methods.engine.questions import Review, ReviewStep, WriteProgram
from heuristry.methods.parsing.extraction import Program
from heuristry.methods.parsing.replies import shorten
from heuristry.methods.rounds.calling import MethodError, next_round, settings_model
from heuristry.projections.rounds import Asked
from heuristry.projections.state import State

Proposer = Callable[[State], types.RoundProposed]  # It may raise MethodError.
IDLE_ROUNDS = 10
METHOD_ADVICE = "Mend it, and give it again with --method when you resume."
UNKNOWN = ModelStructure(components=0, call_kinds=0, calls_per_candidate=1)


def decide(propose: Proposer, state: State, settings: Any) -> Decisions:
    if state.is_busy or state.work.draining or limits.room(state) <= 0:
        return []
    if unsent := _unsent(state):
        return unsent
    try:
        if state.rounds.idle >= IDLE_ROUNDS:
            raise MethodError(f"It asked for no candidate in {IDLE_ROUNDS} rounds in a row.")
        return [propose(state)]
    except MethodError as error:
        return [
            types.DrainBegun("failed", f"The method {state.method} failed. {error} {METHOD_ADVICE}")
        ]


def _unsent(state: State) -> list[Request]:
    """What the limits held back is sent when they are raised, so the search stays the same."""
    number = len(state.rounds.asked) - 1
    requests = state.rounds.keyed(number) if state.rounds.asked else {}
    return [
        Request(key, it.job, {"round": number, "index": index} | _hints(state, it))
        for index, (key, it) in enumerate(requests.items())
        if key not in state.work.requests
    ]


def _hints(state: State, asked: Asked) -> dict[str, Any]:
    return hints(state) if asked.job == "write" else {}


def _asked(state: State, context: Context) -> Asked:
    asked: Asked = state.rounds.asked[context["round"]][context["index"]]
    return asked


def _write(state: State, context: Context) -> WriteProgram:
    """Edits go to the parent that the reply names, or else to the best that they fit."""
    parents = state.ranked(_asked(state, context).parents)
    return replace(write_program(state, *parents), numbers=tuple(parents))


def _candidate(state: State, request: types.WorkOrdered, program: Program) -> list[types.Event]:
    events, asked = record_program(state, request, program), _asked(state, request.context)
    if asked.parents and request.candidate:
        rationale = shorten(asked.instruction, 200)
        events.append(types.EdgeAdded(asked.parents, request.candidate, "derive", rationale))
    return events


def _reflect(state: State, context: Context) -> ReviewStep:
    return ReviewStep(_asked(state, context).words)


def _note(state: State, request: types.WorkOrdered, review: Review) -> list[types.Event]:
    tag = _asked(state, request.context).tag
    label = None if tag is None else str(tag)
    return [types.NoteWritten(request.key, "critic", "method", review.text, label)]


def _violation(state: State, settings: Any, event: types.Event) -> str | None:
    if not isinstance(event, types.RoundProposed):
        return None
    is_due = event.round == len(state.rounds.asked) and not (state.is_busy or _unsent(state))
    return None if is_due else "a round was proposed before the last was done"


_JOBS: dict[str, Job[Any]] = {
    "write": Job("generator", "rounds/write.jinja", _write, _candidate),
    "reflect": Job("critic", "rounds/reflect.jinja", _reflect, _note),
}


def spec(name: str, settings: Any, propose: Proposer) -> MethodSpec[Any]:
    return MethodSpec(
        name=name,
        settings=settings,
        decide=partial(decide, propose),
        jobs=_JOBS,
        verification=scoring,
        structure=lambda settings: UNKNOWN,
        violation=_violation,
    )


def built_in(
    kind: type[contract.Method], structure: Callable[[Any], ModelStructure]
) -> MethodSpec[Any]:
    plain = spec(kind.__name__.lower(), settings_model(kind), partial(next_round, kind))
    return replace(plain, structure=structure)
