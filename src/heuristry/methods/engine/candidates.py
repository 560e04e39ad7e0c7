"""Asking for candidates and recording them, for every method."""

from dataclasses import replace

from heuristry.core.messages import Solution
from heuristry.events.blobs import Blobs
from heuristry.events.types import CandidateProposed, Event, Origin, SolutionFound, WorkOrdered
from heuristry.methods.engine.method import Job, Request, hints
from heuristry.methods.engine.questions import WriteProgram
from heuristry.methods.parsing.extraction import Program
from heuristry.methods.parsing.programs import fingerprint
from heuristry.projections.state import State


def write_program(state: State, *shown: int | None) -> WriteProgram:
    """`shown` are the candidates whose code the prompt has."""
    found = state.graph.pick(
        number for number in shown if number is not None and number in state.graph.candidates
    )
    initial = [state.task.baseline] if state.task.function is None else []
    numbers = tuple(each.id for each in found if state.task.is_solver)
    return WriteProgram(state.task, (*(each.code for each in found), *initial), numbers)


def record_program(state: State, request: WorkOrdered, program: Program) -> list[Event]:
    assert request.candidate is not None
    made = proposal(
        state, request.candidate, request.key, "model", program.code, program.description
    )
    return [replace(made, repairs=program.repairs, edits=program.edits)]


def proposal(
    state: State, number: int, key: str, origin: Origin, code: str, text: str
) -> CandidateProposed:
    digest = " ".join(fingerprint(it, language) for _, language, it in state.task.listings(code))
    return CandidateProposed(number, key, origin, code, text, digest)


def new_incumbent(state: State, candidate: int, solution: Solution, blobs: Blobs) -> list[Event]:
    """The event for a solution that beats the incumbent, and no event for any other."""
    if not state.best.beats(solution.objective, state.best.objective):
        return []
    digest = blobs.add(solution.text.encode())
    return [SolutionFound(candidate, solution.objective, solution.max_violation, digest)]


def next_batch(state: State, job: str, size: int) -> list[Request]:
    """The rest of a batch of independent candidates, or a new batch once the last is scored."""
    first, issued = state.work.next_candidate, state.work.written % size
    if not issued and state.is_busy:
        return []
    return [Request(f"{job}/{first + n}", job, hints(state)) for n in range(size - issued)]


FIRST_ATTEMPT = Job(
    "generator",
    "engine/templates/first.jinja",
    lambda state, context: write_program(state, 0),
    record_program,
)
