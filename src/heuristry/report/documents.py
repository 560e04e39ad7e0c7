"""A run as plain data: what `--json` prints."""

from collections.abc import Iterator
from typing import Any

from heuristry.events.codec import as_dict
from heuristry.events.types import Commit, HeldOutScored
from heuristry.projections.graph import Candidate
from heuristry.projections.state import Record, State
from heuristry.report import lineage

Document = dict[str, Any]


def status(name: str, record: Record, state: str) -> Document:
    search, spent, best = record.state, record.state.budget, record.state.best
    models = search.settings["models"].values()
    priced = spent.priced and all(model["input_price"] is not None for model in models)
    return {
        "name": name,
        "task": search.task["name"],
        "method": search.method,
        "models": sorted({model["name"] for model in models}),
        "state": state,
        "reason": record.stopped.reason if record.stopped else None,
        "evaluations": spent.evaluations,
        "budget": search.settings["budget"],
        "model_calls": spent.model_calls,
        "input_tokens": spent.input_tokens,
        "output_tokens": spent.output_tokens,
        "cost_usd": spent.cost_usd if priced else None,
        "possibly_spent_usd": spent.doubtful_usd if priced else None,
        "seconds": record.elapsed,
        "commits": record.commits,
        "head": record.head,
        "sandbox": search.settings["sandbox"],
        "baseline": best.baseline,
        "best": None if best.id is None else {"id": best.id, "objective": best.objective},
        "held_out": held_out(record),
    }


def held_out(record: Record) -> Document | None:
    """The closing scores, once both are in."""
    best = record.state.best.id
    if best is None or not {best, None} <= record.held_out.keys():
        return None
    return {"best": _closing(record.held_out[best]), "baseline": _closing(record.held_out[None])}


def _closing(scored: HeldOutScored) -> Document:
    return {name: getattr(scored, name) for name in ("status", "objective", "gap_percent", "error")}


def candidate(state: State, found: Candidate) -> Document:
    names = "id", "origin", "description", "code", "status", "objective", "error", "seconds"
    parents, directive = lineage.derivation(state, found)
    return {
        **{name: getattr(found, name) for name in names},
        "repeats": state.graph.repeats(found),
        "parents": list(parents),
        "directive": directive,
        "lineage": [
            {"id": each.id, "objective": each.objective, "parents": list(of), "directive": why}
            for each in lineage.ancestors(state, found)
            for of, why in [lineage.derivation(state, each)]
        ],
        "diff": lineage.diff(state, found),
    }


def events(commit: Commit) -> Iterator[Document]:
    for event in commit.events:
        yield {"commit": commit.number, **as_dict(event)}
