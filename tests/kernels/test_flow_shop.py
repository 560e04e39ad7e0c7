"""The flow shop kernel, against versions that schedule every trial in full."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from kernels.checks import interpreted, repeatable

from heuristry.kernels import flow_shop
from heuristry.kernels.arrays import Floats, Integers

# Times, a sequence and positions.
Shop = tuple[Floats, Integers, Integers]


def plain_makespan(times: Floats, sequence: list[int]) -> float:
    finish = [0.0] * times.shape[1]
    for job in times[sequence].tolist():
        finish[0] += job[0]
        for k in range(1, len(job)):
            finish[k] = max(finish[k], finish[k - 1]) + job[k]
    return max(finish)


def plain_neh(times: Floats) -> list[int]:
    sequence: list[int] = []
    for job in sorted(range(len(times)), key=lambda job: -times[job].sum()):
        trials = [[*sequence[:k], job, *sequence[k:]] for k in range(len(sequence) + 1)]
        sequence = min(trials, key=lambda trial: plain_makespan(times, trial))
    return sequence


def plain_sweep(
    times: Floats, sequence: list[int], threshold: float, positions: list[int]
) -> list[int]:
    n = len(sequence)
    swaps = [(True, i, j) for i in positions for j in range(i + 1, n)]
    insertions = [(False, i, j) for i in positions for j in range(n)]
    for swap, i, j in swaps + insertions:
        trial = sequence.copy()
        if swap:
            trial[i], trial[j] = trial[j], trial[i]
        else:
            trial.insert(j, trial.pop(i))
        if (span := plain_makespan(times, trial)) < threshold:
            sequence, threshold = trial, span
    return sequence


@st.composite
def shops(draw: st.DrawFn, time: st.SearchStrategy[float]) -> Shop:
    n, m = draw(st.integers(1, 10)), draw(st.integers(1, 6))
    some = arrays(np.int64, st.integers(0, 5), elements=st.integers(0, n - 1))
    return (
        draw(arrays(np.float64, (n, m), elements=time, fill=st.nothing())),
        np.array(draw(st.permutations(range(n)))),
        draw(st.just(np.arange(n)) | some),
    )


whole = shops(st.integers(0, 3)) | shops(st.integers(1, 100)) | shops(st.integers(-50, 50))
fractional = shops(st.floats(-100, 100))
# The threshold may come from other times, so it can lie on either side of the makespan.
offsets = st.sampled_from([0.0, 1e-12, -3.0, 20.0, np.inf])


@repeatable
@given(whole, offsets)
def test_whole_times_give_exactly_the_plain_results(shop: Shop, offset: float) -> None:
    times, sequence, positions = shop
    span = plain_makespan(times, sequence.tolist())
    expected = plain_sweep(times, sequence.tolist(), span + offset, positions.tolist())
    assert flow_shop.makespan(times, sequence) == span
    assert flow_shop.neh(times).tolist() == plain_neh(times)
    assert flow_shop.sweep(times, sequence, span + offset, positions).tolist() == expected


@pytest.mark.parametrize("scale", [1.0, 0.1, 1e-200 / 3, 1e200 / 3])
@pytest.mark.parametrize("least", [1, -30])
def test_rounding_decides_no_move(scale: float, least: int) -> None:
    """Scaled times tie where the whole ones do, but for rounding."""
    generator = np.random.default_rng(0)
    for _ in range(3):
        times = generator.integers(least, 40, (20, 6)).astype(np.float64)
        sequence = generator.permutation(20)
        threshold = plain_makespan(times, sequence.tolist())
        expected = plain_sweep(times, sequence.tolist(), threshold, list(range(20)))
        threshold = flow_shop.makespan(scale * times, sequence)
        swept = flow_shop.sweep(scale * times, sequence, threshold, np.arange(20))
        assert swept.tolist() == expected


@repeatable
@given(shops(st.floats(allow_nan=False, allow_infinity=False) | st.just(1e308)), st.floats())
def test_any_finite_times_give_a_permutation(shop: Shop, threshold: float) -> None:
    times, sequence, positions = shop
    assert sorted(flow_shop.neh(times)) == sorted(sequence)
    assert sorted(flow_shop.sweep(times, sequence, threshold, positions)) == sorted(sequence)


@repeatable
@given(whole | fractional, offsets)
@pytest.mark.compiled
def test_the_compiled_kernel_agrees_with_its_source(shop: Shop, offset: float) -> None:
    times, sequence, positions = shop
    source = interpreted(flow_shop)
    span = source.makespan(times, sequence)
    arguments = times, sequence, span + offset, positions
    assert flow_shop.makespan(times, sequence) == span
    assert np.array_equal(flow_shop.neh(times), source.neh(times))
    assert np.array_equal(flow_shop.sweep(*arguments), source.sweep(*arguments))


def test_a_sweep_leaves_its_arguments_alone() -> None:
    """Even when one array is both the sequence and the positions."""
    times, sequence = np.random.default_rng(0).random((8, 4)), np.arange(8)
    assert flow_shop.sweep(times, sequence, np.inf, sequence).tolist() != list(range(8))
    assert sequence.tolist() == list(range(8))


@pytest.mark.parametrize("times", [np.ones((0, 2)), np.ones((2, 0)), np.full((2, 2), np.nan)])
def test_unusable_times_are_refused(times: Floats) -> None:
    jobs = np.arange(len(times))
    with pytest.raises(ValueError, match="times"):
        flow_shop.neh(times)
    with pytest.raises(ValueError, match="times"):
        flow_shop.makespan(times, jobs)
    with pytest.raises(ValueError, match="times"):
        flow_shop.sweep(times, jobs, 0.0, jobs)


@pytest.mark.parametrize("sequence", [[0, 1], [0, 1, 1], [0, 1, 3], [0, 1, -1]])
def test_a_sequence_must_be_a_permutation(sequence: list[int]) -> None:
    with pytest.raises(ValueError, match="every job once"):
        flow_shop.makespan(np.ones((3, 2)), np.array(sequence))
    with pytest.raises(ValueError, match="every job once"):
        flow_shop.sweep(np.ones((3, 2)), np.array(sequence), 0.0, np.arange(3))


@pytest.mark.parametrize("position", [-1, 3])
def test_a_position_outside_the_sequence_is_refused(position: int) -> None:
    with pytest.raises(ValueError, match="position"):
        flow_shop.sweep(np.ones((3, 2)), np.arange(3), 0.0, np.array([position]))
