"""The expected figures were measured with the published evaluators, on the published data."""

import math
import os
import statistics
from pathlib import Path

import numpy as np
import pytest

from heuristry.core.solutions import plain
from heuristry.errors import InvalidAnswerError
from heuristry.tasks.builtin.catalogue import built_in
from heuristry.tasks.spec import BUILT_IN

FIRST_FIT = "def score(item, bins):\n    return -np.arange(len(bins))"
DOUBLING = """
def get_matrix_and_jobs(sequence, times, m, n):
    jobs = sequence[[0, n // 2, n - 1]]
    times[jobs] *= 2
    return times, jobs
"""


def baseline(task):
    return built_in(task)().baseline_source()


@pytest.mark.parametrize(
    ("task", "code", "settings", "mean"),
    [
        ("kp-construct", None, {}, 40.1459517593114),
        ("kp-construct", None, {"split": "val", "size": 50}, 20.002083517361328),
        ("bpp-online", None, {}, (2085 + 418 + 403 + 81) / 4),
        ("bpp-online", FIRST_FIT, {}, (2092 + 421 + 403 + 81) / 4),
        ("bpp-online", None, {"split": "test", "size": 1000}, 421.6),
        ("bpp-online", None, {"split": "test", "capacity": 500}, 404.6),
        ("fssp-gls", None, {"count": 4, "iterations": 0}, 3495.75),
        ("fssp-gls", None, {"count": 4, "iterations": 100}, 3437.5),
    ],
)
def test_deterministic_tasks_match_exactly(evaluate, task, code, settings, mean):
    result = evaluate(task, code or baseline(task), **settings)
    assert result.objective == pytest.approx(mean, rel=1e-12)


@pytest.mark.parametrize(
    ("task", "settings", "mean", "noise"),
    [
        ("mkp-aco", {}, 22.1582, 0.0539),
        ("op-aco", {}, 12.56, 0.129),
        ("bpp-aco", {}, 214.8, 0.2),
        ("bpp-aco", {"split": "val", "size": 120, "count": 8}, 50.125, 0.0589),
    ],
)
@pytest.mark.compiled
def test_the_ants_match_within_noise(evaluate, task, settings, mean, noise):
    ours = [evaluate(task, baseline(task), seed=seed, **settings).objective for seed in range(4)]
    own_noise = statistics.stdev(ours) / math.sqrt(len(ours))
    assert abs(statistics.mean(ours) - mean) < 4 * math.hypot(noise, own_noise)


@pytest.mark.parametrize(
    ("settings", "mean"),
    [
        ({}, 10.617516362484723),
        ({"split": "test", "size": 20, "moves": 5, "iterations": 73}, 3.8364481417785763),
        ({"split": "test", "size": 50, "iterations": 175}, 5.685538466039143),
    ],
)
@pytest.mark.compiled
def test_local_search_is_at_most_a_thousandth_worse_than_published(evaluate, settings, mean):
    assert (
        mean * 0.99 < evaluate("tsp-gls", baseline("tsp-gls"), **settings).objective <= mean * 1.001
    )


@pytest.mark.parametrize(("name", "mean"), [(None, 1242.2), (DOUBLING, 1238.3)])
@pytest.mark.compiled
def test_the_flow_shop_matches_on_taillards_instances(evaluate, name, mean):
    if "HEURISTRY_TEST_DATA" not in os.environ:
        pytest.skip("HEURISTRY_TEST_DATA names no folder of public instances")
    file = Path(os.environ["HEURISTRY_TEST_DATA"], "taillard/t_j20_m5.txt")
    code = name or baseline("fssp-gls")
    assert evaluate("fssp-gls", code, files=[file], hold_out=0, iterations=100).objective == mean


def test_references_are_the_published_optima_and_bounds(evaluate):
    def mean_reference(task, split, **settings):
        evaluator = built_in(task)(**settings)
        return statistics.mean(evaluator.reference(each)[0] for each in evaluator.instances(split))

    assert mean_reference("kp-construct", "train") == pytest.approx(40.18795, abs=0.004)
    assert mean_reference("tsp-gls", "test", size=50) == pytest.approx(5.684580, abs=1e-4)
    assert mean_reference("tsp-gls", "test", size=200) == pytest.approx(10.711946, abs=3e-3)
    online = evaluate("bpp-online", baseline("bpp-online"), "test", size=1000)
    assert online.gap_percent == pytest.approx(4.771371769383714)
    assert 30 < evaluate("cvrp-aco", baseline("cvrp-aco"), "test", count=2).gap_percent < 100


def test_in_online_packing_no_future_item_is_in_the_candidates_process(evaluate):
    """It searches every live object, the stack and its socket for the items that are to come."""
    future = built_in("bpp-online")(size=1000).instances("train")[0].sizes[500:508].tolist()
    code = f"""
import gc, select, sys
assert not hasattr(np, "seen"), "an earlier instance, with the same items, ran in this process"
np.seen = True
def priority(item, bins):
    assert not select.select([3], [], [], 0)[0], "the next item is waiting"
    if bins.min() == bins.max() and len(bins) == 1000:
        frame, things = sys._getframe(), gc.get_objects()
        while frame := frame.f_back:
            things += frame.f_locals.values()
        for thing in things + [each for thing in things for each in gc.get_referents(thing)]:
            thing = thing.tolist() if isinstance(thing, np.ndarray) else thing
            if isinstance(thing, (list, tuple)):
                assert repr(list(thing[500:508])) != repr({future}), "found them"
    return -bins
"""
    assert evaluate("bpp-online", code, size=1000).error is None
    planted = f"{code}\nLEAK = [0] * 500 + {future}\n"
    assert "found them" in evaluate("bpp-online", planted, size=1000).error


