"""Guided local search for the TSP, through its compiled entry point."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from kernels.checks import interpreted, repeatable

from heuristry.kernels import tsp_gls
from heuristry.kernels.arrays import Floats, Integers

# Distances and a guide.
Instance = tuple[Floats, Floats]


def between(points: Floats) -> Floats:
    distances: Floats = np.linalg.norm(points[:, None] - points, axis=2)
    return distances


def euclidean(n: int) -> Instance:
    distances = between(np.random.default_rng(n).random((n, 2)))
    return distances, distances.copy()


def clustered(n: int) -> Instance:
    """Two clusters, whose links are long enough to be given full scans."""
    points = np.random.default_rng(n).random((n, 2)) / 4
    points[::2] += 0.5
    return between(points), between(points)


@st.composite
def nasty_instances(draw: st.DrawFn) -> Instance:
    n = draw(st.integers(2, 16))
    if draw(st.booleans()):
        coordinate = st.sampled_from([0.0, 0.5, 1.0]) | st.floats(0, 1)
        distances = between(draw(arrays(np.float64, (n, 2), elements=coordinate)))
    else:
        distance = st.sampled_from([0.0, 1e-300, 1e300]) | st.floats(0, 10)
        distances = draw(arrays(np.float64, (n, n), elements=distance))
        distances = np.maximum(distances, distances.T)
    finite = st.floats(allow_nan=False, allow_infinity=False)
    return distances, draw(arrays(np.float64, (n, n), elements=finite))


def length(distances: Floats, tour: Integers) -> float:
    return float(distances[tour, np.roll(tour, -1)].sum())


@repeatable
@given(nasty_instances(), st.sampled_from([0, 1, 30]), st.sampled_from([0, 1, 50]))
def test_a_tour_visits_every_node_once(instance: Instance, moves: int, iterations: int) -> None:
    tour = tsp_gls.search(*instance, moves, iterations)
    assert tour[0] == 0
    assert sorted(tour) == list(range(len(instance[0])))


@settings(repeatable, max_examples=30)
@given(nasty_instances() | st.integers(2, 40).map(euclidean))
@pytest.mark.compiled
def test_the_compiled_kernel_agrees_with_its_source(instance: Instance) -> None:
    expected = interpreted(tsp_gls).search(*instance, 4, 6)
    assert np.array_equal(tsp_gls.search(*instance, 4, 6), expected)


@pytest.mark.compiled
def test_they_agree_when_the_search_matters() -> None:
    instance = clustered(80)
    tour = tsp_gls.search(*instance, 10, 40)
    assert length(instance[0], tour) < length(instance[0], tsp_gls.search(*instance, 10, 0))
    assert np.array_equal(tour, interpreted(tsp_gls).search(*instance, 10, 40))


@pytest.mark.parametrize("n", [5, 12, 40])
@pytest.mark.parametrize("power", [1, 3], ids=["metric", "not metric"])
def test_pruning_hides_no_move_from_the_first_descent(n: int, power: int) -> None:
    distances = euclidean(n)[0] ** power
    tour = tsp_gls.search(distances, distances, 0, 0)
    bar = length(distances, tour) - 1.1e-6
    for i, j in permutations(range(1, n), 2):
        assert length(distances, np.insert(np.delete(tour, i), j, tour[i])) > bar
        if i < j:
            assert length(distances, np.r_[tour[:i], tour[j : i - 1 : -1], tour[j + 1 :]]) > bar


@pytest.mark.parametrize("n", range(4, 9))
def test_small_instances_are_solved(n: int) -> None:
    distances, guide = euclidean(n)
    tours = np.array([(0, *rest) for rest in permutations(range(1, n))])
    optimum = distances[tours, np.roll(tours, -1, axis=1)].sum(axis=1).min()
    assert length(distances, tsp_gls.search(distances, guide, 5, 73)) == pytest.approx(optimum)


def test_a_guide_that_dislikes_long_edges_beats_one_that_dislikes_none() -> None:
    distances, guide = euclidean(100)
    guided, blind = (tsp_gls.search(distances, sign * guide, 30, 300) for sign in (1, -1))
    assert length(distances, guided) < length(distances, blind)


def test_a_perturbation_that_can_make_no_move_ends() -> None:
    assert len(tsp_gls.search(np.zeros((30, 30)), np.ones((30, 30)), 30, 100)) == 30


def test_arguments_are_left_alone() -> None:
    tsp_gls.search(*(instance := euclidean(20)), 5, 20)
    assert all(map(np.array_equal, instance, euclidean(20)))


@pytest.mark.parametrize(
    ("distances", "guide", "moves", "message"),
    [
        (np.ones((1, 1)), np.ones((1, 1)), 1, "two nodes"),
        (np.ones((3, 2)), np.ones((3, 2)), 1, "square"),
        (np.ones((3, 3)), np.ones((3, 2)), 1, "shape"),
        (np.tri(3), np.ones((3, 3)), 1, "symmetric"),
        (np.full((3, 3), np.inf), np.ones((3, 3)), 1, "finite"),
        (np.ones((3, 3)), np.full((3, 3), np.nan), 1, "finite"),
        (np.ones((3, 3)), np.ones((3, 3)), -1, "negative"),
    ],
)
def test_unusable_arguments_are_refused(
    distances: Floats, guide: Floats, moves: int, message: str
) -> None:
    with pytest.raises(ValueError, match=message):
        tsp_gls.search(distances, guide, moves, 1)
