"""Turning replies into candidates, for every method."""

from heuristry.events.types import CandidateProposed, EdgeAdded, Event, Origin, WorkOrdered
from heuristry.messages import Reply
from heuristry.methods.extraction import extract
from heuristry.methods.programs import fingerprint
from heuristry.projections.state import State


def proposal(number: int, key: str, origin: Origin, code: str, text: str) -> CandidateProposed:
    return CandidateProposed(number, key, origin, code, text, fingerprint(code))


def read_candidate(state: State, order: WorkOrdered, reply: Reply) -> list[Event]:
    assert order.candidate is not None
    code, description = extract(reply, state.task["function"], state.task["arity"])
    return [proposal(order.candidate, order.key, "model", code, description)]


def derivation(order: WorkOrdered, parents: list[int | None], rationale: str) -> list[Event]:
    """The edge to the order's candidate from those of `parents` that exist."""
    assert order.candidate is not None
    known = tuple(parent for parent in parents if parent is not None)
    return [EdgeAdded(known, order.candidate, "derive", rationale)] if known else []
