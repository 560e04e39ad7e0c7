"""From one result to the next commit: plain code, with no Redis, clock or event loop."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from heuristry import __version__
from heuristry.events import types
from heuristry.events.blobs import Blobs
from heuristry.events.types import Ending
from heuristry.methods.engine import completion, limits, metering
from heuristry.methods.engine.method import (
    REVISION,
    VERIFIER,
    Decisions,
    MethodSpec,
    Request,
    VerifierWork,
    draws,
)
from heuristry.methods.engine.prompts import PROMPT_ADVICE, PromptError, render
from heuristry.methods.engine.questions import ModelCall, WriteProgram
from heuristry.projections.memory import OPERATOR
from heuristry.projections.record import Record


@dataclass(frozen=True, slots=True)
class Dispatch:
    """A request to send once it is committed. `failures` sets its back-off."""

    request: types.WorkOrdered
    work: ModelCall | VerifierWork
    failures: int


class Step:
    """One commit in the making. Its events are applied to the record as they are added."""

    def __init__(self, method: MethodSpec[Any], record: Record, elapsed: float) -> None:
        self.events: list[types.Event] = []
        self.blobs = Blobs()
        self.dispatches: list[Dispatch] = []
        self.elapsed = elapsed
        self._record = record
        self._state = record.state
        self._method = method
        self._settings = method.settings_of(record.state)
        self._unaffordable: str | None = None

    def resume(
        self,
        epoch: int,
        revisions: Sequence[types.Event] = (),
        of: int = REVISION,
        confinement: str | None = None,
    ) -> None:
        """Take over a run, new or old. Whatever was in flight will be sent again.

        The audit takes an old writer's steps again, `of` that writer's revision.
        """
        self._supersede()
        self._add(types.RunResumed(epoch, __version__, of, confinement), *revisions)

    def fork(self, parent: str, revisions: Sequence[types.Event]) -> None:
        self._supersede()
        stopped = types.RunStopped("paused", f"It is a fork of {parent}, ready to resume.")
        self._add(types.RunForked(parent), *revisions, stopped)

    def complete(self, key: str, attempt: int, result: completion.Result) -> None:
        """Record a result, unless it is late or a repeat."""
        request = self._state.work.open.get(key)
        if request and request.completed is None and request.sent.attempt == attempt:
            self._add(*completion.complete(self._method, self._state, request, result, self.blobs))

    def take(self, *requests: types.RequestTaken) -> None:
        """Act on requests from other terminals, unless that has been done."""
        for request in (each for each in requests if each.request not in self._record.requests):
            self._add(request)
            if request.kind == "hint":
                key = f"hint/{len(self._state.memory.hints) + 1}"
                self._add(types.NoteWritten(key, OPERATOR, "next_step", request.content["text"]))
            elif request.kind == "amend":
                self._add(types.RunAmended(request.content))
            else:
                self._add(types.DrainBegun("paused", "It was paused."))

    def drain(self, ending: Ending, reason: str) -> None:
        if not self._state.work.draining:
            self._add(types.DrainBegun(ending, reason))

    def halt(self, ending: Ending, reason: str, revisions: Sequence[types.Event] = ()) -> None:
        """Stop at once."""
        self._supersede()
        self._add(*revisions, types.RunStopped(ending, reason))

    def decide(self) -> None:
        """Add all that follows from the state, and stop the run if nothing more can."""
        while self._search() or self._close():
            pass

    def _search(self) -> bool:
        state, method, verification = self._state, self._method, self._method.verification
        return (
            self._take(self._retries())
            or self._take(verification.decide(state))
            or (verification.is_ready(state) and self._take(method.decide(state, self._settings)))
        )

    def _close(self) -> bool:
        """With nothing in flight, finish the search or stop. Say whether to go on."""
        state = self._state
        in_flight = state.work.in_flight()
        # A reply in a folder keeps, so a run that is stopping need not wait for it.
        if state.work.draining and all(map(state.awaits_file, in_flight)):
            self._supersede()
        elif in_flight:
            return False
        if drain := state.work.draining:
            self._add(types.RunStopped(drain.state, drain.reason))
        elif trouble := limits.failure_reason(state):
            self._add(types.RunStopped("failed", trouble))
        elif self._take(self._method.verification.finish(state)):
            return True
        elif reason := self._unaffordable or self._reached():
            self._add(types.RunStopped("finished", reason))
        else:
            assert self._method.stuck, f"{state.method} has nothing to do, and no limit is reached."
            self._add(types.RunStopped("finished", self._method.stuck(state)))
        return False

    def _retries(self) -> list[Request]:
        waiting = (request.sent for request in self._state.work.open.values() if request.completed)
        return [Request(old.key, old.job, old.context, old.candidate) for old in waiting]

    def _take(self, decisions: Decisions) -> bool:
        """Add the facts, and send what the limits allow. Say whether anything was added."""
        before = len(self.events)
        for decision in decisions:
            if isinstance(decision, Request):
                self._send(decision)
            else:
                self._add(decision)
        return len(self.events) > before

    def _send(self, request: Request) -> None:
        work = self._state.work
        earlier = work.requests.get(request.key)
        if work.draining or (earlier and not earlier.awaits_retry):
            return
        attempt = earlier.sent.attempt + 1 if earlier else 1
        sent = types.WorkOrdered(
            request.key, attempt, VERIFIER, request.job, request.context, request.candidate
        )
        prepare = self._for_model if request.job in self._method.jobs else self._for_verifier
        if prepared := prepare(request, sent):
            self._add(sent := prepared[0])
            failures = earlier.interruptions + earlier.outages if earlier else 0
            self.dispatches.append(Dispatch(sent, prepared[1], failures))

    def _for_model(
        self, request: Request, sent: types.WorkOrdered
    ) -> tuple[types.WorkOrdered, ModelCall] | None:
        state, role = self._state, self._method.jobs[request.job].role
        if self._unaffordable or limits.failure_reason(state) or self._reached():
            return None
        members = state.settings.models_of(role)
        weights = [member.weight for member in members.values()]
        (member,) = draws(state, request.key, "model").choices(list(members), weights)
        try:
            call = render(self._method, state, request, model := members[member])
        except PromptError as error:
            self.drain("failed", f"{error}. {PROMPT_ADVICE}")
            return None
        if isinstance(call.question, WriteProgram):
            if (limits.room_to_retry if sent.attempt > 1 else limits.room)(state) <= 0:
                return None
            sent = replace(sent, candidate=sent.candidate or state.work.next_candidate)
        reserved = metering.reservation(state, model, prompt := call.prompt)
        self._unaffordable = metering.unaffordable(state, reserved)
        if self._unaffordable:
            return None
        text = self.blobs.add(prompt.text.encode())
        sent = replace(sent, role=role, model=model.name, prompt=text, reserved_usd=reserved)
        if state.revision > 1:
            sent = replace(sent, member=member, seed=prompt.seed, max_tokens=prompt.max_tokens)
            sent = replace(sent, prompt_tokens=metering.tokens_in(prompt.text))
        return sent, call

    def _for_verifier(
        self, request: Request, sent: types.WorkOrdered
    ) -> tuple[types.WorkOrdered, VerifierWork] | None:
        if sent.attempt > 1 and self._state.work.fatal:
            return None
        if sent.attempt == 1 and request.is_optional and self._reached(is_free=True):
            return None
        return sent, self._method.verification.work(self._state, request, self.elapsed)

    def _reached(self, is_free: bool = False) -> str | None:
        return limits.reached(self._method, self._state, self.elapsed, is_free)

    def _supersede(self) -> None:
        self._add(*map(completion.superseded, self._state.work.in_flight()))

    def _add(self, *events: types.Event) -> None:
        for event in events:
            self._record.apply(event)
            self.events.append(event)
