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


def of(run: str, state: str, reason: str | None, updated: float, waiting: Queue) -> list[Delay]:
    """`reason` is why it stopped, and `updated` is the time of its last commit."""
    resume = f"`heuristry resume {run}`"
    if state == "running":
        return [_of_wait(each, run) for each in waits.published(Log(waiting.store, run))]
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
    return [Delay(cause, updated, cure)]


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
