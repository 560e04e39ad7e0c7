"""PathWise's decisions: rounds that renew the population, made of steps that grow the graph."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import Field

from heuristry.events.types import EdgeAdded, Event, FrontierSet
from heuristry.methods import scoring
from heuristry.methods.engine import limits
from heuristry.methods.engine.candidates import next_batch
from heuristry.methods.engine.method import (
    Decisions,
    ModelStructure,
    Prompting,
    Request,
    draws,
    hints,
)
from heuristry.projections.state import State

PHRASES = 6  # Each role's template has this many.


class Settings(Prompting, scoring.Selection):
    population: int = Field(6, ge=1, le=100, description="Nodes that a round starts from.")
    initial_batches: int = Field(1, ge=1, le=100, description="Populations sampled for the first.")
    survivors: Literal["graph", "paper"] = Field("graph", description="How a population is chosen.")
    actions: int = Field(2, ge=1, le=10, description="Actions that the policy gives a step.")
    rollouts: int = Field(2, ge=1, le=10, description="Candidates written for an action.")
    steps: int = Field(3, ge=1, description="The most steps in a round.")
    policy_critic: bool = Field(True, description="Reflect on the policy's choices.")
    world_model_critic: bool = Field(True, description="Reflect on the rollouts' code.")
    phrases: bool = Field(True, description="Add exploratory phrases to prompts.")
    phrase_start: float = Field(0.5, ge=0, le=1, description="Their chance at the start.")
    phrase_end: float = Field(0.25, ge=0, le=1, description="Their chance at the budget's end.")
    shuffle: bool = Field(True, description="Show the state in random order, not best first.")


def decide(state: State, settings: Settings) -> Decisions:
    frontier = state.graph.frontier
    if frontier is None:
        return _first_population(state, settings)
    if frontier.step:
        critiques = _critiques(state, settings, f"{frontier.round}.{frontier.step}")
        if any(not state.work.is_done(request.key) for request in critiques):
            return critiques
        if frontier.step >= settings.steps or len(frontier.members) == 1:
            return [_next_population(state, settings, frontier)]

    step = f"{frontier.round}.{frontier.step + 1}"
    if not state.work.is_done(f"policy/{step}"):
        return [_policy(state, settings, step, frontier)]
    missing = [it for it in _rollouts(state, settings, step) if it.key not in state.work.requests]
    if missing and limits.room(state) > 0:
        return missing
    if state.is_busy:
        return []
    return _transition(state, settings, step, frontier)


def violation(state: State, settings: Settings, event: Event) -> str | None:
    frontier = state.graph.frontier
    if isinstance(event, EdgeAdded) and event.kind == "derive":
        if frontier is None or not set(event.parents) <= set(frontier.members):
            return "a parent was not in the state"
        written = _written(state, settings, f"{frontier.round}.{frontier.step + 1}")
        if _valid(state, written)[:1] != [event.child]:
            return "the node that joined the graph was not the step's best rollout"
    if isinstance(event, FrontierSet):
        is_crowded = not event.step and len(event.members) > settings.population
        if event.step > settings.steps or is_crowded:
            return "a round was too long, or a population too large"
        if len(_valid(state, event.members)) < len(event.members):
            return "a failed candidate was in the state"
        is_pruned = frontier and event.step and event.members != frontier.members
        if is_pruned and state.leader.id not in event.members:
            return "the best node was pruned"
    return None


def structure(settings: Settings) -> ModelStructure:
    """Its components are the population and the entailment graph."""
    critics = settings.policy_critic + settings.world_model_critic
    return ModelStructure(2, 2 + critics, 1 + (1 + critics) / settings.actions / settings.rollouts)


def _first_population(state: State, settings: Settings) -> Decisions:
    """Write the first batches, and more until one holds a valid candidate."""
    issued = state.work.written
    batches, rest = divmod(issued, settings.population)
    is_whole = (batches >= settings.initial_batches and not rest) or limits.room(state) <= 0
    if not (issued and is_whole) or state.is_busy or state.leader.id is None:
        return next_batch(state, "initial", settings.population)
    valid = _valid(state, _tuned(state, state.graph.candidates))
    return [_population(state, settings, 1, valid)]


def _next_population(state: State, settings: Settings, frontier: FrontierSet) -> FrontierSet:
    """The best leaves, and then the best of the other nodes.

    In the paper a root is no leaf, and the rollouts that lost their step compete with the others.
    """
    nodes, inner = set(state.graph.round_nodes), set(state.graph.round_parents)
    if settings.survivors == "paper":
        steps = [f"{frontier.round}.{step}" for step in range(1, frontier.step + 1)]
        losers = {
            n for step in steps for n in _valid(state, _written(state, settings, step))
        } - nodes
        inner |= losers | set(_policy_context(state, steps[0])["nodes"])
        nodes |= losers
    leaves_first = sorted(state.ranked(nodes), key=inner.__contains__)
    return _population(state, settings, frontier.round + 1, leaves_first)


def _population(state: State, settings: Settings, number: int, ranked: list[int]) -> FrontierSet:
    """The first so many. In the paper no two have the same score."""
    if settings.survivors == "paper":
        by_score: dict[float | None, int] = {}
        for node in state.graph.pick(ranked):
            by_score.setdefault(node.objective, node.id)
        ranked = list(by_score.values())
    return FrontierSet(number, 0, tuple(ranked[: settings.population]))


def _policy(state: State, settings: Settings, step: str, frontier: FrontierSet) -> Request:
    key = f"policy/{step}"
    progress = state.budget.evaluations / state.settings.budget
    context = {
        "step": step,
        "progress": progress,
        "nodes": _shown(state, settings, key, frontier.members),
        "reflection": state.memory.latest.get("policy"),
        "phrase": _phrase(state, settings, key, progress),
    }
    return Request(key, "policy", context | hints(state))


def _rollouts(state: State, settings: Settings, step: str) -> list[Request]:
    """Each action's first rollout comes before any second, in case the budget runs out."""
    planned = _policy_context(state, step)
    progress = planned["progress"]
    shared = {key: planned[key] for key in planned.keys() & {"hints"}}
    if settings.facts:
        shared["best"] = state.ranked(planned["nodes"])[0]
    requests = []
    for rollout in range(1, settings.rollouts + 1):
        for idea in action_ids(step, settings.actions):
            key = f"rollout/{idea}.{rollout}"
            context = {
                "idea": idea,
                "reflection": state.memory.latest.get("world_model"),
                "phrase": _phrase(state, settings, key, progress),
            }
            requests.append(Request(key, "rollout", context | shared))
    return requests


