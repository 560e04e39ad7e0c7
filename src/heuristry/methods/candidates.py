"""Turning replies into candidates, for every method."""

from heuristry.events.types import CandidateProposed, Event, Origin, WorkOrdered
from heuristry.messages import Reply
from heuristry.methods.extraction import extract
from heuristry.methods.method import Job, Request
from heuristry.methods.programs import fingerprint
from heuristry.projections.state import State


def proposal(number: int, key: str, origin: Origin, code: str, text: str) -> CandidateProposed:
    return CandidateProposed(number, key, origin, code, text, fingerprint(code))


def read_candidate(state: State, order: WorkOrdered, reply: Reply) -> list[Event]:
    assert order.candidate is not None
    code, description = extract(reply, state.task["function"], state.task["arity"])
    return [proposal(order.candidate, order.key, "model", code, description)]


def next_batch(state: State, job: str, size: int) -> list[Request]:
    """The rest of a batch of independent candidates, or a new batch once the last is scored."""
    first = state.work.next_candidate
    issued = (first - 1) % size
    if not issued and state.is_busy:
        return []
    return [Request(f"{job}/{first + n}", job) for n in range(size - issued)]


FIRST_ATTEMPT = Job("generator", "templates/first.jinja", read_candidate, writes_candidate=True)
