"""Every run's status, without reading every log.

The statuses are kept in a file, each with the head that it was derived from. The file may be lost
or out of date at any time, which costs only the reading of those logs.
"""

import contextlib
import json
import math
import os
import threading
import time
from typing import Any

from heuristry import __version__
from heuristry.errors import DamagedLogError
from heuristry.events.blobs import digest
from heuristry.events.lease import has_writer
from heuristry.events.log import CHANGES, Log, heads
from heuristry.events.store import Store, home
from heuristry.projections.record import Record
from heuristry.report import documents
from heuristry.report.documents import Document
from heuristry.runs import records

_FORM = f"{__version__} 2"  # Raise the number with any change to `documents.status`.
_TRUSTED_SECONDS = 10  # The first release writes without counting its changes.


class Listing:
    """`statuses` gives the very same list for as long as nothing has changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._file = home() / "summaries" / f"{digest(ascii(store.place).encode())[:16]}.json"
        self._turn = threading.Lock()
        self._statuses: list[Document] = []
        self._moving: dict[str, Record] = {}  # Of these runs, only the new commits are read.
        self._files: object = None  # Those of the private server, before the statuses were read.
        self._checked: tuple[Any, float] = None, -math.inf
        with contextlib.suppress(OSError, ValueError, TypeError):
            form, files, mark, text = self._file.read_text().split("\n")
            if (form, mark) == (_FORM, digest(text.encode())):
                self._files, self._statuses = json.loads(files), json.loads(text)

    def statuses(self) -> list[Document]:
        """Oldest first. A damaged run has only its name, the state "unreadable" and a reason."""
        with self._turn:
            is_still = not any(it["state"] == "running" for it in self._statuses)
            if not (is_still and self._is_unchanged()):
                self._refresh()
            return self._statuses

    def _is_unchanged(self) -> bool:
        """The private server need not even be started, which means loading every run."""
        if (server := self._store.server) and self._files and server.files() == self._files:
            return True
        changes, when = self._checked
        is_recent = time.monotonic() - when < _TRUSTED_SECONDS
        return is_recent and self._store.call("GET", CHANGES) == changes

    def _refresh(self) -> None:
        checked = self._store.call("GET", CHANGES), time.monotonic()
        files = self._store.server.files() if self._store.server else None
        known = {(it["name"], it.get("head")): it for it in self._statuses}
        found = [self._status(it[0], known.get(it)) for it in heads(self._store).items()]
        running = {it["name"] for it in found if it["state"] == "running"}
        self._moving = {name: it for name, it in self._moving.items() if name in running}
        is_new = found != self._statuses
        self._statuses = found if is_new else self._statuses
        if (is_new or files != self._files) and checked[1] - self._checked[1] > _TRUSTED_SECONDS:
            self._save(files)
        self._files, self._checked = files, checked

    def _status(self, name: str, known: Document | None) -> Document:
        log = Log(self._store, name)
        if known and known["reason"] is not None:
            return known
        if known:  # Its log does not end with a stop, so it runs if it has a writer.
            return known | {"state": "running" if has_writer(log) else "interrupted"}
        try:
            run = records.load(log, self._moving.pop(name, None))
            if run.is_live:
                self._moving[name] = run.record
            return documents.status(run)
        except DamagedLogError as error:
            return {"name": name, "state": "unreadable", "reason": str(error)}

    def _save(self, files: object) -> None:
        text = json.dumps(self._statuses)
        draft = self._file.with_suffix(f".{os.getpid()}")
        with contextlib.suppress(OSError):
            self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
            draft.write_text("\n".join([_FORM, json.dumps(files), digest(text.encode()), text]))
            draft.replace(self._file)
