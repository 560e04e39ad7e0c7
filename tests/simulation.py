"""Drives the pure step with no Redis and no processes, finishing work in a shuffled order."""

import functools
import hashlib
import random

import mip_script
import scripted

from heuristry import optimiser, planning
from heuristry.events import codec
from heuristry.events.types import BaselineScored, RunAmended
from heuristry.messages import Batch, Experiment, Prompt, Reply, Sweep, Trial, Verdict
from heuristry.methods.candidates import proposal
from heuristry.methods.step import Step
from heuristry.methods.tuning import knobs
from heuristry.options import flatten
from heuristry.projections.state import Record, State
from heuristry.tasks.worker import bench_for

MODEL = {
    "model": "scripted",
    "model.base_url": "http://127.0.0.1:1/v1",
    "model.input_price": 1,
    "model.output_price": 2,
}


def reply_by_seed(prompt):
    return Reply(scripted.answer(prompt.text, prompt.seed, prompt.schema), False, 100, 50)


def verdict_by_code(trial):
    if isinstance(trial, Experiment):
        return mip_script.findings_by_code(trial)
    if isinstance(trial, Batch):
        return sweep_by(verdict_by_code, trial)
    if "missing" in trial.code:
        return Verdict("error", error="NameError: name 'missing' is not defined")
    digest = hashlib.sha256((trial.split + trial.code).encode()).digest()
    return Verdict("ok", 5 + digest[0] / 64, (5 + digest[0] / 64,))


def sweep_by(verdict, batch):
    points = batch.points or optimiser.propose(batch)
    programs = [knobs.turned(batch.code, knobs.stored(batch.knobs), point) for point in points]
    trials = [Trial(code, "train", batch.seeds[0]) for code in programs]
    return Sweep(points, tuple(verdict(trial).objective for trial in trials))


@functools.cache
def _description(task):
    spec = planning.trial(task, {})[0]
    return {
        "kind": spec.kind,
        "name": spec.name,
        "files": spec.digests,
        "origin": None,
    } | bench_for(spec).describe()


def started(options, task="tsp-aco"):
    return planning.plan(task, flatten(options)).started(_description(task))


class Simulation:
    def __init__(
        self, options=None, reply=reply_by_seed, verdict=verdict_by_code, start=None, task="tsp-aco"
    ):
        self.reply, self.verdict = reply, verdict
        self.entries, self.blobs, self.in_flight, self.calls = [], {}, [], []
        self.elapsed = 0.0
        opening = started(MODEL | (options or {}), task)
        start = start or (opening.task["baseline"] if opening.method == "tune" else None)
        first = [proposal(State(opening), 0, "start", "start", start, "Mine.")] if start else []
        baseline = [BaselineScored(6.5, 0.0)] if task == "tsp-aco" else []
        self._store([opening, *baseline, *first])
        self.crash()

    @property
    def state(self):
        return self.record.state

    def events(self, kind):
        commits = codec.decode(self.entries)
        return [event for commit in commits for event in commit.events if isinstance(event, kind)]

    def prompts(self, job):
        return [prompt.text for order, prompt in self.calls if order.job == job]

    def outcome(self):
        """All that must not depend on interruptions or on the order of arrival."""
        graph = self.state.graph
        candidates = [(c.id, c.code, c.status, c.objective) for c in graph.in_order()]
        prompts = {(order.key, prompt.seed, prompt.text) for order, prompt in self.calls}
        return candidates, graph.edges(), self.state.memory.notes, self.state.best.id, prompts

    def crash(self, changes=None):
        """Forget all but the log, and resume from it."""
        self.record, self.in_flight = Record.of(codec.decode(self.entries)), []
        self.step(lambda step: step.resume(1, [RunAmended(changes)] if changes else []))

    def deliver(self, dispatch):
        work, order = dispatch.work, dispatch.order
        if isinstance(work, Batch):
            result = sweep_by(self.verdict, work)
        else:
            result = (self.reply if isinstance(work, Prompt) else self.verdict)(work)
        for each in result if isinstance(result, list) else [result]:
            self.step(lambda step, each=each: step.settle(order.key, order.attempt, each))

    def run(self, shuffle=0, crashes=0.0):
        draw = random.Random(shuffle)
        while not self.record.stopped:
            if draw.random() < crashes:
                self.crash()
            else:
                self.deliver(self.in_flight.pop(draw.randrange(len(self.in_flight))))
        return self

    def step(self, begin):
        step = Step(self.record, self.elapsed)
        begin(step)
        if step.events:
            step.decide()
            self._store(step.events)
            self.blobs |= step.blobs
            self.in_flight += step.dispatches
            self.calls += [(d.order, d.work) for d in step.dispatches if isinstance(d.work, Prompt)]

    def _store(self, events):
        head = self.entries[-1].hash if self.entries else codec.GENESIS
        self.entries.append(codec.encode(len(self.entries) + 1, head, 0.0, self.elapsed, events))
