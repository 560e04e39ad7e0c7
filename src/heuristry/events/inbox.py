"""How other terminals reach a run. Its writer turns each request into events, once, by its id."""

import json
import secrets
import time
from typing import Any

from heuristry.events.log import Log
from heuristry.events.types import RequestKind, RequestTaken


def post(log: Log, kind: RequestKind, content: dict[str, Any]) -> RequestTaken:
    """A hash, and not a stream, so that a command sent twice stores one request."""
    request = RequestTaken(f"{time.time_ns()}-{secrets.token_hex(4)}", kind, content)
    log.store.call("HSET", log.key("inbox"), request.request, json.dumps([kind, content]))
    return request


def waiting(log: Log) -> list[RequestTaken]:
    """Oldest first. One that has been taken may linger here after a crash."""
    stored = log.store.call("HGETALL", log.key("inbox"))
    return [RequestTaken(name.decode(), *json.loads(stored[name])) for name in sorted(stored)]


def discard(log: Log, request: RequestTaken) -> None:
    log.store.call("HDEL", log.key("inbox"), request.request)
