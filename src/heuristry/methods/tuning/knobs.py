"""The numbers of a program that can be turned, and the program with other values for them."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple


class Knob(NamedTuple):
    """The text from `start` to `end` is a literal, or can take a weight or an exponent.

    `bracket` says that it must be put in parentheses to take one. Runs store these fields.
    """

    kind: Literal["literal", "weight", "exponent"]
    start: int
    end: int
    neutral: float = 1.0
    bracket: bool = False


def stored(fields: Sequence[Sequence[Any]]) -> tuple[Knob, ...]:
    return tuple(Knob(*each) for each in fields)


def neutral(knobs: Sequence[Knob]) -> tuple[float, ...]:
    return tuple(knob.neutral for knob in knobs)


def turned(code: str, knobs: Sequence[Knob], values: Sequence[float]) -> str:
    """Only the text at the knobs changes, so comments and layout stay as they were written."""
    # Each edit is (from, its order among those that start there, to, text). Closing marks go
    # inside out, and then opening marks outside in.
    edits: list[tuple[int, tuple[int, int, bool], int, str]] = []
    for knob, value in zip(knobs, values, strict=True):
        if value == knob.neutral:
            continue
        start, end, number = knob.start, knob.end, repr(float(value))
        if knob.kind == "literal":
            edits.append((start, (2, 0, False), end, f"({number})" if value < 0 else number))
            continue
        is_weight = knob.kind == "weight"
        opening = f"{number} * " * is_weight + "(" * knob.bracket
        closing = ")" * knob.bracket + f" ** {number}" * (not is_weight)
        edits.append((start, (1, -end, not is_weight), start, opening))
        edits.append((end, (0, -start, is_weight), end, closing))
    for start, _, end, text in sorted(edits, reverse=True):
        code = code[:start] + text + code[end:]
    return code
