"""95% confidence intervals, from Student's t."""

import math
import statistics
from collections.abc import Sequence
from typing import TypedDict


class Interval(TypedDict):
    """The bounds are None when there is too little to estimate them from."""

    mean: float
    low: float | None
    high: float | None


def of_mean(values: Sequence[float]) -> Interval:
    count, mean = len(values), statistics.mean(values)
    if count < 2:
        return Interval(mean=mean, low=None, high=None)
    return _around(mean, statistics.variance(values) / count, count - 1)


def of_difference(ours: Sequence[float], theirs: Sequence[float]) -> Interval:
    """Welch's, for the difference between the means of two independent samples."""
    difference = statistics.mean(ours) - statistics.mean(theirs)
    if min(len(ours), len(theirs)) < 2:
        return Interval(mean=difference, low=None, high=None)
    parts = [(statistics.variance(each) / len(each), len(each) - 1) for each in (ours, theirs)]
    variance = sum(part for part, _ in parts)
    freedom = 1 / sum((part / variance) ** 2 / count for part, count in parts) if variance else 1
    return _around(difference, variance, freedom)


def gains(ours: Sequence[float], theirs: Sequence[float], maximise: bool) -> list[float]:
    """Each paired gain, in percent of their mean. There are none if that is zero."""
    scale = abs(statistics.mean(theirs)) / (100 if maximise else -100) if ours and theirs else 0
    return [(a - b) / scale + 0.0 for a, b in zip(ours, theirs, strict=True)] if scale else []


def _around(mean: float, variance: float, freedom: float) -> Interval:
    from scipy.special import stdtrit  # It is slow to import, and most commands never need it.

    half = float(stdtrit(freedom, 0.975)) * math.sqrt(variance)
    return Interval(mean=mean, low=mean - half, high=mean + half)
