"""The verifier's share of AutoMIP: run each node from its parent's files."""

from heuristry.events.blobs import Blobs
from heuristry.events.types import (
    CandidateEvaluated,
    Event,
    ExperimentObserved,
    SolutionFound,
    WorkOrdered,
)
from heuristry.messages import Experiment, Findings, Setback, Solution, Sweep, Verdict
from heuristry.methods.candidates import proposal
from heuristry.methods.method import Decisions, Request, seed_for
from heuristry.projections.state import State

ROOT = 0
_SHORTEST_SECONDS = 1.0


def decide(state: State) -> Decisions:
    """Even a repeated program runs again: its files, its incumbent and its seed are new."""
    if ROOT not in state.graph.candidates:
        return [
            proposal(state, ROOT, "root", "root", state.task["baseline"], "A plain solver run.")
        ]
    return [Request(f"run/{number}", "run", {}, number) for number in state.graph.unscored]


def is_ready(state: State) -> bool:
    return ROOT in state.tree.nodes


def closing(state: State) -> list[Request]:
    return []


def work(state: State, request: Request, elapsed: float) -> Experiment:
    """After an interruption, this gives the parent's files again, and the incumbent of now."""
    assert request.candidate is not None
    node, task = state.graph.candidates[request.candidate], state.settings["task"]
    seconds = min(task["timeout"], task["root_time"]) if node.id == ROOT else task["timeout"]
    if state.settings["max_time"] is not None:
        seconds = min(seconds, max(state.settings["max_time"] - elapsed, _SHORTEST_SECONDS))
    return Experiment(
        node.code,
        seed_for(state, request.key),
        seconds,
        _goal(state),
        state.tree.incumbent.solution if state.tree.incumbent else None,
        state.tree.nodes[node.edge.parents[0]].artifacts if node.edge else {},
    )


def improvement(state: State, candidate: int, solution: Solution, blobs: Blobs) -> list[Event]:
    if not state.best.beats(solution.objective, state.best.objective):
        return []
    digest = blobs.add(solution.text.encode())
    return [SolutionFound(candidate, solution.objective, solution.max_violation, digest)]


def read(
    state: State, order: WorkOrdered, verdict: Verdict | Sweep | Findings, blobs: Blobs
) -> list[Event]:
    assert order.candidate is not None
    assert not isinstance(verdict, Sweep)
    number = order.candidate
    found = (
        verdict if isinstance(verdict, Findings) else Findings(verdict.status, error=verdict.error)
    )
    claim = found.claim if number == ROOT else None  # Only our own program is believed.
    if claim == "unbounded" or (claim == "infeasible" and state.best.id is None):
        name = state.task["name"]
        raise Setback(
            "fatal", f"The solver proves {name} {claim}. Correct the model, and run it anew."
        )
    # An attempt that a crash cut short may have found more than this one did.
    objective = state.best.objective if state.best.id == number else found.objective
    manifest = {name: blobs.add(content) for name, content in found.artifacts.items()}
    is_optimal = claim == "optimal" and found.objective is not None
    return [
        CandidateEvaluated(number, found.status, objective, found.error, found.seconds),
        ExperimentObserved(number, found.observations, manifest, is_optimal),
    ]


def _goal(state: State) -> float | None:
    """The objective past which a target is reached or a known value beaten."""
    best, sign = state.best, -1 if state.best.maximise else 1
    sides = (state.settings["target"], sign), (state.settings["beat"], -sign)
    goals = [value + side * best.margin(value) for value, side in sides if value is not None]
    return max(goals, key=best.loss, default=None)
