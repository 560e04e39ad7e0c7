"""Why a run is not moving, since when, and what its user can do about it."""

import itertools
from typing import NamedTuple

from heuristry.core.waits import Wait
from heuristry.events import queue, waits
from heuristry.events.lease import has_writer
from heuristry.events.log import Log
from heuristry.events.store import Store


class Delay(NamedTuple):
    cause: str
    since: float
    cure: str
    retry: float | None = None


class Queue:
    """`places` has each queued run's place in the line, or 0 once a service has taken it."""

    def __init__(self, store: Store) -> None:
        self.store, line = store, itertools.count(1)
        self.places = {
            name: 0 if has_writer(Log(store, name)) else next(line) for name in queue.names(store)
        }

    def state(self, run: str, stored: str) -> str:
        """A run that a service's crash has interrupted is simply in the queue again."""
        return "queued" if stored == "interrupted" and run in self.places else stored


def of(run: str, state: str, reason: str | None, updated: float, waiting: Queue) -> list[Delay]:
    """`reason` is why it stopped, and `updated` is the time of its last commit."""
    resume = f"`heuristry resume {run}`"
    if state == "running":
        return _of_waits(waits.published(Log(waiting.store, run)), run)
    if state in ("finished", "unreadable"):
        return []
    if place := waiting.places.get(run):
        cause = f"It waits for its turn, as number {place} in the queue."
        cure = "Wait, or pause another run, or start the service with a larger `--runs`."
    elif place == 0:
        cause = "A service has taken it, and needs a free core to load its task and its model."
        cure = "Wait, or pause another run."
    else:
        cause = reason or "It was interrupted: its process was killed, or crashed."
        cure = f"Put that right, and run {resume}." if state == "failed" else f"Run {resume}."
        if cause.startswith("The key in") and queue.was_submitted(Log(waiting.store, run)):
            cure = f"Start the service again with the right key, and run {resume}."
    return [Delay(cause, updated, cure)]


def _of_waits(found: list[Wait], run: str) -> list[Delay]:
    """All reply files are told of together, and a run that is stopping needs no advice."""
    files = [each for each in found if each.kind == "reply"]
    more = f", and {len(files) - 1} more in that folder" if files[1:] else ""
    told = [it._replace(detail=it.detail + more) for it in files[:1]]
    delays = [_of_wait(it, run) for it in [*(it for it in found if it not in files), *told]]
    if any(each.kind == "drain" for each in found):
        return [delays[0], *(each._replace(cure="") for each in delays[1:])]
    return delays


def _of_wait(wait: Wait, run: str) -> Delay:
    pause = f"`heuristry pause {run}`"
    cause, cure = {
        "outage": (
            wait.detail,
            "It goes on by itself when the model answers. To use another model, "
            f"run {pause}, and resume it with `--model`.",
        ),
        "reply": (
            f"It waits for the reply file {wait.detail}.",
            "Give a model the request file beside it, and save the answer under that name.",
        ),
        "silence": (
            "The model has taken a call, and has not answered yet.",
            f"It may be thinking. After {wait.detail} seconds (`model.timeout`), the call is "
            "given up and made again.",
        ),
        "drain": (
            f"It is stopping, once the work under way has ended. {wait.detail}",
            "Wait, so that no paid reply is lost.",
        ),
        "core": (
            "It waits for a free core, since other runs have them all.",
            "Wait, or pause another run.",
        ),
        "call": (
            "It waits for its turn at the model, which other runs are calling.",
            "Wait, or start the service with a larger `--concurrency` or `--rate`.",
        ),
        "rate": (
            "It waits for its turn at the model, within the limits of its settings.",
            "Wait, or resume it with a larger `model.concurrency` or `model.rate`.",
        ),
    }[wait.kind]
    return Delay(cause, wait.since, cure, wait.retry)
