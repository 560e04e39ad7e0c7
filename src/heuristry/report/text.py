"""Words and numbers as they are shown. What a model or a user wrote stays inert."""

from collections.abc import Mapping, Sequence
from typing import Any

from heuristry.core.text import inert as inert


def line(text: str, width: int = 100) -> str:
    text = " ".join(text.split())
    return inert(text if len(text) <= width else text[: width - 3] + "...")


def number(value: float | None) -> str:
    return "-" if value is None else f"{value:.{7 if abs(value) < 1000 else 11}g}"


def percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}%"


def held_out_names(test: Sequence[str]) -> str:
    names = line(", ".join(test), 400)
    return (
        f"Held out: {names}."
        if names
        else "No instance is held out, so no score is on unseen data."
    )


def dollars(usd: float | None) -> str:
    return "cost unknown" if usd is None else f"${usd:.4f}" if 0 < usd < 1 else f"${usd:.2f}"


def method_and_models(status: Mapping[str, Any]) -> str:
    """Who does what, as in "sample on tsp-aco, with local"."""
    models = line(", ".join(status["models"]))
    who = f", with {models}" if models else ". No language model takes part"
    return f"{status['method']} on {status['task']}{who}"


def span(interval: Mapping[str, Any] | None, unit: str = "%") -> str:
    """A mean, and its confidence interval if it has one."""
    if interval is None:
        return "-"
    mean, low, high = (interval[name] for name in ("mean", "low", "high"))
    return f"{mean:.2f}{unit}" + ("" if low is None else f" ({low:.2f} to {high:.2f})")


def against(objective: float, baseline: float, maximise: bool) -> str:
    """How an objective compares, as in "4.1% better than"."""
    if objective == baseline:
        return "the same as"
    word = "better" if (objective > baseline) == maximise else "worse"
    share = f"{100 * abs(objective / baseline - 1):.2f}% " if baseline else ""
    return f"{share}{word} than"
