"""A seeded simulator of faults around the real coordinator.

It reorders, repeats and drops results, and crashes just before and just after commits.
Run it as a script for a long soak: python tests/simulator.py 10000
"""

import asyncio
import dataclasses
import functools
import random
import sys
from types import SimpleNamespace

import pykka
from mip_script import model_file
from simulation import Simulation, results_of

from heuristry.actors.coordinator import Coordinator, Resume
from heuristry.actors.runtime import kill
from heuristry.audit import conformance, invariants
from heuristry.events import codec
from heuristry.events.types import Commit, RunResumed
from heuristry.methods.catalogue import METHODS
from heuristry.projections.record import Record
from heuristry.report import documents


class CrashError(Exception):
    pass


class World:
    """Stands in for Redis and for the supervisor."""

    def __init__(self, first, draw, crashes):
        self.stored, self.blobs, self.assignments = [first], {}, []
        self.draw, self.crashes = draw, crashes
        self.name, self.log, self.lease = "run", self, SimpleNamespace(epoch=1)
        self.tell = self.assignments.append

    def blob(self, name):
        return self.blobs[name]

    def commit(self, events, blobs, elapsed, after, head):
        assert (after, head) == (len(self.stored), self.stored[-1].hash)
        is_start = any(isinstance(event, RunResumed) for event in events)
        crashing = self.draw.random() < (0.08 if is_start else self.crashes)
        if not crashing or self.draw.random() < 0.5:
            self.stored.append(codec.encode(after + 1, head, 0.0, elapsed, events))
            self.blobs |= blobs
        if crashing:
            raise CrashError
        return Commit(after + 1, self.stored[-1].hash, 0.0, elapsed, tuple(events))

    async def live(self):
        """One life of the process, until it crashes or the run stops."""
        record = Record.of(codec.decode(self.stored))
        if record.stopped:
            return record
        stopped = asyncio.get_running_loop().create_future()
        coordinator = Coordinator.start(self, record, None, None, self, lambda *_: None, stopped)
        # Results from the last life may still come, addressed to this one.
        late = [each for each in self.assignments if self.draw.random() < 0.3]
        self.assignments[:] = late
        coordinator.tell(Resume([]))
        while await self._drained(coordinator) and self.assignments and not stopped.done():
            assignment = self.assignments.pop(self.draw.randrange(len(self.assignments)))
            luck = self.draw.random()
            for _ in range(0 if luck < 0.03 else 2 if luck < 0.15 else 1):
                self._answer(assignment, coordinator)
        await kill(coordinator)
        if (
            stopped.done()
            and stopped.exception()
            and not isinstance(stopped.exception(), CrashError)
        ):
            raise stopped.exception()
        return None

    def _answer(self, assignment, coordinator):
        for each in results_of(assignment.dispatch):
            dataclasses.replace(assignment, coordinator=coordinator).report(each)

    async def _drained(self, coordinator):
        try:
            await coordinator.ask(None, block=False)
        except pykka.ActorDeadError:
            return False
        return True


@functools.cache
def calm(method, seed):
    task = model_file() if method == "automip" else "tsp-aco"
    options = {"method": method, "budget": 11, "seed": seed}
    if method not in ("automip", "tune") and seed % 2:
        options["tune"] = 6
    return Simulation(options, task=task).run()


def search_of(record):
    return documents.replay(record) | {"commit": None}


def simulate(number):
    draw = random.Random(number)
    expected = calm(draw.choice(sorted(METHODS)), draw.randrange(20))
    # In one schedule in ten, the commit of every result crashes.
    world = World(expected.entries[0], draw, crashes=1 if number % 10 == 0 else 0.08)

    async def lives():
        while not (record := await world.live()):
            pass
        return record

    record = asyncio.run(lives())
    commits = list(codec.decode(world.stored))
    assert search_of(record) == search_of(expected.record), number
    assert record.state.budget.model_calls == expected.state.budget.model_calls, number
    assert invariants.examine(commits).findings == [], number
    assert conformance.examine(world, commits).findings == [], number


if __name__ == "__main__":
    for schedule in range(count := int(sys.argv[1])):
        simulate(schedule)
    print(f"{count:,} schedules ended as the uninterrupted runs did.")
