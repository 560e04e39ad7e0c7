"""An asyncio runtime for pykka: one task an actor, and handlers that may be coroutines."""

import asyncio
import inspect
import sys
from collections.abc import Generator
from typing import Any, TypeVar

import pykka

T = TypeVar("T")

# Each live actor's task, by its URN. The loop itself holds tasks only weakly.
_tasks: dict[str, asyncio.Task[None]] = {}


class AsyncioFuture(pykka.Future[T]):
    """Await it. `get` cannot wait, since that would block the loop that must produce the value."""

    def __init__(self) -> None:
        super().__init__()
        self._future: asyncio.Future[T] = asyncio.get_running_loop().create_future()

    def get(self, *, timeout: float | None = None) -> T:
        if self._get_hook is not None:
            return super().get(timeout=timeout)
        if not self._future.done():
            raise RuntimeError("Ask with block=False, and await the future.")
        return self._future.result()

    def set(self, value: Any = None) -> None:
        if not self._future.cancelled():
            self._future.set_result(value)

    def set_exception(self, exc_info: Any = None) -> None:
        if not self._future.cancelled():
            error: Any = (exc_info or sys.exc_info())[1]
            self._future.set_exception(error)

    def __await__(self) -> Generator[Any, None, T]:
        if self._get_hook is None:
            yield from self._future.__await__()
        return self.get()


class _Inbox:
    def __init__(self) -> None:
        self.queue: asyncio.Queue[Any] = asyncio.Queue()
        self.put, self.get = self.queue.put_nowait, self.queue.get_nowait
        self.empty = self.queue.empty


class AsyncioActor(pykka.Actor):
    """Handles one message at a time. `on_receive` may be `async`."""

    actor_inbox: _Inbox

    @staticmethod
    def _create_actor_inbox() -> _Inbox:
        return _Inbox()

    @staticmethod
    def _create_future() -> AsyncioFuture[Any]:
        return AsyncioFuture()

    def _start_actor_loop(self) -> None:
        task = _tasks[self.actor_urn] = asyncio.create_task(self._run(), name=str(self))
        task.add_done_callback(self._ended)

    async def _run(self) -> None:
        self._actor_loop_setup()
        while not self.actor_stopped.is_set():
            envelope = await self.actor_inbox.queue.get()
            try:
                response = self._handle_receive(envelope.message)
                if inspect.iscoroutine(response):
                    response = await response
                if envelope.reply_to is not None:
                    envelope.reply_to.set(response)
            except Exception:
                if envelope.reply_to is not None:
                    envelope.reply_to.set_exception()
                else:
                    self._unregister()
                    self.on_failure(*sys.exc_info())
            await asyncio.sleep(0)  # A queue with items never yields to other actors.

    def _ended(self, task: asyncio.Task[None]) -> None:
        del _tasks[self.actor_urn]
        self._unregister()
        self._actor_loop_teardown()

    def _unregister(self) -> None:
        if not self.actor_stopped.is_set():
            pykka.ActorRegistry.unregister(self.actor_ref)
            self.actor_stopped.set()


async def kill(actor: pykka.ActorRef[Any]) -> None:
    """End an actor in the middle of whatever it is doing, and wait until it has let go."""
    if task := _tasks.get(actor.actor_urn):
        task.cancel()
        await asyncio.wait([task])
