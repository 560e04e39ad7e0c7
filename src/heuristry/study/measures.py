"""The measures by which SimpleEvol and PathWise compare methods and models."""

import math
import statistics
from collections.abc import Mapping, Sequence

import numpy as np

from heuristry.methods.engine.method import ModelStructure

Series = Sequence[float]
DRAWS = 10_000
_EPSILON = 1e-3


def ahi(structure: ModelStructure, calls: float) -> float:
    """How elaborate a method is, given its mean model calls a run."""
    return structure.components + structure.call_kinds + math.log10(1 + calls)


def capability(scores: Mapping[str, float], base: Mapping[str, float]) -> float:
    return statistics.geometric_mean(scores[benchmark] / base[benchmark] for benchmark in base)


def ice(capabilities: Series, gaps_percent: Series) -> float:
    """How fast a method's quality rises with its model's capability."""
    return float(_slopes(capabilities, gaps_percent, np.ones((1, len(capabilities))))[0])


def ice_draws(capabilities: Series, gaps_percent: Series) -> np.ndarray:
    """A Bayesian bootstrap over models. Its weights are always the same, so draws pair up."""
    weights = np.random.default_rng(0).dirichlet(np.ones(len(capabilities)), DRAWS)
    return _slopes(capabilities, gaps_percent, weights)


def chance(ours: np.ndarray, theirs: np.ndarray) -> float:
    """The chance that our slope is the steeper. A tie counts half."""
    return float(np.where(np.isclose(ours, theirs), 0.5, ours > theirs).mean())


def mrgi(gap: float, baselines: Series) -> float | None:
    """The mean relative reduction in gap, in percent. A baseline with no gap has none to reduce."""
    reductions = [100 * (theirs - gap) / theirs for theirs in baselines if theirs > 0]
    return statistics.mean(reductions) if reductions else None


def _slopes(capabilities: Series, gaps_percent: Series, weights: np.ndarray) -> np.ndarray:
    x, y = np.array(capabilities), 1 / (np.maximum(gaps_percent, 0) / 100 + _EPSILON)
    centred = x - (weights @ x / weights.sum(axis=1))[:, None]
    slopes: np.ndarray = (weights * centred) @ (y - y[0]) / (weights * centred**2).sum(axis=1)
    return slopes
