"""The expected figures were measured with the published evaluators, on the published data."""

import asyncio
import math
import statistics

import numpy as np
import pytest

from heuristry.core.messages import Trial
from heuristry.errors import InvalidAnswerError
from heuristry.evaluation.pool import WorkerPool
from heuristry.runs.plan import plan_evaluation
from heuristry.tasks.builtin.catalogue import built_in


def baseline(task, **settings):
    return built_in(task)(**settings).baseline_source()


@pytest.mark.parametrize(
    ("split", "size", "mean"),
    [
        ("train", 50, 7.0043697989867315),
        ("val", 20, 4.450265933717864),
        ("val", 50, 7.066327190059413),
        ("test", 20, 4.446566634076893),
        ("test", 50, 6.891886602053466),
        ("test", 100, 9.650788327301203),
        ("test", 200, 13.424787407459862),
    ],
)
def test_nearest_neighbour_matches_exactly(evaluate, split, size, mean):
    result = evaluate("tsp-construct", baseline("tsp-construct"), split, size=size)
    assert result.objective == pytest.approx(mean, rel=1e-12)


@pytest.mark.parametrize(
    ("task", "settings", "mean", "noise"),
    [
        ("tsp-aco", {}, 6.5496, 0.0277),
        ("tsp-aco", {"split": "val", "size": 20, "count": 8}, 3.8722, 0.0067),
        ("cvrp-aco", {}, 13.2364, 0.0894),
        ("cvrp-aco", {"published_padding": True}, 18.9412, 0.1206),
        (
            "cvrp-aco",
            {"published_padding": True, "split": "val", "size": 20, "count": 5},
            9.0522,
            0.1233,
        ),
    ],
)
@pytest.mark.compiled
def test_the_ants_match_within_noise(evaluate, task, settings, mean, noise):
    ours = [evaluate(task, baseline(task), seed=seed, **settings).objective for seed in range(6)]
    own_noise = statistics.stdev(ours) / math.sqrt(len(ours))
    assert abs(statistics.mean(ours) - mean) < 4 * math.hypot(noise, own_noise)


def test_the_sets_are_the_published_ones():
    first = built_in("tsp-aco")(size=20).instances("val")[0]
    assert first.coordinates[0].tolist() == [0.8839511653331675, 0.7413605341557461]
    first = built_in("cvrp-aco")(size=20).instances("val")[0]
    assert (first.demands[1], first.cities.coordinates[1, 0]) == (7, 0.25346244577769883)


def test_any_size_and_count_gives_fresh_instances_in_each_split():
    task = built_in("tsp-aco")(size=33, count=70)
    firsts = {i.coordinates[0, 0] for split in ("train", "test") for i in task.instances(split)}
    assert len(firsts) == 140


@pytest.mark.all_cores
def test_a_score_depends_on_the_seed_and_on_nothing_else():
    """Not on the cores, even for a candidate that draws at random and keeps state."""
    code = """
import random
np.calls = getattr(np, "calls", 0)
def heuristics(d):
    np.calls += 1
    noise = np.random.rand(*d.shape) + np.random.default_rng().random(d.shape) + random.random()
    return noise / d ** (np.calls + hash("text") % 3)
"""

    async def score(slots, seed):
        pool = WorkerPool(slots)
        result = await pool.evaluate(spec, Trial(code, "train", seed))
        await pool.aclose()
        return result.per_instance

    spec, _ = plan_evaluation("tsp-aco", {"task.iterations": 2})
    assert asyncio.run(score(1, 0)) == asyncio.run(score(3, 0)) != asyncio.run(score(1, 1))


def test_altering_the_arguments_changes_no_score(evaluate):
    vandal = """
def select_next_node(current, destination, unvisited, d):
    node = min(unvisited, key=d[current].__getitem__)
    d[:] = 0
    unvisited.clear()
    return node
"""
    assert evaluate("tsp-construct", vandal).objective == pytest.approx(7.0043697989867315)
    vandal = (
        "def heuristics(d, xy, q, c):\n    e = 1 / d\n    d[:] = xy[:] = q[:] = 0\n    return e"
    )
    honest = "def heuristics(d, xy, q, c):\n    return 1 / d"
    scores = {evaluate("cvrp-aco", code, iterations=2).objective for code in (vandal, honest)}
    assert len(scores) == 1


@pytest.mark.parametrize("answer", ["0", "None", "[1]", "1.5", "np.nan", "np.array([1, 2])", "'1'"])
def test_a_node_that_is_not_on_offer_is_invalid(evaluate, answer):
    result = evaluate("tsp-construct", f"def select_next_node(*_):\n    return {answer}")
    assert result.status == "invalid"
    assert "not one of unvisited_nodes" in result.error


def test_a_tour_forged_inside_the_sandbox_is_caught_outside(evaluate):
    forger = """
import os, sys
wire = sys.modules["heuristry.sandbox.wire"]
def select_next_node(*_):
    os.write(3, wire.frame(wire.pack(("ok", [0] * 50))))
    os._exit(0)
"""
    assert "does not hold each" in evaluate("tsp-construct", forger).error


def test_an_overloaded_route_is_refused():
    task = built_in("cvrp-aco")()
    with pytest.raises(InvalidAnswerError, match="carries more"):
        task.score(task.instances("train")[0], {"routes": [np.arange(1, 51)], "padding": 0})


@pytest.mark.parametrize(
    ("task", "code", "settings"),
    [
        ("tsp-aco", "def heuristics_v2(dist):\n    return np.reciprocal(dist)", {}),
        ("tsp-aco", "def f(d):\n    return 1 / d\ndef heuristics_reevo(d):\n    return f(d)", {}),
        ("cvrp-aco", "def heuristics(d, q):\n    assert q.max() < 1\n    return 1 / d", {}),
        (
            "tsp-construct",
            "def select_next_node(c, e, u, d):\n    return u[0]",
            {"unvisited": "array"},
        ),
    ],
)
def test_heuristics_in_the_published_forms_run_unchanged(evaluate, task, code, settings):
    assert evaluate(task, code, count=2, size=10, **settings).error is None
