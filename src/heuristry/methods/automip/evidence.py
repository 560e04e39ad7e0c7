"""When a direction may be given up. The model's wish alone is never enough."""

from dataclasses import dataclass
from itertools import takewhile

from heuristry.methods.automip.settings import Settings
from heuristry.projections.graph import Candidate
from heuristry.projections.state import State


@dataclass(frozen=True, slots=True)
class Evidence:
    """Grounds for a switch. If `binding`, the direction cannot be refined any further."""

    grounds: str
    status: str  # What the direction becomes.
    binding: bool


def for_a_switch(state: State, settings: Settings) -> Evidence | None:
    attempts = branch(state)
    if finding(state, attempts[-1]) == "refuted":
        return Evidence("the hypothesis is refuted", "refuted", binding=True)
    refinements = reversed(attempts[1:])
    fruitless = list(takewhile(lambda node: node.id not in state.tree.improvers, refinements))
    if len(fruitless) >= settings.refinements and attempts[-1].id not in state.tree.improvers:
        return Evidence("no refinement is left", "completed", binding=True)
    findings = [finding(state, node) for node in fruitless[:2]]
    if len(findings) == 2 and findings[0] == findings[1] != "progress":
        return Evidence(f"two refinements ended in {findings[0]}", "completed", binding=False)
    return None


def branch(state: State) -> list[Candidate]:
    """The experiments of the current direction, from the one that switched to it."""
    nodes = [state.graph.candidates[state.tree.current]]
    while (edge := nodes[-1].edge) and edge.kind == "refine":
        nodes.append(state.graph.candidates[edge.parents[0]])
    return nodes[::-1]


def finding(state: State, node: Candidate) -> str:
    """The critic's reading, but for what the facts settle.

    A new incumbent is progress, and a program that failed has refuted nothing.
    """
    if node.id in state.tree.improvers:
        return "progress"
    if node.status == "error":
        kind = (node.error or "").partition(":")[0]
        return kind if kind.isidentifier() else "a crash"
    if node.status != "ok":
        return "a time-out" if node.status == "timeout" else "rejected solutions"
    review = state.memory.notes.get(f"review/{node.id}")
    return review.label if review and review.label else "stagnation"
