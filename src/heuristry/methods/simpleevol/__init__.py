"""SimpleEvol (arXiv 2609.37172): one trajectory, steered by the model's own working notes."""

from typing import Any, Literal

from pydantic import Field

from heuristry.events.types import EdgeAdded, Event, NoteWritten, WorkOrdered
from heuristry.methods import scoring
from heuristry.methods.engine.candidates import record_program, write_program
from heuristry.methods.engine.method import (
    Context,
    Decisions,
    Job,
    MethodSpec,
    ModelStructure,
    Prompting,
    Request,
    draws,
    hints,
)
from heuristry.methods.engine.questions import Compress, Notes, WriteProgram
from heuristry.methods.parsing.extraction import Program
from heuristry.projections.state import State

CUES = "refine", "simplify", "combine", "rethink", "depart"
_LULL = 3  # Solvers in a row that did not become the best.


class Settings(Prompting, scoring.Selection):
    period: int = Field(5, ge=1, description="Attempts between compressions.")
    compress: bool = Field(True, description="Fold attempts into notes; else all stay in view.")
    details: bool = Field(True, description="Show each attempt's score, run time and error.")
    keep_best: bool = Field(True, description="Keep the best candidate's code in view.")
    show_best: Literal["current", "compressed"] = Field(
        "current", description="Which best is in view: today's, or that of the last compression."
    )
    note_words: int = Field(300, ge=10, description="The length of the working notes.")


def decide(state: State, settings: Settings) -> Decisions:
    if state.is_busy:
        return []
    notes = state.memory.latest.get("generator")
    attempts = _attempts_since(state, notes)
    best = state.leader.id if settings.keep_best else None
    context = {"notes": notes, "attempts": attempts, "best": best}
    if _is_due(state, settings, attempts):
        return [Request(f"compress/{attempts[-1]}", "compress", context)]

    if settings.show_best == "compressed":
        context["best"] = state.work.requests[notes].sent.context["best"] if notes else None
    last = state.graph.candidates[attempts[-1]] if attempts else None
    shows_failures = settings.details and (settings.facts or state.first_revision == 1)
    if state.task.is_solver and context["best"] is not None:  # It soon gives up on a repair.
        shows_failures &= any(each.status == "ok" for each in state.graph.pick(_last(state, 3)))
    progress = {
        "failed": last.id if last and last.status != "ok" and shows_failures else None,
        "cue": _cue(state, notes),
        "number": state.budget.evaluations + 1,
        "budget": state.settings.budget,
    } | hints(state)
    if state.task.is_solver:
        progress |= {
            "rival": _runner_up(state, settings, context["best"]),
            "tune": state.settings.tune,
        }
    return [Request(f"write/{state.work.next_candidate}", "write", context | progress)]


def violation(state: State, settings: Settings, event: Event) -> str | None:
    if isinstance(event, WorkOrdered) and event.job == "write" and event.attempt == 1:
        if state.is_busy:
            return "a candidate was requested before the last was scored"
        unfolded = _attempts_since(state, state.memory.latest.get("generator"))
        if _is_due(state, settings, unfolded):
            return "a compression was left out"
    return None


def _structure(settings: Settings) -> ModelStructure:
    return ModelStructure(1, 1 + settings.compress, 1 + settings.compress / settings.period)


def _is_due(state: State, settings: Settings, attempts: tuple[int, ...]) -> bool:
    """Whether to compress. Tuned candidates are shown among the attempts, but not counted."""
    written = sum(each.origin != "tune" for each in state.graph.pick(attempts))
    return settings.compress and written >= settings.period


def _attempts_since(state: State, notes: str | None) -> tuple[int, ...]:
    first = state.work.requests[notes].sent.context["attempts"][-1] + 1 if notes else 0
    numbers = range(first, state.work.next_candidate)
    return tuple(number for number in numbers if number in state.graph.candidates)


def _runner_up(state: State, settings: Settings, best: Any) -> int | None:
    """The last solver, if it works and lost. It is shown too, for the parts worth keeping."""
    last = state.graph.pick(_last(state, 1)) if settings.details and best is not None else []
    return next(
        (
            it.id
            for it in last
            if it.status == "ok" and it.id != best and state.graph.repeats(it) is None
        ),
        None,
    )


def _last(state: State, count: int) -> list[int]:
    numbers = range(state.work.next_candidate - count, state.work.next_candidate)
    return [number for number in numbers if number in state.graph.candidates]


def _cue(state: State, notes: str | None) -> str | None:
    """One cue holds from each compression to the next. A solver gets one only in a lull."""
    if state.graph.candidates and state.leader.id is None:
        return "valid"
    if state.task.is_solver:
        is_lull = state.work.next_candidate - (state.leader.id or 0) > _LULL
        return draws(state, state.work.next_candidate, "cue").choice(CUES) if is_lull else None
    return draws(state, notes, "cue").choice(CUES) if notes else None


def _write(state: State, context: Context) -> WriteProgram:
    return write_program(state, context["failed"], context["best"], context.get("rival"))


def _attempt(state: State, request: WorkOrdered, program: Program) -> list[Event]:
    """A candidate derives from those whose code its prompt showed."""
    events, context = record_program(state, request, program), request.context
    parents = tuple(
        context[name] for name in ("best", "failed", "rival") if context.get(name) is not None
    )
    if parents and request.candidate:
        events.append(EdgeAdded(parents, request.candidate, "derive", context["cue"] or "improve"))
    return events


def _compress(state: State, context: Context) -> Compress:
    return Compress(Settings(**state.settings.method).note_words)


def _notes(state: State, request: WorkOrdered, notes: Notes) -> list[Event]:
    return [NoteWritten(request.key, "compressor", "generator", notes.text)]


def _keep_notes(state: State, request: WorkOrdered) -> list[Event]:
    old = state.memory.notes.get(request.context["notes"])
    return [NoteWritten(request.key, "compressor", "generator", old.text if old else "None yet.")]


SIMPLEEVOL = MethodSpec(
    name="simpleevol",
    settings=Settings,
    decide=decide,
    violation=violation,
    verification=scoring,
    structure=_structure,
    jobs={
        "write": Job("generator", "simpleevol/write.jinja", _write, _attempt),
        "compress": Job("compressor", "simpleevol/compress.jinja", _compress, _notes, _keep_notes),
    },
)
