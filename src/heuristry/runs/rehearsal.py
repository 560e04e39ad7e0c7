"""A search in memory: the real steps, with no store, and with results that the caller plays."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from heuristry.core.messages import Prompt
from heuristry.events import codec
from heuristry.events.blobs import Blobs
from heuristry.events.types import Event, RunAmended, WorkOrdered
from heuristry.methods.catalogue import next_step
from heuristry.methods.engine.completion import Result
from heuristry.methods.engine.questions import ModelCall
from heuristry.methods.engine.step import Dispatch, Step
from heuristry.projections.record import Record
from heuristry.projections.state import State
from heuristry.runs import own_methods

Responder = Callable[[State, Dispatch], Iterable[Result]]  # What a role would report for a request.


class Rehearsal:
    def __init__(self, opening: Sequence[Event], cast: Responder) -> None:
        self.entries: list[codec.Entry] = []
        self.blobs = Blobs()
        self.in_flight: list[Dispatch] = []
        self.calls: list[tuple[WorkOrdered, Prompt]] = []
        self.elapsed = 0.0
        self._cast = cast
        self._store(opening)
        self.crash()

    @property
    def state(self) -> State:
        return self.record.state

    def outcome(self) -> tuple[object, ...]:
        """All that must not depend on interruptions or on the order of arrival."""
        graph = self.state.graph
        candidates = [(c.id, c.code, c.status, c.objective) for c in graph.in_order()]
        prompts = {(request.key, prompt.seed, prompt.text) for request, prompt in self.calls}
        return candidates, graph.edges(), self.state.memory.notes, self.state.best.id, prompts

    def crash(self, changes: Mapping[str, Any] | None = None) -> None:
        """Forget all but the log, and resume from it."""
        self.record, self.in_flight = Record.of(codec.decode(self.entries)), []
        self.step(lambda step: step.resume(1, [RunAmended(dict(changes))] if changes else []))

    def deliver(self, dispatch: Dispatch) -> None:
        for result in self._cast(self.state, dispatch):
            self.report(dispatch.request, result)

    def report(self, request: WorkOrdered, result: Result) -> None:
        self.step(lambda step: step.complete(request.key, request.attempt, result))

    def run(self, shuffle: int = 0, crashes: float = 0.0) -> Self:
        """Finish the work in a shuffled order. Before each result, it crashes with this chance."""
        draw = random.Random(shuffle)
        while not self.record.stopped:
            if draw.random() < crashes:
                self.crash()
            else:
                self.deliver(self.in_flight.pop(draw.randrange(len(self.in_flight))))
        return self

    def step(self, begin: Callable[[Step], object]) -> None:
        step = next_step(self.record, self.elapsed, own_methods.propose)
        begin(step)
        if step.events:
            step.decide()
            self._store(step.events)
            self.blobs |= step.blobs
            self.in_flight += step.dispatches
            asked = ((each.request, each.work) for each in step.dispatches)
            self.calls += [(sent, it.prompt) for sent, it in asked if isinstance(it, ModelCall)]

    def _store(self, events: Sequence[Event]) -> None:
        head = self.entries[-1].hash if self.entries else codec.GENESIS
        self.entries.append(codec.encode(len(self.entries) + 1, head, 0.0, self.elapsed, events))
