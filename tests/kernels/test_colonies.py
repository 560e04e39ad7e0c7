"""The TSP and CVRP colonies, through their compiled entry points."""

from collections.abc import Callable
from itertools import pairwise, permutations
from types import ModuleType
from typing import Any

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from kernels.checks import assert_drawn_from, interpreted, repeatable

from heuristry.kernels import cvrp_colony, tsp_colony
from heuristry.kernels.arrays import Floats, Integers

# Distances, desirability and demands.
Instance = tuple[Floats, Floats, Floats]

CAPACITY = 10.0
LARGEST = float(np.finfo(np.float64).max)


def tsp(
    instance: Instance,
    ants: int = 4,
    iterations: int = 5,
    decay: float = 0.9,
    seed: int = 0,
    kernel: ModuleType = tsp_colony,
) -> list[int]:
    tour: Integers = kernel.search(*instance[:2], ants, iterations, decay, seed)
    return [int(node) for node in tour]


def cvrp(
    instance: Instance,
    ants: int = 4,
    iterations: int = 5,
    decay: float = 0.9,
    seed: int = 0,
    kernel: ModuleType = cvrp_colony,
    padding: float = 0.0,
) -> tuple[list[int], float]:
    walk, charge = kernel.search(*instance, CAPACITY, ants, iterations, decay, padding, seed)
    return walk.tolist(), charge


def euclidean(n: int) -> Instance:
    generator = np.random.default_rng(n)
    points = generator.random((n, 2))
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(n)
    return distances, 1 / distances, np.append(0.0, generator.integers(1, 6, n - 1))


def length(distances: Floats, walk: list[int]) -> float:
    return float(distances[walk[:-1], walk[1:]].sum())


@st.composite
def nasty_instances(draw: st.DrawFn) -> Instance:
    n = draw(st.integers(2, 14))
    distance = st.sampled_from([0.0, 1e-300, 1e300]) | st.floats(0, 10)
    desire = st.sampled_from([1e-9, 1.0, 1e40, 1e300, LARGEST]) | st.floats(1e-9, 1e300)
    demand = st.sampled_from([0.0, CAPACITY]) | st.floats(0, CAPACITY)
    return (
        draw(arrays(np.float64, (n, n), elements=distance)),
        draw(arrays(np.float64, (n, n), elements=desire)),
        np.append(0.0, draw(arrays(np.float64, n - 1, elements=demand))),
    )


decays = st.sampled_from([0.0, 0.01, 0.9, 1.0])
seeds = st.integers(0, 2**31 - 1)
both = pytest.mark.parametrize("solve", [tsp, cvrp])


@repeatable
@given(nasty_instances(), st.sampled_from([1, 600]), decays, seeds)
def test_a_tour_visits_every_node_once(
    instance: Instance, iterations: int, decay: float, seed: int
) -> None:
    assert sorted(tsp(instance, 3, iterations, decay, seed)) == list(range(len(instance[0])))


@repeatable
@given(nasty_instances(), st.sampled_from([1, 600]), decays, seeds, st.sampled_from([0.0, 1.0]))
def test_a_walk_serves_everyone_once_within_capacity(
    instance: Instance, iterations: int, decay: float, seed: int, padding: float
) -> None:
    demands = instance[2]
    walk, _ = cvrp(instance, 3, iterations, decay, seed, padding=padding)
    assert walk[0] == walk[-1] == 0
    assert sorted(node for node in walk if node) == list(range(1, len(demands)))
    load = 0.0
    for origin, node in pairwise(walk):
        load = load + demands[node] if node else 0.0
        assert origin != node
        assert load <= CAPACITY


@settings(repeatable, max_examples=25)
@given(nasty_instances() | st.integers(2, 24).map(euclidean), decays, seeds)
@pytest.mark.compiled
def test_compiled_kernels_agree_with_their_sources(
    instance: Instance, decay: float, seed: int
) -> None:
    """No weight overflows or underflows on the way, which only the source can report."""
    run = instance, 3, 4, decay, seed
    with np.errstate(all="raise"):
        assert tsp(*run) == tsp(*run, interpreted(tsp_colony))
        assert cvrp(*run, padding=1.0) == cvrp(*run, interpreted(cvrp_colony), padding=1.0)


@both
def test_the_seed_decides_the_answer(solve: Callable[..., Any]) -> None:
    instance = euclidean(30)
    assert solve(instance, seed=1) == solve(instance, seed=1) != solve(instance, seed=2)


@both
def test_diagonals_do_not_matter(solve: Callable[..., Any]) -> None:
    distances, desirability, demands = euclidean(20)
    diagonal = 1e300 * np.eye(20)
    expected = solve((distances, desirability, demands))
    assert solve((distances + diagonal, desirability + diagonal, demands)) == expected


