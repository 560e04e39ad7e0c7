"""The knapsack, orienteering and bin packing colonies, through their compiled entry points."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from types import ModuleType
from typing import Any

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from kernels.checks import assert_drawn_from, interpreted, repeatable

from heuristry.kernels import bpp_colony, mkp_colony, op_colony

# A kernel and its arguments, up to the colony's settings.
Case = tuple[ModuleType, tuple[Any, ...]]
Chances = dict[tuple[int, ...], float]

LARGEST = float(np.finfo(np.float64).max)
# Small whole numbers make exact fits common.
amounts = st.integers(0, 6).map(float) | st.floats(0, 6, allow_subnormal=False)
prizes = st.sampled_from([0.0, 1.0, 1e300]) | st.floats(0, 10)
desires = st.sampled_from([1e-9, 1.0, 1e300, LARGEST]) | st.floats(1e-9, 1e300)
colonies = st.tuples(
    st.integers(1, 4),
    st.sampled_from([1, 600]),
    st.sampled_from([0.0, 0.01, 0.9, 1.0]),
    st.integers(0, 2**31 - 1),
)


@st.composite
def knapsacks(draw: st.DrawFn) -> Case:
    n, m = draw(st.integers(1, 14)), draw(st.integers(1, 4))
    return mkp_colony, (
        draw(arrays(np.float64, n, elements=prizes)),
        draw(arrays(np.float64, (n, m), elements=amounts | st.just(1e300))),
        3 * draw(arrays(np.float64, m, elements=amounts)),
        draw(arrays(np.float64, n, elements=desires)),
    )


@st.composite
def courses(draw: st.DrawFn) -> Case:
    n = draw(st.integers(2, 14))
    return op_colony, (
        draw(arrays(np.float64, (n, n), elements=amounts | st.just(1e300))),
        draw(arrays(np.float64, n, elements=prizes)),
        4 * draw(amounts),
        draw(arrays(np.float64, (n, n), elements=desires)),
    )


@st.composite
def packings(draw: st.DrawFn) -> Case:
    n = draw(st.integers(1, 14))
    return bpp_colony, (
        draw(arrays(np.float64, n, elements=amounts)),
        draw(st.sampled_from([6.0, 10.0, 100.0])),
        draw(arrays(np.float64, (n, n), elements=st.floats(1e-6, 1))),
    )


def mkp(n: int) -> Case:
    generator = np.random.default_rng(n)
    values, weights = generator.random(n), generator.random((n, 3))
    return mkp_colony, (values, weights, weights.sum(axis=0) / 3, values / weights.sum(axis=1))


def op(n: int) -> Case:
    generator = np.random.default_rng(n)
    points, values = generator.random((n, 2)), generator.uniform(0.1, 1, n)
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(n)
    return op_colony, (distances, values, 3.0, values / distances)


def bpp(n: int) -> Case:
    generator = np.random.default_rng(n)
    sizes = generator.integers(20, 101, n).astype(np.float64)
    return bpp_colony, (sizes, 150.0, generator.uniform(0.1, 1, (n, n)))


def solve(
    case: Case, ants: int = 4, iterations: int = 5, decay: float = 0.9, seed: int = 0
) -> list[int]:
    kernel, arguments = case
    return [int(entry) for entry in kernel.search(*arguments, ants, iterations, decay, seed)]


each = pytest.mark.parametrize("make", [mkp, op, bpp])


@repeatable
@given(knapsacks(), colonies)
def test_a_load_fits_and_leaves_room_for_nothing(case: Case, colony: Any) -> None:
    _, weights, capacities, _ = case[1]
    items = solve(case, *colony)
    load = sum(weights[items], np.zeros_like(capacities))
    assert len(set(items)) == len(items)
    assert np.all(load <= capacities)
    assert np.all((load + np.delete(weights, items, axis=0) > capacities).any(axis=1))


@repeatable
@given(courses(), colonies)
def test_a_walk_gets_home_in_time_and_leaves_nothing_in_reach(case: Case, colony: Any) -> None:
    distances, _, limit, _ = case[1]
    walk = solve(case, *colony)
    travelled = 0.0
    for arc in pairwise(walk):
        travelled += distances[arc]
    round_trips = travelled + distances[walk[-1]] + distances[:, 0]
    assert walk[0] == 0
    assert len(set(walk)) == len(walk)
    assert walk == [0] or travelled + distances[walk[-1], 0] <= limit
    assert np.all(np.delete(round_trips, walk) > limit)


@repeatable
@given(packings(), colonies)
def test_a_bin_closes_within_capacity_and_when_nothing_fits(case: Case, colony: Any) -> None:
    sizes, capacity, _ = case[1]
    bins = np.array(solve(case, *colony))
    loads = np.bincount(bins, sizes)
    # Fractions are summed here in another order than the ant's.
    rounding = 1e-12 if np.any(sizes % 1) else 0.0
    assert np.bincount(bins).all()
    assert loads.max() <= capacity + rounding
    for number, load in enumerate(loads):
        assert np.all(load + sizes[bins > number] > capacity - rounding)


@repeatable
@given(
    st.one_of(
        knapsacks(), courses(), packings(), *(st.integers(2, 30).map(f) for f in (mkp, op, bpp))
    ),
    colonies,
)
@pytest.mark.compiled
def test_compiled_kernels_agree_with_their_sources(case: Case, colony: Any) -> None:
    ants, _, decay, seed = colony
    source = interpreted(case[0]), case[1]
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        assert solve(case, ants, 4, decay, seed) == solve(source, ants, 4, decay, seed)


def assert_one_ant_follows(case: Case, chances: Chances) -> None:
    assert_drawn_from([tuple(solve(case, 1, 1, seed=seed)) for seed in range(20_000)], chances)


def test_a_knapsack_ant_chooses_in_proportion_among_the_items_that_fit() -> None:
    weights = np.array([[1.0, 4.0], [2.0, 1.0], [3.0, 2.0], [4.0, 1.0], [1.0, 1.0]])
    desirability = np.arange(2.0, 7.0)
    chances = {}

    def extend(items: list[int], chance: float) -> None:
        options = [j for j in range(5) if j not in items and weights[[*items, j]].sum(0).max() <= 6]
        if not options:
            chances[tuple(items)] = chance
        for j in options:
            extend([*items, j], chance * desirability[j] / desirability[options].sum())

    extend([], 1.0)
    assert_one_ant_follows(
        (mkp_colony, (np.ones(5), weights, np.full(2, 6.0), desirability)), chances
    )


def test_an_orienteering_ant_chooses_in_proportion_among_the_nodes_in_reach() -> None:
    """The distances break the triangle inequality, so a node can come back within reach."""
    generator = np.random.default_rng(0)
    distances, desirability = generator.uniform(0, 5, (6, 6)), generator.uniform(1, 3, (6, 6))
    chances = {}

    def extend(walk: tuple[int, ...], travelled: float, chance: float) -> None:
        arrivals, odds = travelled + distances[walk[-1]], desirability[walk[-1]]
        options = [j for j in range(6) if j not in walk and arrivals[j] + distances[j, 0] <= 9]
        if not options:
            chances[walk] = chance
        for j in options:
            extend((*walk, j), arrivals[j], chance * odds[j] / odds[options].sum())

    extend((0,), 0.0, 1.0)
    assert_one_ant_follows((op_colony, (distances, np.ones(6), 9.0, desirability)), chances)


def test_a_packing_ant_chooses_by_mean_affinity_with_the_bin() -> None:
    sizes = np.array([3.0, 1.0, 5.0, 2.0, 2.0, 3.0, 1.0])
    # Small enough for the weight that every item has to count.
    desirability = 10 ** np.random.default_rng(0).uniform(-6, -4, (7, 7))
    chances: Chances = defaultdict(float)

    def extend(bins: tuple[int, ...], members: list[int], chance: float) -> None:
        waiting = [j for j in range(7) if bins[j] < 0]
        options = [j for j in waiting if sizes[members].sum() + sizes[j] <= 8]
        if not waiting:
            chances[bins] += chance
        elif members and options:
            odds = 1e-5 + desirability[members][:, options].mean(axis=0)
            for j, share in zip(options, odds / odds.sum(), strict=True):
                extend((*bins[:j], max(bins), *bins[j + 1 :]), [*members, j], chance * share)
        else:
            for j in waiting:
                extend((*bins[:j], max(bins) + 1, *bins[j + 1 :]), [j], chance / len(waiting))

    extend((-1,) * 7, [], 1.0)
    assert_one_ant_follows((bpp_colony, (sizes, 8.0, desirability)), chances)


@pytest.mark.parametrize(("case", "column"), [(mkp(100), 0), (op(50), 1)])
def test_pheromone_teaches_the_colony(case: Case, column: int) -> None:
    """A hundred iterations beat as many ants released at once."""
    values = case[1][column]
    assert values[solve(case, 20, 100)].sum() > values[solve(case, 2000, 1)].sum()


@each
def test_the_seed_decides_the_answer(make: Callable[[int], Case]) -> None:
    assert solve(make(30), seed=1) == solve(make(30), seed=1) != solve(make(30), seed=2)


def test_the_diagonals_of_an_orienteering_course_do_not_matter() -> None:
    distances, values, limit, desirability = op(20)[1]
    diagonal = 1e300 * np.eye(20)
    changed = distances + diagonal, values, limit, desirability + diagonal
    assert solve((op_colony, changed)) == solve(op(20))


@each
def test_arguments_are_left_alone(make: Callable[[int], Case]) -> None:
    solve(case := make(10))
    assert all(map(np.array_equal, case[1], make(10)[1]))


@each
def test_unusable_settings_are_refused(make: Callable[[int], Case]) -> None:
    with pytest.raises(ValueError, match="one ant"):
        solve(make(3), ants=0)


@pytest.mark.parametrize(
    ("make", "place", "argument", "message"),
    [
        (mkp, 0, np.ones(2), "entry for each"),
        (mkp, 0, np.full(3, np.nan), "prizes"),
        (mkp, 0, np.full(3, LARGEST), "finite"),
        (mkp, 1, np.full((3, 3), np.nan), "weights"),
        (mkp, 2, np.ones(2), "each capacity"),
        (mkp, 2, -np.ones(3), "negative"),
        (mkp, 3, np.ones(4), "shape"),
        (mkp, 3, np.zeros(3), "positive"),
        (op, 0, np.ones((3, 2)), "square"),
        (op, 1, np.ones(2), "entry for each"),
        (op, 1, -np.ones(3), "negative"),
        (op, 2, np.nan, "limit"),
        (op, 3, np.full((3, 3), np.inf), "finite"),
        (bpp, 0, np.ones(0), "one item"),
        (bpp, 0, np.full(3, 151.0), "size"),
        (bpp, 0, np.full(3, np.nan), "size"),
        (bpp, 1, 0.0, "positive"),
        (bpp, 2, np.ones((3, 2)), "shape"),
        (bpp, 2, np.full((3, 3), 2.0), "at most 1"),
    ],
)
def test_unusable_arguments_are_refused(
    make: Callable[[int], Case], place: int, argument: Any, message: str
) -> None:
    kernel, arguments = make(3)
    with pytest.raises(ValueError, match=message):
        solve((kernel, (*arguments[:place], argument, *arguments[place + 1 :])))
