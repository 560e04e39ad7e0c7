"""The pages of several runs: the dashboard, and a comparison."""

import secrets
import threading
from collections.abc import Sequence
from typing import NamedTuple

from heuristry.events.store import Store
from heuristry.report import delays, tables
from heuristry.report.documents import Document
from heuristry.report.html import markup
from heuristry.report.listing import Listing


class _Row(NamedTuple):
    status: Document
    delays: list[delays.Delay]
    markup: str
    version: int


class Dashboard:
    """The list of runs. A row is made again, and sent again, only when it has changed."""

    def __init__(self, store: Store, listing: Listing) -> None:
        self._store = store
        self._listing = listing
        self._turn = threading.Lock()
        self._rows: dict[str, _Row] = {}
        self._name, self._version = secrets.token_hex(4), 0  # Another service counts for itself.
        self._sources: object = None  # What the rows were made from, unless a run was running.
        self._page = -1, ""  # A version, and its page.

    def page(self) -> str:
        with self._turn:
            self._refresh()
            if self._page[0] != self._version:
                scripts, packed = ["charts", "live", "dashboard"], markup.packed(self._after(0))
                page = markup.page("dashboard.html", scripts, title="Runs", data=packed)
                self._page = self._version, page
            return self._page[1]

    def data(self, seen: str) -> Document | None:
        """What a page that has `seen` this version lacks, if anything."""
        with self._turn:
            self._refresh()
            if seen == self._label():
                return None
            name, _, number = seen.partition("-")
            is_ours = name == self._name and number.isdecimal() and len(number) < 10
            return self._after(int(number) if is_ours else 0)

    def _label(self) -> str:
        return f"{self._name}-{self._version}"

    def _after(self, version: int) -> Document:
        rows = {name: row.markup for name, row in self._rows.items() if row.version > version}
        return {"version": self._label(), "names": list(self._rows), "rows": rows}

    def _refresh(self) -> None:
        rows, waiting, version = {}, delays.Queue(self._store), self._version + 1
        statuses = self._listing.statuses()
        if self._sources == (statuses, waiting.places):
            return
        for status in statuses:
            if (state := waiting.state(status["name"], status["state"])) != status["state"]:
                status = status | {"state": state}
            stop = status["reason"], status.get("updated", 0)
            found = delays.of(name := status["name"], status["state"], *stop, waiting)
            if not (row := self._rows.get(name)) or (row.status, row.delays) != (status, found):
                row = _Row(status, found, markup.entry("runs", run=status, delays=found), version)
            rows[name] = row
        is_still = all(status["state"] != "running" for status in statuses)
        self._sources = (statuses, waiting.places) if is_still else None
        if rows != self._rows:
            self._rows, self._version = rows, version


def comparisons_page(title: str, found: Sequence[Document]) -> str:
    sections = [(each["task"], list(tables.tables(each))) for each in found]
    scripts = ["plotly", "charts", "comparison"]
    data = markup.packed(found)
    return markup.page("comparison.html", scripts, title=title, sections=sections, data=data)


def refusal(reason: str) -> str:
    return markup.page("refusal.html", [], title="No such page", reason=reason)