@both
@pytest.mark.parametrize("exponent", [-28, 990])
def test_the_scale_of_desirability_does_not_matter(
    solve: Callable[..., Any], exponent: int
) -> None:
    distances, desirability, demands = euclidean(20)
    expected = solve((distances, desirability, demands), iterations=600)
    assert solve((distances, desirability * 2.0**exponent, demands), iterations=600) == expected


def test_a_tsp_ant_chooses_in_proportion_to_desirability() -> None:
    distances, _, demands = euclidean(6)
    desirability = np.random.default_rng(0).uniform(1, 4, (6, 6))
    chances = {}
    for tour in permutations(range(6)):
        rows = [desirability[tour[k], list(tour[k + 1 :])] for k in range(5)]
        chances[tour] = float(np.prod([row[0] / row.sum() for row in rows])) / 6
    instance = distances, desirability, demands
    assert_drawn_from([tuple(tsp(instance, 1, 1, seed=seed)) for seed in range(30_000)], chances)


def test_a_cvrp_ant_chooses_in_proportion_among_the_options_that_fit() -> None:
    desirability = np.random.default_rng(0).uniform(1, 4, (5, 5))
    demands = np.array([0.0, 2.0, 3.0, 5.0, 7.0])
    chances = {}

    def extend(walk: tuple[int, ...], load: float, chance: float) -> None:
        options = [j for j in range(1, 5) if j not in walk and load + demands[j] <= CAPACITY]
        options += [0] if walk[-1] else []
        if not options:
            chances[walk] = chance
        for j in options:
            share = desirability[walk[-1], j] / desirability[walk[-1], options].sum()
            extend((*walk, j), load + demands[j] if j else 0.0, chance * share)

    extend((0,), 0.0, 1.0)
    instance = np.ones((5, 5)), desirability, demands
    draws = [tuple(cvrp(instance, 1, 1, seed=seed)[0]) for seed in range(30_000)]
    assert_drawn_from(draws, chances)


def test_pheromone_teaches_the_colony() -> None:
    """A hundred iterations beat as many ants released at once."""
    instance = euclidean(50)
    distances = instance[0]
    taught, untaught = tsp(instance, 30, 100), tsp(instance, 3000, 1)
    assert length(distances, taught + taught[:1]) < length(distances, untaught + untaught[:1])
    taught, untaught = cvrp(instance, 30, 100)[0], cvrp(instance, 3000, 1)[0]
    assert length(distances, taught) < length(distances, untaught)


def test_padding_charges_for_each_route_fewer_than_the_most() -> None:
    """Among many ants, one serves three customers in one route and another takes three."""
    instance = np.ones((4, 4)), np.ones((4, 4)), np.zeros(4)
    for padding, routes, charge in [(0.0, 1, 0.0), (0.25, 1, 0.5), (2.0, 3, 0.0)]:
        walk, charged = cvrp(instance, 100, 1, padding=padding)
        assert (walk.count(0) - 1, charged) == (routes, charge)


@both
def test_arguments_are_left_alone(solve: Callable[..., Any]) -> None:
    instance = euclidean(10)
    solve(instance)
    assert all(map(np.array_equal, instance, euclidean(10)))


@both
@pytest.mark.parametrize(
    ("distances", "desirability", "options", "message"),
    [
        (np.ones((1, 1)), np.ones((1, 1)), {}, "two nodes"),
        (np.ones((3, 2)), np.ones((3, 2)), {}, "square"),
        (np.ones((3, 3)), np.ones((3, 2)), {}, "shape"),
        (np.ones((3, 3)), np.zeros((3, 3)), {}, "positive"),
        (np.ones((3, 3)), np.full((3, 3), np.nan), {}, "finite"),
        (np.ones((3, 3)), np.full((3, 3), np.inf), {}, "finite"),
        (np.ones((3, 3)), np.ones((3, 3)), {"ants": 0}, "one ant"),
        (np.ones((3, 3)), np.ones((3, 3)), {"iterations": 0}, "one iteration"),
        (np.ones((3, 3)), np.ones((3, 3)), {"decay": 1.5}, "decay"),
    ],
)
def test_unusable_arguments_are_refused(
    solve: Callable[..., Any],
    distances: Floats,
    desirability: Floats,
    options: dict[str, float],
    message: str,
) -> None:
    with pytest.raises(ValueError, match=message):
        solve((distances, desirability, np.zeros(3)), **options)


@pytest.mark.parametrize("demands", [[0, 1], [0, 1, 11], [0, 1, -1], [0, 1, np.nan]])
def test_demands_that_no_walk_can_serve_are_refused(demands: list[float]) -> None:
    with pytest.raises(ValueError, match="demand"):
        cvrp((np.ones((3, 3)), np.ones((3, 3)), np.array(demands, np.float64)))
