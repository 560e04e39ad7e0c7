"""The runs that services should be working on. Whichever takes a run's lease serves it."""

from heuristry.events import lease
from heuristry.events.log import Log
from heuristry.events.store import Store

QUEUE = "heuristry:queue"
_SERVICE = "heuristry:service"


def add(log: Log) -> None:
    log.store.call("SET", log.key("served"), 1)
    log.store.call("ZADD", QUEUE, "NX", log.store.call("TIME")[0], log.name)


def drop(log: Log) -> None:
    log.store.call("ZREM", QUEUE, log.name)


def names(store: Store) -> list[str]:
    """Oldest first."""
    return [name.decode() for name in store.call("ZRANGE", QUEUE, 0, -1)]


def holds(log: Log) -> bool:
    return log.store.call("ZSCORE", QUEUE, log.name) is not None


def was_submitted(log: Log) -> bool:
    return bool(log.store.call("EXISTS", log.key("served")))


def announce_service(store: Store) -> None:
    store.call("SET", _SERVICE, lease.new_claim(), "EX", lease.SECONDS)


def has_service(store: Store) -> bool:
    return lease.is_live(store.call("GET", _SERVICE))
