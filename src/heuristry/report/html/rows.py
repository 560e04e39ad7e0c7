"""What each commit changed on a run's page. The page folds these rows up to its slider."""

import bisect
from collections import defaultdict
from typing import Any

from heuristry.core.gaps import dual_gap
from heuristry.events import types
from heuristry.projections.graph import Candidate
from heuristry.projections.memory import OPERATOR
from heuristry.projections.record import Record
from heuristry.projections.state import State
from heuristry.report import documents, lineage, results, text
from heuristry.report.html import markup
from heuristry.report.narration import is_notable, narrate
from heuristry.report.timeline import standing

_LISTS = "standings happenings figures marks trials candidates"
_FEEDS = "notes ideas contest moves incumbents probes"  # A row is a commit, a key and its markup.


class PageRows:
    def __init__(self) -> None:
        self.heads: list[str] = []
        self.times: dict[int | None, dict[str, int]] = defaultdict(dict)  # By candidate and event.
        self.calls: dict[str, list[types.Event]] = defaultdict(list)  # By the request's key.
        self._rows: dict[str, list[list[Any]]] = {k: [] for k in f"{_LISTS} {_FEEDS}".split()}
        self._figures: dict[str, str] = {}
        self._has_begun = False

    def after(self, commit: int) -> dict[str, list[list[Any]]]:
        return {
            name: rows[bisect.bisect(rows, commit, key=lambda row: row[0]) :]
            for name, rows in self._rows.items()
        }

    def add(self, record: Record, commit: types.Commit) -> None:
        """The record has just taken in this commit."""
        self.heads.append(commit.hash)
        self._note("standings", *standing(record)[1:], record.state.bound)
        telling = (e for e in commit.events if is_notable(e) or type(e) is types.CandidateProposed)
        self._note("happenings", narrate(next(telling, commit.events[-1])))
        for name, figure in _figures(record).items():
            if self._figures.get(name) != figure:
                self._figures[name] = figure
                self._note("figures", name, figure)
        for event in commit.events:
            self._file(record, event)
            number = getattr(event, "candidate", getattr(event, "child", None))
            if number in record.state.graph.candidates and type(event) in _OF_A_CANDIDATE:
                self.times[number][type(event).__name__] = commit.number
                self._candidate(record.state, record.state.graph.candidates[number])

    def _file(self, record: Record, event: types.Event) -> None:
        state = record.state
        match event:
            case types.WorkOrdered() | types.WorkSettled():
                self.calls[event.key].append(event)
            case types.RunResumed():
                if self._has_begun:
                    self._note("marks", "resumed")
                self._has_begun = True
            case types.TrialsScored(job="try"):
                self._note("trials", min(event.objectives, key=state.best.loss))
            case types.NoteWritten():
                self._show("notes", event.key, note=event)
                if event.author == OPERATOR:
                    self._note("marks", "hint")
            case types.IdeaRecorded():
                self._show("ideas", event.idea, idea=event)
            case types.MoveChosen():
                kinds = "review", "propose", "rank"
                said = {kind: state.memory.notes.get(f"{kind}/{event.after}") for kind in kinds}
                self._show("moves", event.after, move=event, idea=state.ideas[event.idea], **said)
            case types.SolutionFound():
                number = len(self._rows["incumbents"])
                self._show("incumbents", number, found=event, seconds=record.elapsed)
            case types.ProbeWritten() | types.ProbeObserved():
                probe, seen = state.tree.probes.get(event.key), state.tree.probed.get(event.key)
                self._show("probes", event.key, probe=probe, seen=seen)

    def _candidate(self, state: State, found: Candidate) -> None:
        node = {
            "parents": lineage.derivation(state, found)[0],
            "edge": found.edge and found.edge.kind,
            "objective": found.objective,
            "scored": self.times[found.id].get("CandidateEvaluated"),
            "measures": found.result.measures if found.result else {},
            "fate": (fate := results.fate(state, found)),
        }
        self._note("candidates", found.id, node)
        if state.task.is_solver:
            challenge = state.challenges.decided.get(found.id)
            shown = {"gain": lineage.gain(state, found), "cells": results.gaps(state, found)}
            self._show(
                "contest", found.id, candidate=found, fate=fate, challenge=challenge, **shown
            )

    def _note(self, name: str, *row: object) -> None:
        self._rows[name].append([len(self.heads), *row])

    def _show(self, feed: str, key: object, **values: object) -> None:
        self._note(feed, key, markup.entry(feed, commit=len(self.heads), **values))


_OF_A_CANDIDATE = {
    types.CandidateProposed,
    types.CandidateEvaluated,
    types.EdgeAdded,
    types.ValidationScored,
    types.ChallengeDecided,
    types.ExperimentObserved,
}


def _figures(record: Record) -> dict[str, str]:
    """An empty one is not shown."""
    state, spent, best = record.state, record.state.budget, record.state.best
    cost, gap = documents.cost(state), dual_gap(best.objective, state.bound)
    return {
        "best": "none yet" if best.id is None else f"#{best.id}: {text.number(best.objective)}",
        "dual bound": "" if state.bound is None else text.number(state.bound),
        "gap": "" if gap is None else text.percent(gap),
        "evaluations": f"{spent.evaluations} of {state.settings.budget}",
        "tuning trials": f"{spent.trials:,}" if spent.trials and state.settings.models else "",
        "model calls": f"{spent.model_calls:,}",
        "tokens": "about " * spent.estimated + f"{spent.input_tokens + spent.output_tokens:,}",
        "cost": "unknown" if cost is None else text.dollars(cost),
        "time": f"{record.elapsed:,.0f} s",
    }
