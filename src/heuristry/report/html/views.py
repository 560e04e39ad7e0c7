"""The page of one run."""

import threading
import zlib
from collections import defaultdict
from collections.abc import Callable

from heuristry.errors import InputError
from heuristry.events.lease import has_writer
from heuristry.events.log import Log
from heuristry.projections.graph import Candidate
from heuristry.projections.record import Record
from heuristry.report import delays, documents, lineage, results
from heuristry.report.documents import Document
from heuristry.report.html import markup
from heuristry.report.html.rows import PageRows
from heuristry.report.text import inert
from heuristry.runs import records
from heuristry.runs.records import Snapshot

Evidence = Callable[[], Document]  # The run's audit and pictures, which take a while.

_SCRIPTS = ["plotly", "charts", "code", "live", "progress", "lineage", "candidate", "run"]
_CHUNK = 50  # Candidates whose details are compressed together.


class View:
    """A file holds all that the page can show. A live page fetches what has changed."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._turn = threading.Lock()
        self._run: Snapshot | None = None
        self._rows = PageRows()
        self._evidence: tuple[str, Document] = "", {}  # With the head that it is of.

    def file(self, evidence: Evidence) -> str:
        run = self._read()
        self._log.read_ahead()
        chunks: dict[int, dict[int, str]] = defaultdict(dict)
        for found in run.state.graph.candidates.values():
            chunks[found.id // _CHUNK][found.id] = self._details(run, found)
        details = {index: markup.packed(markup.by_lines(it)) for index, it in chunks.items()}
        # The template asks for the summary, so that all else is ready when the evidence comes.
        return self._page(self._data(run, 0, ""), details, lambda: _summary(run, evidence()))

    def live(self) -> str:
        return self._page(self.data(""), {})

    def data(self, seen: str) -> Document | None:
        """What a page that has `seen` this version lacks, if anything."""
        with self._turn:
            run = self._read()
            waiting = delays.Queue(self._log.store)
            state = waiting.state(run.name, run.standing)
            notices = markup.entry(
                "delays", delays=delays.of(run.name, state, *_stop(run), waiting)
            )
            if seen == _version(run, notices):
                return None
            number, head, *_ = *seen.split("-"), ""
            after = int(number) if number.isdecimal() and len(number) < 10 else 0
            is_ours = self._rows.heads[after - 1 : after] == [head]
            data = self._data(run, after if is_ours else 0, notices)
            return data | {"state": state, "summary": _summary(run, {}, state)}

    def summary(self, evidence: Evidence) -> str:
        """With the audit and the pictures. No update waits for them."""
        if self._evidence[0] != (head := self._log.head()):
            self._evidence = head, evidence()
        with self._turn:
            return _summary(self._read(), self._evidence[1])

    def details(self, number: int) -> str:
        with self._turn:
            if (found := (run := self._read()).state.graph.candidates.get(number)) is None:
                raise InputError(f"Run {self._log.name} has no candidate {number}.")
            return self._details(run, found)

    def _read(self) -> Snapshot:
        """Take in the new commits. After damage, or if the run was replaced, begin again."""
        log, known, self._run = self._log, self._run, None
        was_live = has_writer(log)
        if known and records.continues(log, record := known.record):
            news = Record.unfolding(log.commits(record.commits, record.head), record)
        else:
            news, self._rows = Record.unfolding(log.commits()), PageRows()
        for record, commit in news:
            self._rows.add(record, commit)
        self._run = Snapshot(log.name, record, was_live or has_writer(log))
        return self._run

    def _data(self, run: Snapshot, after: int, notices: str) -> Document:
        task = run.state.task
        return {
            "version": _version(run, notices),
            "after": after,
            "state": run.standing,
            "updated": run.record.time,
            "notices": notices,
            "chunk": _CHUNK,
            "objective": inert(task.objective),
            "maximise": task.maximise,
            "baseline": run.state.best.baseline,
            "instances": [*map(inert, task.train.labels)] if task.is_solver else [],
            **self._rows.after(after),
        }

    def _details(self, run: Snapshot, found: Candidate) -> str:
        state = run.state
        parents, directive = lineage.derivation(state, found)
        base = lineage.base(state, found)
        solved = state.graph.pick([found.id] if base is None else [found.id, base])
        return markup.fragment(
            "candidate.html",
            candidate=found,
            at=self._rows.times[found.id],
            listings=state.task.listings(found.code),
            measures=results.measures(found.result.measures if found.result else {}),
            instances=results.instances(documents.instances(state, found), without="best"),
            traces={f"#{it.id}": it.result.traces for it in solved if it.result},
            validation=state.validation.scores.get(found.id),
            challenge=state.challenges.decided.get(found.id),
            parents=parents,
            directive=directive,
            diff=lineage.diff(state, found),
            gain=lineage.gain(state, found),
            probes=documents.probes(state, found),
            node=state.tree.nodes.get(found.id),
            calls=records.exchanges_in(self._log, self._rows.calls.get(found.key, [])),
        )

    def _page(
        self,
        data: Document | None,
        details: dict[int, str],
        summary: Callable[[], str] | None = None,
    ) -> str:
        """A live page has its summary in its data."""
        parts = {"data": markup.packed(data), "details": details, "summary": summary}
        return markup.page("run.html", _SCRIPTS, title=self._log.name, live=not summary, **parts)


def _summary(run: Snapshot, evidence: Document, state: str = "") -> str:
    shown: Document = {"audit": None, "pictures": [], "undrawn": None} | evidence
    status = documents.status(run) | {"state": state or run.standing}
    return markup.fragment("summary.html", status=status, state=run.state, results=results, **shown)


def _stop(run: Snapshot) -> tuple[str | None, float]:
    return run.record.stopped.reason if run.record.stopped else None, run.record.time


def _version(run: Snapshot, notices: str) -> str:
    """It changes whenever the run's page would."""
    return f"{run.record.commits}-{run.record.head}-{run.standing}-{zlib.crc32(notices.encode())}"
