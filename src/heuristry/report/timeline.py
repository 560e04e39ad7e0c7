"""A run over time: where it stood after each commit."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from heuristry.events import types
from heuristry.projections.record import Record


class Standing(NamedTuple):
    """`evaluations` leaves out the heuristics that still await their result."""

    commit: int
    evaluations: int
    seconds: float
    cost_usd: float
    best: int | None
    objective: float | None
    tokens: int


def standing(record: Record) -> Standing:
    spent, best = record.state.budget, record.state.best
    waiting = sum(each.origin == "model" for each in record.state.graph.unscored.values())
    evaluations = spent.evaluations - (0 if best.is_mip else waiting)
    so_far = evaluations, record.elapsed, spent.cost_usd, best.id, best.objective
    return Standing(record.commits, *so_far, spent.input_tokens + spent.output_tokens)


def trace(commits: Iterable[types.Commit]) -> tuple[Record, list[Standing]]:
    """The run's record, and its standing at each new best and then at the end."""
    standings = []
    for record, _ in Record.unfolding(commits):
        standings.append(standing(record))
    return record, _curve(standings)


def _curve(standings: Sequence[Standing]) -> list[Standing]:
    steps: dict[float, Standing] = {}
    for each in standings:
        if each.objective is not None:
            steps.setdefault(each.objective, each)
    return [*steps.values(), standings[-1]] if steps else []
