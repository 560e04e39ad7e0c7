"""What a run's writer says that it is waiting for. This is no part of the log."""

import json
from collections.abc import Sequence

from heuristry.core.waits import Wait
from heuristry.events.log import Log
from heuristry.events.writer import Writer


def publish(writer: Writer, waits: Sequence[Wait]) -> None:
    writer.log.store.call("SET", writer.log.key("waits"), json.dumps([writer.lease.claim, waits]))


def published(log: Log) -> list[Wait]:
    """There are none unless the writer that published them still holds the run."""
    holder, stored = log.store.call("MGET", log.key("lease"), log.key("waits"))
    claim, waits = json.loads(stored) if stored else ("", [])
    return [Wait(*each) for each in waits] if holder == claim.encode() else []
