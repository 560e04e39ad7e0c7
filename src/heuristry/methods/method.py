"""What a search method is made of."""

import hashlib
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict

from heuristry.events.blobs import Blobs
from heuristry.events.types import Event, WorkOrdered
from heuristry.messages import Findings, Reply, Sweep, Verdict, Work
from heuristry.projections.state import State


class MethodSettings(BaseModel):
    """The `method.*` section."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


SettingsT = TypeVar("SettingsT", bound=MethodSettings)


class UnusableError(Exception):
    """A reply that cannot serve. The model is shown the message when it is asked again."""


@dataclass(frozen=True, slots=True)
class Request:
    """Work that a method wants. It becomes an order if the run's limits allow."""

    key: str
    job: str
    brief: dict[str, Any] = field(default_factory=dict)
    candidate: int | None = None  # The one to score. One to be written is numbered when ordered.


@dataclass(frozen=True, slots=True)
class Job:
    """One kind of model call: who makes it, with which prompt, and how the reply is read.

    `fallback` gives the events to record when every reply was unusable.
    """

    role: str
    template: str
    read: Callable[[State, WorkOrdered, Reply], Sequence[Event]]
    writes_candidate: bool = False
    schema: Callable[[State, Mapping[str, Any]], dict[str, Any]] | None = None
    fallback: Callable[[State, WorkOrdered], Sequence[Event]] = lambda state, order: ()


Decisions = Sequence[Event | Request]


class Verification(Protocol):
    """How a method's candidates are put to the verifier: `scoring`, or AutoMIP's `experiments`."""

    def decide(self, state: State) -> Decisions: ...

    def is_ready(self, state: State) -> bool:
        """Whether it is the method's turn."""

    def closing(self, state: State) -> Decisions: ...

    def work(self, state: State, request: Request, elapsed: float) -> Work: ...

    def read(
        self, state: State, order: WorkOrdered, verdict: Verdict | Sweep | Findings, blobs: Blobs
    ) -> list[Event]: ...


class Anatomy(NamedTuple):
    """How elaborate a method is. `components` hold state, and select or route candidates."""

    components: int
    call_kinds: int
    calls_per_candidate: float


@dataclass(frozen=True, slots=True)
class Method(Generic[SettingsT]):
    """`decide` is called until it adds nothing. Raise `revision` with any change to a decision,
    a prompt or the reading of a reply. `breach` names the rule of the method, if any, that an
    event would break; the audit asks it. `stuck` says why, if the method can run out of work
    before a limit is reached."""

    name: str
    revision: int
    settings: type[SettingsT]
    decide: Callable[[State, SettingsT], Decisions]
    jobs: Mapping[str, Job]
    verification: Verification
    anatomy: Callable[[SettingsT], Anatomy]
    stuck: Callable[[State], str] | None = None
    budget: int = 50
    breach: Callable[[State, SettingsT, Event], str | None] = lambda state, settings, event: None

    @property
    def roles(self) -> list[str]:
        return sorted({job.role for job in self.jobs.values()})


def hints(state: State, *shared_with: str) -> dict[str, Any]:
    """The operator's part of a brief: unread hints, and those of the step's other orders."""
    briefs = (
        state.work.orders[key].ordered.brief for key in shared_with if key in state.work.orders
    )
    keys = *(key for brief in briefs for key in brief.get("hints", ())), *state.memory.unread_hints
    return {"hints": keys} if keys else {}


def strict_object(**properties: dict[str, Any]) -> dict[str, Any]:
    """The JSON schema of an object, in the form that strict servers demand."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def seed_for(state: State, *key: object) -> int:
    """A 31-bit seed that depends on the run's seed and the key alone."""
    text = "/".join(map(str, (state.settings["seed"], *key)))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4]) >> 1


def draws(state: State, *key: object) -> random.Random:
    return random.Random(seed_for(state, *key))
