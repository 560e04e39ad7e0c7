"""Reading the policy's actions and the critics' reflections."""

import json
from collections.abc import Mapping
from typing import Any

from heuristry.events.types import Event, IdeaRecorded, NoteWritten, WorkOrdered
from heuristry.messages import Reply
from heuristry.methods.method import UnusableError, draws, strict_object
from heuristry.methods.pathwise.search import action_ids
from heuristry.methods.replies import json_object, prose, text_field
from heuristry.projections.state import State

_DIRECTIVE_WORDS = 200
_REFLECTION_WORDS = 100
_FALLBACK = "Keep what makes these heuristics score well, and change what holds them back."


def actions_schema(state: State, brief: Mapping[str, Any]) -> dict[str, Any]:
    count, nodes = state.settings["method"]["actions"], sorted(brief["nodes"])
    parent = {"type": "integer", "enum": nodes}
    action = strict_object(
        parents={"type": "array", "items": parent, "minItems": 1, "maxItems": len(nodes)},
        directive={"type": "string"},
    )
    return strict_object(
        actions={"type": "array", "items": action, "minItems": count, "maxItems": count}
    )


def actions(state: State, order: WorkOrdered, reply: Reply) -> list[Event]:
    ids = action_ids(order.brief["step"], state.settings["method"]["actions"])
    given = json_object(reply, "actions")["actions"]
    if not isinstance(given, list) or len(given) < len(ids):
        raise UnusableError(f'"actions" must be a list of {len(ids)} actions.')
    return [
        IdeaRecorded(
            idea,
            "proposed",
            text_field(action, "directive", _DIRECTIVE_WORDS),
            _parents(action.get("parents"), order.brief["nodes"]),
        )
        for idea, action in zip(ids, given, strict=False)
    ]


def fallback_actions(state: State, order: WorkOrdered) -> list[Event]:
    """Improve the best node, with another drawn at random for each action after the first."""
    best, *others = state.ranked(order.brief["nodes"])
    draws(state, order.key, "fallback").shuffle(others)
    ids = action_ids(order.brief["step"], state.settings["method"]["actions"])
    return [
        IdeaRecorded(idea, "fallback", _FALLBACK, (best, *others[:n][-1:]))
        for n, idea in enumerate(ids)
    ]


def reflection(state: State, order: WorkOrdered, reply: Reply) -> list[Event]:
    audience = order.job.removesuffix("_critic")
    return [NoteWritten(order.key, order.job, audience, prose(reply, _REFLECTION_WORDS))]


def _parents(given: Any, nodes: tuple[int, ...]) -> tuple[int, ...]:
    on_offer = {str(node): node for node in nodes}
    names = [str(name).removeprefix("#") for name in given] if isinstance(given, list) else []
    if not names or not set(names) <= set(on_offer):
        raise UnusableError(f'"parents" must list one or more of {json.dumps(sorted(nodes))}.')
    if len(set(names)) < len(names):
        raise UnusableError("An action named the same parent twice.")
    return tuple(on_offer[name] for name in names)
