"""Plain values that pass between the pure core and the parts that do the work."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from heuristry.core.races import Rival

Status = Literal["ok", "error", "invalid", "timeout"]
Cause = Literal["overflow", "interrupted", "outage", "fatal"]
# When solutions came, and their objectives if known.
Trace = tuple[tuple[float, float | None], ...]
Point = tuple[float, ...]  # A value for each of a program's parameters.
LONGEST_REPLY = 4 << 20  # In bytes, with any thinking.
TOO_LONG = f"The reply was larger than the limit of {LONGEST_REPLY >> 20} MB."
GENERATION = 8  # Tuning trials in one step of the optimiser.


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
class Build:
    """A compiled solver, and the processor that it was built for."""

    processor: str
    binary: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Trial:
    """One request to score a heuristic, on the split's first `count` instances.

    `seconds` replaces the task's time limit. `detailed` asks for a row for each instance.
    A whole solver is dropped early if it clearly loses to its `rival`.
    """

    code: str
    split: str
    seed: int
    count: int | None = None
    seconds: float | None = None
    detailed: bool = False
    rival: Rival | None = None
    build: Build | None = None
    language: str | None = None  # Of a whole solver. By default, its text shows which.


@dataclass(frozen=True, slots=True)
class Batch:
    """One request to score a program on the training set, with its parameters at several points.

    With no `points`, the optimiser chooses `count` of them. It is told the untuned program's loss,
    `start`, and the `history` of points and their losses.
    """

    code: str
    parameters: tuple[Any, ...]
    seeds: tuple[int, ...]
    points: tuple[Point, ...]
    count: int = 0
    start: float = 0.0
    history: tuple[tuple[Point, float], ...] = ()
    seed: int = 0
    rival: Rival | None = None


class Effect(NamedTuple):
    """How much worse a solver is on each instance, in percent, with a constant's `other` value.

    There are no `changes` if it always failed with one of the two.
    """

    name: str
    value: float
    other: float
    changes: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Sweep:
    """A batch's objectives. `cut_short` says that a clock had a part in one of them."""

    points: tuple[Point, ...]
    objectives: tuple[float | None, ...]
    cut_short: bool = False
    seconds: float = 0.0
    deficits: tuple[tuple[float, ...], ...] = ()  # Against the rival, by point and instance.


@dataclass(frozen=True, slots=True)
class Experiment:
    """One request to run a program on a MIP instance. It ends early on reaching `goal`.

    `incumbent`, `carried` and the values of `artifacts` are the digests of blobs. `carried` is
    a solution that a probe found, which is handed in first. A probe leaves no files, and gives
    its best solution in its result.
    """

    code: str
    seed: int
    seconds: float
    goal: float | None
    incumbent: str | None
    artifacts: dict[str, str]
    carried: str | None = None
    is_probe: bool = False
    is_trusted: bool = False  # The program is our own plain solver run.


@dataclass(frozen=True, slots=True)
class Solution:
    """A verified solution of a MIP instance, as the text of a solution file."""

    objective: float
    max_violation: float
    text: str


@dataclass(frozen=True, slots=True)
class EvaluationResult:
    """How a program did. A heuristic has an objective if its status is `ok`, and an experiment if
    any of its solutions passed. A heuristic's `seconds` are CPU time."""

    status: Status
    objective: float | None = None
    per_instance: tuple[float, ...] = ()
    gap_percent: float | None = None
    seconds: float = 0.0
    error: str | None = None
    cut_short: bool = False
    solutions: tuple[Any, ...] = ()  # As `core.solutions` marks them.
    rows: tuple[dict[str, Any], ...] = ()  # Only if asked for.
    feedback: str | None = None
    gaps: tuple[float, ...] = ()  # Of each instance, if all have a reference.
    times: tuple[float, ...] = ()
    references: tuple[tuple[float, str] | None, ...] = ()
    traces: tuple[Trace, ...] = ()
    dropped: bool = False
    measures: dict[str, float] = field(default_factory=dict)  # The scorer's, as means.
    observations: str = ""  # The end of a solver's or an experiment's output.
    # Of an experiment: what it says that it proved, its dual bound, and the files that it left.
    claim: str | None = None
    bound: float | None = None
    artifacts: dict[str, bytes] = field(default_factory=dict)


class CallFailure(Exception):  # noqa: N818
    """A call to a model or to a worker that gave no result.

    `overflow` asks for a shorter prompt, `interrupted` for a few more attempts, `outage` for any
    number, and `fatal` for a person. `billed` says that the provider may charge all the same.
    """

    def __init__(self, cause: Cause, reason: str, billed: bool = False) -> None:
        super().__init__(cause, reason, billed)
        self.cause = cause
        self.reason = reason
        self.billed = billed
