"""Fingerprints of instances, by which a run notices that its task has changed."""

import dataclasses
import hashlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

_DEEPEST = 8  # Objects may refer to each other in circles.


def digest(instances: object) -> str:
    return hashlib.sha256(b"".join(_pieces(instances))).hexdigest()


def _pieces(value: Any, depth: int = 0) -> Iterator[bytes]:
    """The value's content, in bytes that no version of Python or NumPy would change."""
    if dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    elif hasattr(value, "to_dict") or hasattr(value, "toarray"):  # pandas, and sparse matrices
        value = value.to_dict() if hasattr(value, "to_dict") else value.toarray()
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        yield repr(value.shape).encode() + value.astype("<f8").tobytes()
    elif isinstance(value, set | frozenset):
        yield from sorted(b"".join(_pieces(item, depth)) for item in value)
    elif isinstance(value, Mapping | list | tuple | np.ndarray) and depth < _DEEPEST:
        for item in value.items() if isinstance(value, Mapping) else value:
            yield from _pieces(item, depth + 1)
    elif hasattr(value, "__dict__") and not callable(value) and depth < _DEEPEST:
        yield from _pieces(vars(value), depth + 2)
    else:
        yield re.sub(r" at 0x[0-9a-f]+", "", f"{value};").encode(errors="replace")