def _transition(state: State, settings: Settings, step: str, frontier: FrontierSet) -> Decisions:
    """The best rollout replaces its parents. The run's best node always stays."""
    written = _written(state, settings, step)
    valid = _valid(state, written)
    if not valid:
        return [FrontierSet(frontier.round, frontier.step + 1, frontier.members)]
    winner, action = valid[0], state.ideas[written[valid[0]]]
    members = _tuned(state, set(frontier.members) - set(action.parents) | {winner})
    return [
        EdgeAdded(action.parents, winner, "derive", action.text),
        FrontierSet(frontier.round, frontier.step + 1, tuple(state.ranked(members))),
    ]


def _critiques(state: State, settings: Settings, step: str) -> list[Request]:
    written = _written(state, settings, step)
    ranked, requests = state.ranked(written), []
    if written and settings.policy_critic:
        key = f"policy_critic/{step}"
        actions = {
            idea: tuple(number for number in ranked if written[number] == idea)
            for idea in action_ids(step, settings.actions)
        }
        nodes = _shown(state, settings, key, _policy_context(state, step)["nodes"])
        requests.append(Request(key, "policy_critic", {"nodes": nodes, "actions": actions}))
    if written and settings.world_model_critic:
        context = {"best": ranked[0], "worst": ranked[-1]}
        requests.append(Request(f"world_model_critic/{step}", "world_model_critic", context))
    return requests


def action_ids(step: str, count: int) -> list[str]:
    return [f"{step}.{action}" for action in range(1, count + 1)]


def _written(state: State, settings: Settings, step: str) -> dict[int, str]:
    """The step's candidates, each with the action that it followed."""
    requests = (state.work.requests.get(each.key) for each in _rollouts(state, settings, step))
    return {
        request.sent.candidate: request.sent.context["idea"]
        for request in requests
        if request and request.sent.candidate in state.graph.candidates
    }


def _valid(state: State, numbers: Iterable[int]) -> list[int]:
    return [n for n in state.ranked(numbers) if state.graph.candidates[n].status == "ok"]


def _tuned(state: State, numbers: Iterable[int]) -> set[int]:
    """Each node, or in its place what tuning made of it. The run's best is always among them."""
    assert state.leader.id is not None
    results = state.tuning.results
    return {state.ranked([n, results.get(n) or n])[0] for n in numbers} | {state.leader.id}


def _policy_context(state: State, step: str) -> dict[str, Any]:
    return state.work.requests[f"policy/{step}"].sent.context


def _shown(state: State, settings: Settings, key: str, nodes: Iterable[int]) -> tuple[int, ...]:
    shown = state.ranked(nodes)
    if settings.shuffle:
        draws(state, key, "shuffle").shuffle(shown)
    return tuple(shown)


def _phrase(state: State, settings: Settings, key: str, progress: float) -> int | None:
    draw = draws(state, key, "phrase")
    chance = settings.phrase_start + (settings.phrase_end - settings.phrase_start) * progress
    return draw.randrange(PHRASES) if settings.phrases and draw.random() < chance else None
