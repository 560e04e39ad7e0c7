"""Turning replies into candidates, for every method."""

from heuristry.events.types import CandidateProposed, Event, Origin, WorkOrdered
from heuristry.messages import Reply
from heuristry.methods.extraction import extract, extract_program
from heuristry.methods.method import Job, Request, hints
from heuristry.methods.programs import fingerprint
from heuristry.projections.state import State


def proposal(
    state: State, number: int, key: str, origin: Origin, code: str, text: str
) -> CandidateProposed:
    return CandidateProposed(
        number, key, origin, code, text, fingerprint(code, state.task["language"])
    )


def read_candidate(state: State, order: WorkOrdered, reply: Reply) -> list[Event]:
    assert order.candidate is not None
    task = state.task
    if task["function"] is None:
        code, description = extract_program(reply, task["baseline"], task["language"])
    else:
        code, description = extract(reply, task["function"], task["arity"])
    return [proposal(state, order.candidate, order.key, "model", code, description)]


def next_batch(state: State, job: str, size: int) -> list[Request]:
    """The rest of a batch of independent candidates, or a new batch once the last is scored."""
    first, issued = state.work.next_candidate, state.work.written % size
    if not issued and state.is_busy:
        return []
    return [Request(f"{job}/{first + n}", job, hints(state)) for n in range(size - issued)]


FIRST_ATTEMPT = Job("generator", "templates/first.jinja", read_candidate, writes_candidate=True)
