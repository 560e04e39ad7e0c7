"""What a search method is made of."""

import hashlib
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from pydantic import Field

from heuristry.core.messages import Batch, EvaluationResult, Experiment, Sweep, Trial
from heuristry.core.settings import Section
from heuristry.events.blobs import Blobs
from heuristry.events.types import Event, WorkOrdered
from heuristry.methods.engine.questions import AnswerT, Question
from heuristry.projections.state import State

# Raise it after a release, with any change to a decision, a prompt or the reading of a reply. What
# an earlier revision decided and asked stays, behind `state.revision`, so that its runs audit.
REVISION = 2
VERIFIER = "verifier"
SCORE, VALIDATE, REMATCH = "score", "validate", "rematch"
HOLD_OUT, RETEST = TESTING = "hold_out", "retest"  # The jobs that come after a search.
SettingsT = TypeVar("SettingsT", bound=Section)
Context = Mapping[str, Any]
VerifierWork = Trial | Batch | Experiment
VerifierResult = EvaluationResult | Sweep


class Prompting(Section):
    """The settings of every method that asks a model."""

    facts: bool = Field(True, description="State sizes, limits, libraries and detailed results.")


@dataclass(frozen=True, slots=True)
class Request:
    """Work that a method wants. It is committed and sent if the run's limits allow.

    `context` holds the random draws, and names the earlier events, that its prompt may read.
    """

    key: str
    job: str
    context: dict[str, Any] = field(default_factory=dict)
    candidate: int | None = None  # The one to score. One to be written is numbered when sent.
    is_optional: bool = False  # Work for the verifier that a goal or the time limit calls off.


@dataclass(frozen=True, slots=True)
class Job(Generic[AnswerT]):
    """One kind of model call: which role is asked what, and the events that its answer gives.

    `fallback` gives the events to record when every reply was unusable.
    """

    role: str
    template: str
    question: Callable[[State, Context], Question[AnswerT]]
    record: Callable[[State, WorkOrdered, AnswerT], Sequence[Event]]
    fallback: Callable[[State, WorkOrdered], Sequence[Event]] = lambda state, request: ()


Decisions = Sequence[Event | Request]


class Verification(Protocol):
    """How a method's candidates are put to the verifier."""

    def decide(self, state: State) -> Decisions: ...

    def is_ready(self, state: State) -> bool:
        """Whether it is the method's turn."""

    def finish(self, state: State) -> Decisions:
        """What is left to do when the search is over, such as the test scores."""

    def work(self, state: State, request: Request, elapsed: float) -> VerifierWork: ...

    def record(
        self, state: State, request: WorkOrdered, result: VerifierResult, blobs: Blobs
    ) -> list[Event]: ...


class ModelStructure(NamedTuple):
    """How elaborate a method is. `components` hold state, and select or route candidates."""

    components: int
    call_kinds: int
    calls_per_candidate: float


@dataclass(frozen=True, slots=True)
class MethodSpec(Generic[SettingsT]):
    name: str
    settings: type[SettingsT]  # The `method.*` section.
    decide: Callable[[State, SettingsT], Decisions]  # Called until it adds nothing.
    jobs: Mapping[str, Job[Any]]
    verification: Verification
    structure: Callable[[SettingsT], ModelStructure]
    budget: int = 50
    # For the audit: the rule of the method, if any, that an event would break.
    violation: Callable[[State, SettingsT, Event], str | None] = lambda state, own, event: None
    # Why there is nothing left to search for, if that is so.
    solved: Callable[[State], str | None] = lambda state: None
    # Why it stopped, if it can run out of work before a limit is reached.
    stuck: Callable[[State], str] | None = None
    # The settings under which it searches as it did in revision 1, for the runs begun then.
    revision_1_settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def roles(self) -> list[str]:
        return sorted({job.role for job in self.jobs.values()})

    def settings_of(self, state: State) -> SettingsT:
        earlier = (
            {"facts": False, **self.revision_1_settings}
            if self.jobs and state.first_revision == 1
            else {}
        )
        return self.settings(**state.settings.method | earlier)


def hints(state: State, *shared_with: str) -> dict[str, Any]:
    """The operator's part of a context: unread hints, and those of the step's other requests."""
    known = state.work.requests
    shared = (known[key].sent.context.get("hints", ()) for key in shared_with if key in known)
    keys = *(key for each in shared for key in each), *state.memory.unread_hints
    return {"hints": keys} if keys else {}


def seed_for(state: State, *key: object) -> int:
    """A 31-bit seed that depends on the run's seed and the key alone."""
    text = "/".join(map(str, (state.settings.seed, *key)))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4]) >> 1


def draws(state: State, *key: object) -> random.Random:
    return random.Random(seed_for(state, *key))
