"""The interface of a task."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

Heuristic = Callable[..., Any]
SPLITS = "train", "val", "test"


class Task(BaseModel, ABC):
    """A problem. Its fields are the `task.*` settings.

    `solve` and `score` run in a trusted process, where `heuristic` is a proxy for the candidate
    in its sandbox. Either raises InvalidAnswerError to reject an answer; any other exception is
    the task's own fault. NumPy's and Python's global generators are seeded for each instance.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: ClassVar[str]
    version: ClassVar[int] = 1  # Raised with any change to a score.
    description: ClassVar[str]
    objective: ClassVar[str]
    maximise: ClassVar[bool] = False
    baseline: ClassVar[str]  # Source. Its first function, less the body, is the signature.
    baseline_name: ClassVar[str] = "the baseline"
    aliases: ClassVar[tuple[str, ...]] = ()  # Other names that the function goes by.
    shard: ClassVar[int] = 1  # Instances that share one sandbox process.

    timeout: float = Field(60, gt=0, le=10**7, description="Seconds for the whole training set.")
    memory: int = Field(4096, ge=512, le=10**7, description="A candidate's memory, in MB.")

    @abstractmethod
    def instances(self, split: str) -> Sequence[Any]: ...

    @abstractmethod
    def solve(self, instance: Any, heuristic: Heuristic) -> Any: ...

    @abstractmethod
    def score(self, instance: Any, solution: Any) -> float:
        """Check the solution, and give its objective."""

    def adapter(self) -> Callable[[Heuristic], Heuristic] | None:
        """Code to wrap the candidate inside its sandbox, where a call costs no round trip.

        It is sent by value, so it may use NumPy but nothing of this package but
        InvalidAnswerError. What it returns is as untrusted as the candidate's own answer.
        """
        return None

    def baseline_source(self) -> str:
        return self.baseline.lstrip("\n")

    def interface(self) -> tuple[str, int, str]:
        """The function's name, its arity, and its source up to the end of its docstring."""
        source = self.baseline_source()
        function = next(n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef))
        first = function.body[0]
        end = first.end_lineno if ast.get_docstring(function) else first.lineno - 1
        signature = "\n".join(source.split("\n")[function.lineno - 1 : end])
        return function.name, len(function.args.args), signature
