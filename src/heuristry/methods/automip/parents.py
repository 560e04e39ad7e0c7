"""Which node of the tree a new direction starts from."""

from heuristry.events.types import IdeaRecorded
from heuristry.methods.automip.settings import Settings
from heuristry.projections.state import State

INCUMBENT = "incumbent"
_FRONTIER = 8


def on_offer(state: State) -> list[str]:
    """What a direction may say that it needs: an incumbent, or a file that some node has."""
    files = {name for node in state.tree.nodes.values() for name in node.artifacts}
    return [INCUMBENT, *sorted(files - {INCUMBENT})[:50]]


def frontier(state: State) -> tuple[int, ...]:
    """The most promising nodes: those that ran properly, by their verified results."""
    sound = [n for n in state.tree.nodes if state.graph.candidates[n].status == "ok"]
    return tuple(state.ranked({*sound, *state.tree.improvers})[:_FRONTIER])


def compatible(state: State, settings: Settings, idea: IdeaRecorded) -> list[int]:
    """The nodes whose files meet the direction's needs."""
    if INCUMBENT in idea.needs and state.tree.incumbent is None:
        return []
    tree, files = state.tree, set(idea.needs) - {INCUMBENT}
    nodes = tree.nodes if settings.tree else [tree.current]
    return [number for number in nodes if files <= tree.nodes[number].artifacts.keys()]


def choose(state: State, settings: Settings, idea: IdeaRecorded) -> int:
    tree, nodes = state.tree, compatible(state, settings, idea)
    files, promising = set(idea.needs) - {INCUMBENT}, frontier(state)
    is_restless = [move.kind for move in tree.moves[-2:]] == ["switch", "switch"]
    if is_restless and not files & _written_by(state, tree.current):
        nodes = [number for number in nodes if number != tree.current] or nodes

    def weight(number: int) -> float:
        fit = len(files & _written_by(state, number)) / len(files) if files else 0.0
        is_sound = state.graph.candidates[number].status == "ok"
        evidence = (is_sound + (number in tree.improvers)) / 2
        switches = sum(move.kind == "switch" and move.parent == number for move in tree.moves)
        complementarity = 1 / (1 + switches)
        priority = 1 / (1 + promising.index(number)) if number in promising else 0.0
        age = 1 - number / (tree.current + 1) if is_restless else 0.0
        return 2 * fit + evidence + complementarity + priority + age

    return max(nodes, key=weight)


def _written_by(state: State, number: int) -> set[str]:
    """The files that a node made or changed, and did not merely inherit."""
    edge = state.graph.candidates[number].edge
    inherited = state.tree.nodes[edge.parents[0]].artifacts if edge else {}
    return {name for name, _ in state.tree.nodes[number].artifacts.items() - inherited.items()}
