"""Putting a whole run into the store, and taking one out."""

import contextlib
import json
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from heuristry.errors import InputError
from heuristry.events import queue
from heuristry.events.blobs import Packer
from heuristry.events.codec import Entry
from heuristry.events.log import CHANGES, RUNS, Log, Provenance
from heuristry.events.store import Store
from heuristry.events.writer import Writer

_PARTS = "log", "blobs", "provenance", "inbox", "served", "writer", "waits"
_BATCH_BYTES = 1 << 20

# The draft expires, in case we die. A batch sent twice finds its entries there, hence pcall.
_ENTRIES = """
for i = 1, #ARGV, 4 do
  redis.pcall('XADD', KEYS[1], ARGV[i] .. '-0',
              'previous', ARGV[i + 1], 'hash', ARGV[i + 2], 'body', ARGV[i + 3])
end
redis.call('EXPIRE', KEYS[1], 3600)
"""
_BLOBS = """
for i = 1, #ARGV, 2 do redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1]) end
redis.call('EXPIRE', KEYS[1], 3600)
"""
# KEYS: the draft's log and blobs, the run's log, blobs and provenance, and the list of runs.
_PUBLISH = """
if redis.call('EXISTS', KEYS[1]) == 0 then return redis.call('EXISTS', KEYS[3]) end
if redis.call('EXISTS', KEYS[3]) == 1 or redis.call('XLEN', KEYS[1]) ~= tonumber(ARGV[4]) then
  return 0
end
for i = 1, 2 do
  if redis.call('PERSIST', KEYS[i]) == 1 then redis.call('RENAME', KEYS[i], KEYS[i + 2]) end
end
redis.call('SET', KEYS[5], ARGV[1])
redis.call('ZADD', KEYS[6], ARGV[2], ARGV[3])
return 1
"""
_REMOVE = "redis.call('ZREM', KEYS[1], ARGV[1]) redis.call('DEL', unpack(KEYS, 2))"

Row = Sequence[str | bytes | int]


def install(
    log: Log,
    entries: Sequence[Entry],
    blobs: Iterable[str],
    read: Callable[[str], bytes],
    provenance: Provenance,
) -> None:
    """Make the run appear whole, or not at all."""
    store, draft = log.store, f"heuristry:draft:{secrets.token_hex(8)}"
    drafts, packer = (f"{draft}:log", f"{draft}:blobs"), Packer()
    with contextlib.closing(Writer(log)):
        for batch in _batches((e.number, e.previous, e.hash, e.body) for e in entries):
            store.call("EVAL", _ENTRIES, 1, drafts[0], *batch)
        for batch in _batches((name, packer.packed(name, read(name))) for name in blobs):
            store.call("EVAL", _BLOBS, 1, drafts[1], *batch)
        keys = *drafts, *map(log.key, _PARTS[:3]), RUNS
        facts = json.dumps(provenance), time.time(), log.name, len(entries)
        if not store.call("EVAL", _PUBLISH, len(keys), *keys, *facts):
            raise InputError(f"A run named {log.name} exists. Give another --name.")
        store.call("INCR", CHANGES)


def remove(writer: Writer) -> None:
    """Delete the run that this writer holds."""
    queue.drop(log := writer.log)
    log.store.call("EVAL", _REMOVE, 1 + len(_PARTS), RUNS, *map(log.key, _PARTS), log.name)
    log.store.call("INCR", CHANGES)


def compact(store: Store) -> None:
    """Give the disk space of removed runs back."""
    if store.server and not store.call("INFO", "persistence")["aof_rewrite_in_progress"]:
        store.call("BGREWRITEAOF")
        while store.call("INFO", "persistence")["aof_rewrite_in_progress"]:
            time.sleep(0.02)


def _batches(rows: Iterable[Row]) -> Iterator[list[str | bytes | int]]:
    batch: list[str | bytes | int] = []
    size = 0
    for row in rows:
        batch += row
        size += sum(len(field) for field in row if not isinstance(field, int))
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
