"""Reading a run's stream and blobs."""

import json
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from heuristry.errors import HeuristryError, InputError
from heuristry.events.blobs import digest, unpacked
from heuristry.events.codec import GENESIS, Entry, decode
from heuristry.events.store import Store
from heuristry.events.types import Commit

RUNS = "heuristry:runs"
CHANGES = "heuristry:changes"  # It counts the commits, imports and removals of all runs.
_PAGE = 1000
_AHEAD_BYTES = 64 << 20
_HEADS = """
local heads = {}
for _, name in ipairs(redis.call('ZRANGE', KEYS[1], 0, -1)) do
  local last = redis.call('XREVRANGE', 'heuristry:run:' .. name .. ':log', '+', '-', 'COUNT', 1)[1]
  heads[#heads + 1] = name .. ' ' .. (last and last[2][4] or '')
end
return table.concat(heads, '\\0')
"""


def run_names(store: Store) -> list[str]:
    """Oldest first."""
    return [name.decode() for name in store.call("ZRANGE", RUNS, 0, -1)]


def heads(store: Store) -> dict[str, str]:
    """Each run's last hash, unverified, in the order of `run_names`."""
    rows = store.call("EVAL", _HEADS, 1, RUNS).decode(errors="replace").split("\0")
    return {name: head for name, _, head in (row.partition(" ") for row in rows if row)}


class Provenance(NamedTuple):
    """How many of a run's first commits came from a file, and whether its task may be run."""

    foreign: int = 0
    trusted: bool = True


class Source(Protocol):
    """Somewhere that holds a run: the store, or an exported file."""

    name: str

    def entries(self) -> Iterator[Entry]: ...

    def blob(self, name: str) -> bytes: ...


class Log:
    """One run in the store. It need not exist yet."""

    def __init__(self, store: Store, name: str) -> None:
        if not re.fullmatch(r"\w[\w.+=@-]{0,119}", name):
            raise InputError(
                f"{name!r} cannot name a run. Use up to 120 letters, digits, dots, dashes and "
                "underscores, starting with a letter or a digit."
            )
        self.store = store
        self.name = name
        self._ahead: dict[bytes, bytes] = {}

    def key(self, part: str) -> str:
        return f"heuristry:run:{self.name}:{part}"

    def exists(self) -> bool:
        return bool(self.store.call("EXISTS", self.key("log")))

    def head(self, commit: int | None = None) -> str:
        """The hash of the last commit, or of the last up to this one, unverified."""
        last = self.store.call("XREVRANGE", self.key("log"), commit or "+", "-", "COUNT", 1)
        return last[0][1].get(b"hash", b"").decode(errors="replace") if last else GENESIS

    def size(self) -> int:
        """The bytes that it takes in the server's memory."""
        keys = map(self.key, ["log", "blobs"])
        return sum(self.store.call("MEMORY USAGE", key, "SAMPLES", 0) or 0 for key in keys)

    def provenance(self) -> Provenance:
        stored = self.store.call("GET", self.key("provenance"))
        return Provenance(*json.loads(stored)) if stored else Provenance()

    def entries(self, after: int = 0) -> Iterator[Entry]:
        while page := self.store.call("XRANGE", self.key("log"), after + 1, "+", "COUNT", _PAGE):
            for position, fields in page:
                after = int(position.partition(b"-")[0])
                previous = fields.get(b"previous", b"").decode(errors="replace")
                own = fields.get(b"hash", b"").decode(errors="replace")
                yield Entry(after, previous, own, fields.get(b"body", b""))

    def commits(self, after: int = 0, head: str = GENESIS) -> Iterator[Commit]:
        """The verified commits that follow commit `after`, whose hash is `head`."""
        return decode(self.entries(after), after, head)

    def read_ahead(self) -> None:
        """Fetch blobs by the page, for a short-lived reader that wants them all."""
        cursor, size = None, 0
        while cursor != 0 and size < _AHEAD_BYTES:
            cursor, page = self.store.call("HSCAN", self.key("blobs"), cursor or 0, "COUNT", 50)
            self._ahead |= page
            size += sum(map(len, page.values()))

    def blob(self, name: str) -> bytes:
        stored = self._ahead.get(name.encode()) or self.store.call("HGET", self.key("blobs"), name)
        try:
            content = unpacked(stored or b"", self.blob)
        except (zlib.error, RecursionError):
            content = None
        if content is None or digest(content) != name:
            raise HeuristryError(f"Blob {name} is {'damaged' if stored else 'missing'}.")
        return content


def began_here(source: Source) -> bool:
    """Whether it is a stored run, no part of which came from a file."""
    return isinstance(source, Log) and not source.provenance().foreign
