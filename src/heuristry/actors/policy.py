"""The policy plans. It chooses what to try next, and leaves the code to other roles."""

import json
from typing import Any

from heuristry.actors.role import ModelRole
from heuristry.core.messages import Reply
from heuristry.methods.engine import questions
from heuristry.methods.engine.questions import (
    SCREENINGS,
    ChooseActions,
    ChooseMove,
    ProposeDirections,
    RankDirections,
)
from heuristry.methods.parsing import replies
from heuristry.methods.parsing.replies import UnusableError

_DIRECTIVE_WORDS = 200
_PLAN_WORDS = 150
_Question = ChooseActions | ProposeDirections | RankDirections | ChooseMove


class Policy(ModelRole[_Question]):
    @staticmethod
    def read(
        question: _Question, reply: Reply
    ) -> list[questions.Action] | list[questions.Direction] | questions.Ranking | questions.Move:
        """A reply is unusable if it lacks the JSON asked for, or names what was not on offer."""
        match question:
            case ChooseActions():
                return _actions(question, replies.json_object(reply, "actions")["actions"])
            case ProposeDirections():
                return _directions(question, replies.json_object(reply, "directions")["directions"])
            case RankDirections():
                return _ranking(question, replies.json_object(reply, "ranking"))
            case ChooseMove():
                fields = replies.json_object(reply, "move")
                plan = replies.text_field(fields, "plan", _PLAN_WORDS)
                return questions.Move(plan, replies.choice_field(fields, "move", questions.MOVES))


def _actions(question: ChooseActions, given: Any) -> list[questions.Action]:
    if not isinstance(given, list) or len(given) < question.count:
        raise UnusableError(f'"actions" must be a list of {question.count} actions.')
    return [_action(fields, question.nodes) for fields in given[: question.count]]


def _action(fields: Any, nodes: tuple[int, ...]) -> questions.Action:
    directive = replies.text_field(fields, "directive", _DIRECTIVE_WORDS)
    given = fields.get("parents")
    names = [str(name).removeprefix("#") for name in given] if isinstance(given, list) else []
    if not names or not set(names) <= set(map(str, nodes)):
        raise UnusableError(f'"parents" must list one or more of {json.dumps(sorted(nodes))}.')
    if len(set(names)) < len(names):
        raise UnusableError("An action named the same parent twice.")
    return questions.Action(tuple(map(int, names)), directive)


def _ranking(question: RankDirections, fields: dict[str, Any]) -> questions.Ranking:
    given = fields["ranking"]
    names = tuple(dict.fromkeys(map(str, given))) if isinstance(given, list) else ()
    if not names or not set(names) <= set(question.ideas):
        raise UnusableError(f'"ranking" must list some of {json.dumps(question.ideas)}.')
    return questions.Ranking(replies.text_field(fields, "reason", _PLAN_WORDS), names)


def _directions(question: ProposeDirections, given: Any) -> list[questions.Direction]:
    if not isinstance(given, list) or not given:
        raise UnusableError('"directions" must be a list of directions.')
    return [_direction(fields, question.needs) for fields in given[: question.most]]


def _direction(fields: Any, on_offer: tuple[str, ...]) -> questions.Direction:
    text = replies.text_field(fields, "hypothesis", _PLAN_WORDS)
    screening = replies.choice_field({"screening": "keep"} | fields, "screening", SCREENINGS)
    needs = fields.get("needs") or []
    if not isinstance(needs, list) or any(need not in on_offer for need in needs):
        raise UnusableError(f'"needs" may list only {", ".join(on_offer)}.')
    grounds = (replies.shorten(str(fields.get(k, "")), _PLAN_WORDS) for k in ("evidence", "risks"))
    return questions.Direction(text, screening == "keep", tuple(sorted(set(needs))), *grounds)
