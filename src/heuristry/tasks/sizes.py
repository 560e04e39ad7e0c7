"""How large a task's instances are, in words for a prompt."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Sized
from typing import Any

from heuristry.tasks import instance_types

_MOST_PARTS = 8


def sizes(instances: Sequence[Any]) -> str:
    """As in "50 jobs, 2 to 20 machines". It is empty if the instances have no size to speak of."""
    found = defaultdict(list)
    for instance in instances:
        for unit, count in _measures(instance).items():
            found[unit].append(count)
    spans = {unit: sorted({min(counts), max(counts)}) for unit, counts in found.items()}
    words = [f"{' to '.join(map(str, span))} {unit}" for unit, span in spans.items()]
    return ", ".join(words[:_MOST_PARTS])


def _measures(instance: Any) -> dict[str, int]:
    match instance:
        case instance_types.Cities():
            return {"cities": len(instance)}
        case instance_types.Deliveries():
            return {"customers": len(instance.cities) - 1}
        case instance_types.Prizes():
            return {"places": len(instance.cities)}
        case instance_types.Knapsack():
            return dict(zip(("items", "dimension(s)"), instance.weights.shape, strict=True))
        case instance_types.Packing():
            return {"items": len(instance.sizes)}
        case instance_types.FlowShop():
            return dict(zip(("jobs", "machines"), instance.times.shape, strict=True))
    parts = _parts(instance)
    if not parts or len(parts) > _MOST_PARTS:
        return _extent(instance)
    return {
        f"{unit} in {name}": count
        for name, part in parts.items()
        for unit, count in _extent(part).items()
    }


def _parts(instance: Any) -> Mapping[str, Any]:
    if isinstance(instance, tuple):
        return {f"part {number}": part for number, part in enumerate(instance, 1)}
    if hasattr(instance, "shape"):
        return {}
    members = instance if isinstance(instance, Mapping) else getattr(instance, "__dict__", {})
    return {f"`{str(name)[:40]}`": part for name, part in members.items() if str(name)[:1] != "_"}


def _extent(value: Any) -> dict[str, int]:
    if isinstance(shape := getattr(value, "shape", None), tuple):
        units = ("rows", "columns", "layers") if len(shape) > 1 else ("entries",)
        return dict(zip(units, shape, strict=False))
    is_sized = isinstance(value, Sized) and not isinstance(value, str | bytes)
    return {"entries": len(value)} if is_sized else {}
