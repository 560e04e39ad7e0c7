"""A stable sort, so that ties fall the same way compiled and interpreted."""

import numpy as np

from .arrays import Floats, Indices


def ascending(keys: Floats) -> Indices:
    """The indices of the keys from least to greatest, the lower index first on ties."""
    n = len(keys)
    order, merged = np.empty(n, np.uint32), np.empty(n, np.uint32)
    for k in range(n):
        order[k] = k
    width = 1
    while width < n:
        for start in range(0, n, 2 * width):
            merge(merged, order, keys, start, min(start + width, n), min(start + 2 * width, n))
        for k in range(n):
            order[k] = merged[k]
        width *= 2
    return order


def merge(merged: Indices, order: Indices, keys: Floats, start: int, middle: int, end: int) -> None:
    left, right = start, middle
    for k in range(start, end):
        if left < middle and right < end:
            second = int(keys[order[right]] < keys[order[left]])
        else:
            second = int(left == middle)
        merged[k] = order[left + second * (right - left)]
        left += 1 - second
        right += second
