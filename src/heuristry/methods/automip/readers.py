"""Reading the replies of AutoMIP's roles."""

from collections.abc import Mapping, Sequence
from typing import Any

from heuristry.events.types import EdgeAdded, Event, IdeaRecorded, NoteWritten, WorkOrdered
from heuristry.messages import Reply
from heuristry.methods.candidates import read_candidate
from heuristry.methods.method import UnusableError, strict_object
from heuristry.methods.replies import choice_field, json_object, prose, shorten, text_field
from heuristry.projections.state import State

_TEXT = {"type": "string"}
_SCREENINGS = "keep", "redundant", "unworkable"
_FINDINGS = "progress", "stagnation", "refuted"
_MOVES = "refine", "switch"
_WORDS = 150


def pool_schema(state: State, brief: Mapping[str, Any]) -> dict[str, Any]:
    needs = {"type": "array", "items": _one_of(brief["needs"]), "maxItems": 3}
    direction = strict_object(
        hypothesis=_TEXT, evidence=_TEXT, needs=needs, risks=_TEXT, screening=_one_of(_SCREENINGS)
    )
    least, most = brief["counts"]
    return strict_object(
        directions={"type": "array", "items": direction, "minItems": least, "maxItems": most}
    )


def pool(state: State, order: WorkOrdered, reply: Reply) -> list[Event]:
    """The policy screens its own directions. One that repeats another is screened out here."""
    directions = json_object(reply, "directions")["directions"]
    if not isinstance(directions, list) or not directions:
        raise UnusableError('"directions" must be a list of directions.')
    seen = {idea.text.lower() for idea in state.ideas.values()}
    ideas: list[Event] = []
    for number, fields in enumerate(directions[: order.brief["counts"][1]], 1):
        text = text_field(fields, "hypothesis", _WORDS)
        is_kept = choice_field({"screening": "keep"} | fields, "screening", _SCREENINGS) == "keep"
        needs = fields.get("needs") or []
        if not isinstance(needs, list) or any(need not in order.brief["needs"] for need in needs):
            raise UnusableError(f'"needs" may list only {", ".join(order.brief["needs"])}.')
        ideas.append(
            IdeaRecorded(
                f"{order.brief['node']}.{number}",
                "unused" if is_kept and text.lower() not in seen else "screened_out",
                text,
                needs=tuple(sorted(set(needs))),
                evidence=shorten(str(fields.get("evidence", "")), _WORDS),
                risks=shorten(str(fields.get("risks", "")), _WORDS),
            )
        )
        seen.add(text.lower())
    return ideas


def program(state: State, order: WorkOrdered, reply: Reply) -> list[Event]:
    """The node is registered, with its edge, before it runs."""
    assert order.candidate is not None
    brief = order.brief
    plan = state.memory.notes.get(brief["plan"]) or state.ideas[brief["idea"]]
    edge = EdgeAdded((brief["parent"],), order.candidate, brief["kind"], plan.text)
    return [*read_candidate(state, order, reply), edge]


def review_schema(state: State, brief: Mapping[str, Any]) -> dict[str, Any]:
    return strict_object(reading=_TEXT, finding=_one_of(_FINDINGS))


def review(state: State, order: WorkOrdered, reply: Reply) -> list[Event]:
    fields = json_object(reply, "finding")
    text, label = text_field(fields, "reading", _WORDS), choice_field(fields, "finding", _FINDINGS)
    return [NoteWritten(order.key, "critic", "policy", text, label)]


def move_schema(state: State, brief: Mapping[str, Any]) -> dict[str, Any]:
    return strict_object(plan=_TEXT, move=_one_of(_MOVES))


def move(state: State, order: WorkOrdered, reply: Reply) -> list[Event]:
    fields = json_object(reply, "move")
    text, label = text_field(fields, "plan", _WORDS), choice_field(fields, "move", _MOVES)
    return [NoteWritten(order.key, "policy", "generator", text, label)]


def digest(state: State, order: WorkOrdered, reply: Reply) -> list[Event]:
    return [NoteWritten(order.key, "compressor", "pool", prose(reply, 2 * _WORDS))]


def _one_of(choices: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(choices)}
