"""Coroutines side by side: taking fair turns at something scarce, and failing together."""

import asyncio
import collections
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

from heuristry.core import waits


@dataclass(frozen=True)
class Claim:
    """A wish for `weight` places of `capacity`, of which its party may hold `share`.

    `interval` is the least time, in seconds, between its start and the next.
    """

    capacity: int
    share: int
    weight: int = 1
    interval: float = 0.0


class RateLimiter:
    """Each party has a queue, and the parties take turns."""

    def __init__(self, scarce: waits.Kind = "call") -> None:
        self._scarce = scarce
        self._queues: dict[str, collections.deque[tuple[Claim, asyncio.Future[None]]]] = {}
        self._held: collections.Counter[str] = collections.Counter()
        self._timer: asyncio.TimerHandle | None = None

    @contextlib.asynccontextmanager
    async def turn(self, claim: Claim, party: str | None = None) -> AsyncIterator[None]:
        party = party or waits.current_run.get()
        admitted = asyncio.get_running_loop().create_future()
        self._queues.setdefault(party, collections.deque()).append((claim, admitted))
        self._admit()
        try:
            with waits.waiting(self._scarce):
                await admitted
            with waits.served(self._scarce):
                yield
        finally:
            if not admitted.cancelled():
                self._held -= collections.Counter({party: claim.weight})
            self._admit()

    def _admit(self) -> None:
        while self._timer is None and (party := self._next()) is not None:
            claim, admitted = self._queues[party][0]
            if not admitted.cancelled():
                if self._held.total() + claim.weight > claim.capacity:
                    return
                self._held[party] += claim.weight
                admitted.set_result(None)
                if claim.interval:
                    self._timer = admitted.get_loop().call_later(claim.interval, self._reopen)
            queue = self._queues.pop(party)
            queue.popleft()
            if queue:
                self._queues[party] = queue  # To the back of the line.

    def _next(self) -> str | None:
        for party, queue in self._queues.items():
            claim, admitted = queue[0]
            if admitted.cancelled() or self._held[party] + claim.weight <= claim.share:
                return party
        return None

    def _reopen(self) -> None:
        self._timer = None
        self._admit()


@contextlib.asynccontextmanager
async def together() -> AsyncIterator[asyncio.TaskGroup]:
    """A task group that raises its first error as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
