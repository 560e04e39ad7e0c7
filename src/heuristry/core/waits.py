"""What each run of this process is waiting for, so that its page can say why it does not move."""

import collections
import contextlib
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal["outage", "reply", "core", "call", "rate", "silence", "drain"]

current_run: ContextVar[str] = ContextVar("current_run", default="")
_NOTICEABLE = {"outage": 0, "silence": 15}  # After so many seconds. Any other kind is after one.


class Wait(NamedTuple):
    """`detail` is a reason, a reply's file or a call's time limit. The times are Unix times."""

    kind: Kind
    detail: str
    since: float
    retry: float | None = None


@dataclass
class _Waits:
    open: dict[object, Wait] = field(default_factory=dict)
    served: collections.Counter[Kind] = field(default_factory=collections.Counter)


_runs: dict[str, _Waits] = {}


@contextlib.contextmanager
def watched(run: str) -> Iterator[Callable[[], list[Wait]]]:
    """Gives a function that lists the run's waits. One that holds a core is not waiting for one."""
    waits = _runs[run] = _Waits()

    def now() -> list[Wait]:
        found: dict[tuple[str, str], Wait] = {}
        for each in waits.open.values():
            is_long = time.time() - each.since >= _NOTICEABLE.get(each.kind, 1)
            if is_long and not waits.served[each.kind]:
                found.setdefault((each.kind, each.detail), each)
        return list(found.values())

    try:
        yield now
    finally:
        _runs.pop(run, None)


@contextlib.contextmanager
def waiting(kind: Kind, detail: str = "", since: float | None = None) -> Iterator[None]:
    waits, token = _own(), object()
    waits.open[token] = Wait(kind, detail, since or time.time())
    try:
        yield
    finally:
        del waits.open[token]


@contextlib.contextmanager
def served(kind: Kind) -> Iterator[None]:
    (waits := _own()).served[kind] += 1
    try:
        yield
    finally:
        waits.served[kind] -= 1


def outage(model: str, reason: str) -> None:
    """Note that a call failed. The outage lasts until the model has `answered`."""
    waits = _own().open
    waits[model] = waits.get(model, Wait("outage", "", time.time()))._replace(detail=reason)


def retry(model: str, seconds: float) -> None:
    """Note when a failed call is made again. Of several, the soonest is kept."""
    waits, now = _own().open, time.time()
    if model in waits and not now < (waits[model].retry or 0) < now + seconds:
        waits[model] = waits[model]._replace(retry=now + seconds)


def answered(model: str) -> None:
    _own().open.pop(model, None)


def _own() -> _Waits:
    return _runs.get(current_run.get()) or _Waits()
