"""Pools of role actors, shared between the runs of one process."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pykka

from heuristry.actors.roles import Assignment, Freed
from heuristry.actors.runtime import AsyncioActor, kill

Ref = pykka.ActorRef[Any]

# A pool's size for each run. Counting by run means that none can starve another of actors;
# the cores and the endpoints, which are scarce, have queues of their own.
ACTORS_PER_RUN = 32


@dataclass(frozen=True, slots=True)
class Withdraw:
    """Drop a run's orders, those in hand too."""

    run: str


class Supervisor(AsyncioActor):
    """Hands each order to an idle actor of its role, and hires one when none is alive."""

    def __init__(self, hire: Callable[[str, Ref], Ref]) -> None:
        super().__init__()
        self._hire = hire
        self._idle: dict[str, list[Ref]] = defaultdict(list)
        self._busy: dict[Ref, tuple[str, str]] = {}
        self._waiting: dict[tuple[str, str], deque[Assignment]] = {}

    async def on_receive(self, message: Assignment | Freed | Withdraw) -> None:
        match message:
            case Assignment():
                lane = message.run, message.dispatch.order.role
                self._waiting.setdefault(lane, deque()).append(message)
                self._hand_out(lane)
            case Freed(actor) if actor in self._busy:
                lane = self._busy.pop(actor)
                if actor.is_alive() and len(self._idle[lane[1]]) < ACTORS_PER_RUN:
                    self._idle[lane[1]].append(actor)
                else:
                    await kill(actor)
                self._hand_out(lane)
            case Withdraw(run):
                self._waiting = {lane: q for lane, q in self._waiting.items() if lane[0] != run}
                for actor in [actor for actor, lane in self._busy.items() if lane[0] == run]:
                    del self._busy[actor]
                    await kill(actor)

    def on_stop(self) -> None:
        for actors in self._idle.values():
            for actor in actors:
                actor.stop(block=False)

    def _hand_out(self, lane: tuple[str, str]) -> None:
        queue, role = self._waiting.get(lane), lane[1]
        if queue and list(self._busy.values()).count(lane) < ACTORS_PER_RUN:
            actor = self._idle[role].pop() if self._idle[role] else self._hire(role, self.actor_ref)
            self._busy[actor] = lane
            actor.tell(queue.popleft())
