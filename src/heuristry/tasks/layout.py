"""An instance as plain tokens for a compiled solver, and that layout in words.

A packaged solver takes this file along, so it imports nothing of Heuristry.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

_WHOLE, _REAL, _TEXT = "whole number", "real number", "text"


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def visible(instance: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in instance.items() if not str(key).startswith("_")}


def as_data(instance: Mapping[str, Any]) -> Any:
    """With lists for arrays. Raises TypeError for a value that is no plain data."""

    def listed(value: Any) -> Any:
        if hasattr(value, "tolist"):
            return value.tolist()
        raise TypeError(f"an instance holds a {type(value).__name__}")

    return json.loads(json.dumps(visible(instance), default=listed))


def form(value: Any) -> Any:
    """What JSON loses of an instance: the order of its keys, and which values are arrays."""
    if isinstance(value, Mapping):
        return {str(key): form(item) for key, item in visible(value).items()}
    if isinstance(value, list | tuple):
        return [
            form(item) for item in value[:1] if isinstance(item, Mapping) or hasattr(item, "shape")
        ]
    return value.dtype.kind if getattr(value, "ndim", 0) else None


def fitted(value: Any, wanted: Any) -> Any:
    """A loaded instance in the `form` that its solver knows. Raises ValueError for another."""
    if isinstance(wanted, dict):
        keys = {str(key): key for key in visible(value)} if isinstance(value, Mapping) else {}
        if odd := sorted(keys.keys() ^ wanted.keys()):
            raise ValueError(
                f"it {'lacks' if odd[0] in wanted else 'has the unknown'} key `{odd[0]}`"
            )
        known = {keys[name]: fitted(value[keys[name]], each) for name, each in wanted.items()}
        return known | {key: item for key, item in value.items() if key not in known}
    if isinstance(wanted, str):
        import numpy as np

        return np.asarray(value, float if wanted == "f" else None)
    return [fitted(item, wanted[0]) for item in value] if wanted else value


def tokens(instance: Mapping[str, Any]) -> str:
    return "".join(f"{' '.join(_tokens(value))}\n" for value in as_data(instance).values())


def _tokens(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        if isinstance(value, list):
            yield str(len(value))
        for item in value.values() if isinstance(value, dict) else value:
            yield from _tokens(item)
    elif isinstance(value, str):
        yield "_".join(value.split()) or "_"
    else:
        is_whole = isinstance(value, int) or float(value).is_integer()
        yield str(int(value) if is_whole else value)


def kinds(instances: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """What each key holds in all these instances. Raises TypeError if they differ too much."""
    found = [as_data(instance) for instance in instances]
    if len({tuple(each) for each in found}) > 1:
        raise TypeError("the instances do not all have the same keys, in the same order")
    return {key: _kind([each[key] for each in found], key) for key in found[0]}


def _kind(values: list[Any], key: str) -> Any:
    """Words, a dict for a record, or a list with the kind of all items or of each in turn."""
    types = {int if type(value) is bool else type(value) for value in values}
    if types <= {int, float}:
        return _WHOLE if types == {int} else _REAL
    if types == {str}:
        return _TEXT
    if types == {list}:
        items = [item for value in values for item in value]
        is_mixed = len({isinstance(item, int | float) or type(item) for item in items}) > 1
        if is_mixed and len(set(map(len, values))) == 1:
            return [_kind([*column], key) for column in zip(*values, strict=True)]
        return [_kind(items, key)]
    if types == {dict} and len({tuple(value) for value in values}) == 1:
        return {name: _kind([value[name] for value in values], key) for name in values[0]}
    raise TypeError(f"`{key}` holds None, or values of different kinds")


def in_words(kind: Any) -> str:
    if isinstance(kind, dict):
        return f"record of ({', '.join(f'{name}: {in_words(it)}' for name, it in kind.items())})"
    if isinstance(kind, list):
        items = ", ".join(map(in_words, kind))
        return f"list of ({items})" if kind[1:] else f"list of {items}"
    return str(kind)


def require_kinds(instance: Any, wanted: Mapping[str, Any] | None) -> None:
    """Raises ValueError for a value that a solver written for these `kinds` would misread."""
    data = as_data(instance) if wanted and isinstance(instance, Mapping) else {}
    for key, kind in (wanted or {}).items():
        if key in data:
            _require(data[key], kind, key)


def _require(value: Any, kind: Any, place: str) -> None:
    if isinstance(kind, dict) and isinstance(value, dict) and value.keys() == kind.keys():
        for name, each in kind.items():
            _require(value[name], each, f"{place}[{name!r}]")
    elif isinstance(kind, list) and isinstance(value, list) and len(kind) in (1, len(value)):
        for number, item in enumerate(value):
            _require(item, kind[number % len(kind)], f"{place}[{number}]")
    elif not _is_of(value, kind):
        raise ValueError(
            f"`{place}` is {value!r:.40}, and the solver was written for {in_words(kind)!r} there. "
            "Change the file or `load`, or search again with such values among the instances"
        )


def _is_of(value: Any, kind: Any) -> bool:
    if isinstance(value, int | float):
        return bool(kind == _REAL or (kind == _WHOLE and value % 1 == 0))
    return isinstance(value, str) and bool(kind == _TEXT)
