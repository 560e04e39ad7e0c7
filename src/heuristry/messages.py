"""Plain values that pass between the pure core and the parts that do the work."""

from dataclasses import dataclass
from typing import Any, Literal

Status = Literal["ok", "error", "invalid", "timeout"]
Cause = Literal["overflow", "interrupted", "fatal"]


@dataclass(frozen=True, slots=True)
class Prompt:
    """One request to a model."""

    text: str
    seed: int
    max_tokens: int
    schema: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    """What a model answered. Token counts are None when the server gave none."""

    text: str
    cut_off: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class Trial:
    """One request to score a program."""

    code: str
    split: str
    seed: int


@dataclass(frozen=True, slots=True)
class Verdict:
    """How a program did. Only an `ok` verdict has an objective."""

    status: Status
    objective: float | None = None
    per_instance: tuple[float, ...] = ()
    gap_percent: float | None = None
    seconds: float = 0.0
    error: str | None = None


class Setback(Exception):  # noqa: N818
    """An attempt that gave no result.

    `overflow` asks for a shorter prompt, `interrupted` for another attempt, and `fatal` for a
    person. `billed` says that the provider may charge for it all the same.
    """

    def __init__(self, cause: Cause, reason: str, billed: bool = False) -> None:
        super().__init__(cause, reason, billed)
        self.cause = cause
        self.reason = reason
        self.billed = billed


Result = Reply | Verdict | Setback
