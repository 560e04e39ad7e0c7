"""What a method can ask of a model, and the typed answer that it gets back.

Each role in `actors` says which of these questions it takes, and how it reads a reply.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from heuristry.core.description import TaskDescription
from heuristry.core.messages import Prompt, Reply
from heuristry.methods.parsing.extraction import Program
from heuristry.methods.parsing.replies import UnusableError

AnswerT = TypeVar("AnswerT")
Schema = dict[str, Any]

SCREENINGS = "keep", "redundant", "unworkable"
FINDINGS = "progress", "stagnation", "refuted"
MOVES = "refine", "switch"
_TEXT = {"type": "string"}


class Question(Generic[AnswerT]):
    def schema(self) -> Schema | None:
        """The form of the reply, if it is to be JSON."""
        return None


class ModelCall(NamedTuple):
    """The message to a role that a model plays."""

    question: Question[Any]
    prompt: Prompt


class Answered(NamedTuple):
    """That role's message back: the reply, and what it says or why it cannot be used."""

    reply: Reply
    answer: object | UnusableError


@dataclass(frozen=True)
class WriteProgram(Question[Program]):
    task: TaskDescription
    shown: tuple[str, ...] = ()  # The programs that an edit may change, the likeliest first.
    numbers: tuple[int, ...] = ()  # Theirs, by which a reply may say which one it changes.
    probes_left: int | None = None  # None where no probe was ever on offer.


class Action(NamedTuple):
    parents: tuple[int, ...]
    directive: str


@dataclass(frozen=True)
class ChooseActions(Question[list[Action]]):
    count: int
    nodes: tuple[int, ...]

    def schema(self) -> Schema:
        parents = _array({"type": "integer", "enum": sorted(self.nodes)}, 1, len(self.nodes))
        action = _object(parents=parents, directive=_TEXT)
        return _object(actions=_array(action, self.count, self.count))


class Direction(NamedTuple):
    hypothesis: str
    is_kept: bool
    needs: tuple[str, ...]
    evidence: str
    risks: str


@dataclass(frozen=True)
class ProposeDirections(Question[list[Direction]]):
    least: int
    most: int
    needs: tuple[str, ...]  # What a direction may say that it needs in order to start.

    def schema(self) -> Schema:
        needs = {"type": "array", "items": _one_of(self.needs), "maxItems": 3}
        direction = _object(
            hypothesis=_TEXT,
            evidence=_TEXT,
            needs=needs,
            risks=_TEXT,
            screening=_one_of(SCREENINGS),
        )
        return _object(directions=_array(direction, self.least, self.most))


class Ranking(NamedTuple):
    reason: str
    ideas: tuple[str, ...]  # The most promising first.


@dataclass(frozen=True)
class RankDirections(Question[Ranking]):
    ideas: tuple[str, ...]

    def schema(self) -> Schema:
        return _object(reason=_TEXT, ranking=_array(_one_of(self.ideas), 1, len(self.ideas)))


class Move(NamedTuple):
    plan: str
    kind: str


class ChooseMove(Question[Move]):
    def schema(self) -> Schema:
        return _object(plan=_TEXT, move=_one_of(MOVES))


class Review(NamedTuple):
    text: str
    finding: str | None = None


@dataclass(frozen=True)
class ReviewStep(Question[Review]):
    """A reflection in prose, such as on a step's actions, or on its rollouts."""

    words: int = 100


class ReviewExperiment(Question[Review]):
    def schema(self) -> Schema:
        return _object(reading=_TEXT, finding=_one_of(FINDINGS))


class Notes(NamedTuple):
    text: str


@dataclass(frozen=True)
class Compress(Question[Notes]):
    words: int


def _object(**properties: Schema) -> Schema:
    """In the form that strict servers demand."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def _array(items: Schema, least: int, most: int) -> Schema:
    return {"type": "array", "items": items, "minItems": least, "maxItems": most}


def _one_of(choices: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(choices)}
