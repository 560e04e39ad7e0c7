"""What the kernels' tests share."""

import importlib.util
from collections import Counter
from functools import cache
from pathlib import Path
from types import ModuleType

import numpy as np
from hypothesis import settings

from heuristry import kernels

repeatable = settings(derandomize=True, deadline=None, database=None, max_examples=60)


@cache
def interpreted(kernel: ModuleType) -> ModuleType:
    source = Path(kernels.__file__).with_stem(kernel.__name__.rpartition(".")[2])
    spec = importlib.util.spec_from_file_location(f"heuristry.kernels.plain_{source.stem}", source)
    assert spec is not None
    assert spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def assert_drawn_from(draws: list[tuple[int, ...]], chances: dict[tuple[int, ...], float]) -> None:
    """Pearson's statistic lies within four standard deviations of its mean."""
    seen = Counter(draws)
    assert seen.keys() <= chances.keys()
    expected = len(draws) * np.array(list(chances.values()))
    statistic = (
        (np.array([seen[outcome] for outcome in chances]) - expected) ** 2 / expected
    ).sum()
    freedom = len(chances) - 1
    assert statistic < freedom + 4 * np.sqrt(2 * freedom)
