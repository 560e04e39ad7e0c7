"""Commits as bytes, chained by their hashes."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import msgpack

from heuristry.errors import DamagedLogError
from heuristry.events.types import FORMAT, Commit, Event

GENESIS = "0" * 64

_TYPES = {kind.__name__: kind for kind in get_args(Event)}


@dataclass(frozen=True, slots=True)
class Entry:
    """A commit as it is stored."""

    number: int
    previous: str
    hash: str
    body: bytes


def as_dict(event: Event) -> dict[str, Any]:
    fields = {name: getattr(event, name) for name in event.__slots__}
    return {"type": type(event).__name__, **fields}


def encode(
    number: int, previous: str, time: float, elapsed: float, events: Sequence[Event]
) -> Entry:
    body = msgpack.packb({"time": time, "elapsed": elapsed, "events": [*map(as_dict, events)]})
    return Entry(number, previous, _chain(previous, body), body)


def decode(entries: Iterable[Entry], after: int = 0, head: str = GENESIS) -> Iterator[Commit]:
    """Verify and decode the entries that follow commit `after`, whose hash is `head`."""
    for number, entry in enumerate(entries, after + 1):
        if entry.number != number:
            raise DamagedLogError(number, "is missing")
        if entry.previous != head:
            raise DamagedLogError(number, "does not follow the commit before it")
        head = _chain(head, entry.body)
        if entry.hash != head:
            raise DamagedLogError(number, "does not match its hash")
        try:
            body = msgpack.unpackb(entry.body, use_list=False)
            events = tuple(_event(number, fields) for fields in body["events"])
            yield Commit(number, head, body["time"], body["elapsed"], events)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise DamagedLogError(number, f"cannot be decoded: {error}") from error


def _event(number: int, fields: dict[str, Any]) -> Event:
    name = fields.pop("type")
    if name == "RunStarted" and fields["format"] > FORMAT:
        raise DamagedLogError(
            number,
            f"is in format {fields['format']}, and this release reads up to format {FORMAT}. "
            "Upgrade heuristry",
        )
    if name not in _TYPES:
        raise DamagedLogError(number, f"holds the unknown event {name!r}. Upgrade heuristry")
    event: Event = _TYPES[name](**fields)
    return event


def _chain(previous: str, body: bytes) -> str:
    return hashlib.sha256(previous.encode() + body).hexdigest()
