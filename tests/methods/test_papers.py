"""Each method against its paper's algorithm, written here as a plain loop.

The loops share with the product only the scripted model, which answers by the order's key.
"""

import random

import pytest
from scripted import fenced, power_law
from simulation import Simulation

from heuristry.events.types import FrontierSet
from heuristry.messages import Reply, Verdict


def program(key, seed):
    """One in five is broken, and scores are coarse enough to tie."""
    draw = random.Random(f"{seed}{key}")
    return None if draw.random() < 0.2 else draw.randint(1, 40)


def plan(key, seed, nodes):
    draw = random.Random(f"{seed}{key}")
    return [draw.sample(sorted(nodes), draw.randint(1, min(3, len(nodes)))) for _ in range(2)]


def simulated(method, budget, seed):
    def reply(prompt):
        order = next(order for order, asked in reversed(run.calls) if asked is prompt)
        if order.job == "policy":
            actions = plan(order.key, seed, order.brief["nodes"])
            fields = ", ".join(f'{{"parents": {each}, "directive": "Go."}}' for each in actions)
            return Reply(f'{{"actions": [{fields}]}}')
        if order.candidate is None:
            return Reply(f"From {order.key}.")
        return Reply(fenced(power_law(program(order.key, seed))))

    def verdict(trial):
        exponent = trial.code.rpartition("-")[2].strip()
        if exponent == "None":
            return Verdict("error", error="TypeError")
        return Verdict("ok", float(exponent) if exponent.isdigit() else 99.0)

    run = Simulation({"method": method, "budget": budget}, reply, verdict)
    return run.run(shuffle=seed, crashes=0.03)


def pathwise(budget, seed):
    scores, edges, populations = {}, [], []

    def write(keys):
        new = {len(scores) + n + 1: key for n, key in enumerate(keys[: budget - len(scores)])}
        scores.update({number: program(key, seed) for number, key in new.items()})
        return new

    def ranked(numbers):
        return sorted((n for n in numbers if scores[n] is not None), key=lambda n: (scores[n], n))

    population = []
    while not population and len(scores) < budget:
        population = ranked(write([f"initial/{len(scores) + n}" for n in range(1, 7)]))
    while population:
        populations.append(population)
        state, nodes, parents = set(population), set(population), set()
        for step in 1, 2, 3:
            if len(scores) == budget:
                return scores, edges, populations
            name = f"{len(populations)}.{step}"
            actions = plan(f"policy/{name}", seed, state)
            rollouts = write([f"rollout/{name}.{a}.{r}" for r in (1, 2) for a in (1, 2)])
            for winner in ranked(rollouts)[:1]:
                used = actions[int(rollouts[winner].split(".")[2]) - 1]
                edges.append((tuple(used), winner))
                state = state - set(used) | {winner, ranked(scores)[0]}
                nodes, parents = nodes | state, parents | set(used)
            if len(scores) == budget:
                return scores, edges, populations
            if len(state) == 1:
                break
        population = (ranked(nodes - parents) + ranked(nodes & parents))[:6]
    return scores, edges, populations


def simpleevol(budget, seed):
    scores, contexts, notes, recent, best = {}, [], None, [], None
    for number in range(1, budget + 1):
        failed = recent[-1] if recent and scores[recent[-1]] is None else None
        contexts.append((notes, tuple(recent), best, failed))
        scores[number] = score = program(f"write/{number}", seed)
        if score is not None and (best is None or score < scores[best]):
            best = number
        recent.append(number)
        if len(recent) == 5 and number < budget:
            notes, recent = f"compress/{number}", []
    edges = [(tuple(filter(None, context[2:])), n) for n, context in enumerate(contexts, 1)]
    return scores, [edge for edge in edges if edge[0]], contexts


def facts(run):
    graph = run.state.graph
    scores = {candidate.id: candidate.objective for candidate in graph.in_order()}
    return scores, [(edge.parents, edge.child) for edge in graph.edges()]


@pytest.mark.parametrize("seed", range(20))
def test_pathwise(seed):
    budget = 3 + 4 * seed + seed % 3
    run = simulated("pathwise", budget, seed)
    populations = [list(event.members) for event in run.events(FrontierSet) if event.step == 0]
    assert (*facts(run), populations) == pathwise(budget, seed)


@pytest.mark.parametrize("seed", range(8))
def test_simpleevol(seed):
    run = simulated("simpleevol", 10 + 3 * seed, seed)
    briefs = [o.ordered.brief for o in run.state.work.orders.values() if o.ordered.job == "write"]
    contexts = [(b["notes"], b["attempts"], b["best"], b["failed"]) for b in briefs]
    assert (*facts(run), contexts) == simpleevol(10 + 3 * seed, seed)