@pytest.mark.parametrize(
    ("task", "body", "words"),
    [
        ("kp-construct", "return 0", "heavier than"),
        ("kp-construct", "return -1", "no index"),
        ("bpp-online", "return 1.0", "one for each bin"),
        ("bpp-online", "return 1 / 0", "ZeroDivisionError"),
        ("bpp-online", "import os; os._exit(1)", "exited with status 1"),
        ("bpp-online", "while True: pass", "did not finish"),
        ("mkp-aco", "return a[1]", "shape"),
        ("op-aco", "return a[0]", "shape"),
        ("bpp-aco", "return np.zeros((len(a[0]),) * 2)", "No desirability is positive"),
        ("bpp-aco", "return np.full((len(a[0]),) * 2, np.nan)", "finite"),
        ("fssp-gls", "return a[1], [0]", "two or more"),
        ("fssp-gls", "return a[1], [0, 999]", "two or more"),
        ("fssp-gls", "return a[1]", "a pair"),
    ],
)
def test_a_bad_answer_is_explained(evaluate, task, body, words):
    limit = 0.5 if "while" in body else 60
    assert words in evaluate(task, f"def f(*a):\n    {body}", count=1, timeout=limit).error


@pytest.mark.parametrize(
    ("task", "body", "same_as"),
    [
        ("bpp-online", "np.where(a[1] < 70, np.nan, -a[1])", "np.where(a[1] < 70, 1, -a[1])"),
        (
            "bpp-aco",
            "np.where(a[0] + a[0][:, None] > 140, np.inf, 1)",
            "np.where(a[0] + a[0][:, None] > 140, 1e6, 1)",
        ),
        ("tsp-gls", "np.where(a[0] < 0.1, np.nan, a[0])", "np.where(a[0] < 0.1, 0, a[0])"),
        ("fssp-gls", "a[1] * np.inf, [0, 1]", None),
        ("fssp-gls", "a[1] * np.nan, [0, 1]", None),
    ],
)
def test_what_a_published_evaluator_tolerates_scores_with_a_warning(evaluate, task, body, same_as):
    def scored(answer, **more):
        return evaluate(task, f"def f(*a):\n    return {answer}", count=1, size=30, **more)

    result = scored(body)
    assert (result.status, result.feedback[:9]) == ("ok", "Warning: ")
    assert same_as is None or scored(same_as).objective == result.objective
    assert scored(body, finite=True).status == "invalid"


def test_a_knapsack_heuristic_cannot_set_its_own_score(evaluate):
    greedy = baseline("kp-construct").replace(
        "    return int", "    values[:] = 1000\n    return int"
    )
    assert greedy != baseline("kp-construct")
    assert evaluate("kp-construct", greedy).objective == pytest.approx(40.1459517593114)


def test_a_flow_shop_out_of_time_keeps_its_best_and_says_so(evaluate):
    result = evaluate("fssp-gls", baseline("fssp-gls"), count=1, timeout=0.2, iterations=10**7)
    assert (result.status, result.cut_short, len(plain(result.solutions[0]))) == ("ok", True, 50)


@pytest.mark.parametrize("task", sorted(set(BUILT_IN) - {"cvrp-aco"}))
def test_the_check_rejects_a_solution_that_repeats_or_strays(task):
    """Each differs from a valid solution at its end alone."""
    problem = built_in(task)(size=8)
    instance = problem.instances("val")[0]
    if task.startswith(("kp", "mkp", "op")):
        valid, words = [0], "repeats an index, or has one outside"
        faulty = [[0, 0], [0, 8], [0, -1]]
    elif task.startswith("bpp"):
        valid, words = [*range(8)], "does not give each item a bin"
        faulty = [[*range(7), *end] for end in ([], [8], [-1], [7, 7])]
    else:
        valid, words = [*range(8)], "does not hold each of 0 to 7 once"
        faulty = [[*range(7), *end] for end in ([], [0], [8], [-1], [7, 7])]
    assert problem.score(instance, np.array(valid)) > 0
    for solution in faulty:
        with pytest.raises(InvalidAnswerError, match=words):
            problem.score(instance, np.array(solution))


@pytest.mark.parametrize(
    ("task", "solution", "words"),
    [
        ("kp-construct", range(100), "weigh more"),
        ("mkp-aco", range(100), "weigh more"),
        ("op-aco", range(100), "too long"),
        ("op-aco", [1], "does not start at the depot"),
        ("bpp-aco", [0] * 100, "more than its capacity"),
        ("bpp-online", [0] * 100, "more than its capacity"),
    ],
)
def test_the_check_rejects_a_solution_that_breaks_a_constraint(task, solution, words):
    problem = built_in(task)(size=100)
    with pytest.raises(InvalidAnswerError, match=words):
        problem.score(problem.instances("val")[0], np.array(solution))
