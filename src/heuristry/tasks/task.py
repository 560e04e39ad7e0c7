"""The interface of a task."""

import ast
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from heuristry.tasks.definition import Definition, baselines
from heuristry.tasks.resources import Noisy

Heuristic = Any  # A function, or its proxy.


class Task(Definition):
    """A solver with one function left open. Its annotated fields are the `task.*` settings.

    The baseline, up to its docstring, is that function's signature. With a list of baselines,
    several functions are designed together, and `heuristic` has each by its name.

    `solve` and `score` run in a
    trusted process, where `heuristic` is a proxy for the candidate in its sandbox. Either raises
    InvalidAnswerError to reject an answer. NumPy's and Python's global generators are seeded for
    each split and for each instance.
    """

    solve_inside: ClassVar[bool] = False  # Run `solve` in the sandbox, where calls are cheap.
    aliases: ClassVar[tuple[str, ...]] = ()  # Other names that the function goes by.
    shard: ClassVar[int] = 1  # Instances that share one sandbox process.
    # If so, `timeout` is for each instance, and `solve` stops when `heuristic.is_out_of_time()`.
    anytime: ClassVar[bool] = False
    pooled_gap: ClassVar[bool] = False  # The gap of the means, not the mean of the gaps.

    noisy: Noisy = False

    @abstractmethod
    def solve(self, instance: Any, heuristic: Heuristic) -> Any:
        """Build a solution with the function that is being designed."""

    def present(self, instance: Any, solution: Any) -> Any:
        """A solution as the user gets it."""
        return solution

    def adapter(self) -> Callable[[Heuristic], Heuristic] | None:
        """Code to wrap the candidate inside its sandbox, where a call costs no round trip.

        It is sent by value, so it may use NumPy but nothing of this package but
        InvalidAnswerError. What it returns is as untrusted as the candidate's own answer.
        """
        return None


class Interface(NamedTuple):
    """An open function. Its `signature` is its source up to the end of its docstring."""

    name: str
    arity: int
    signature: str


def interfaces(task: Task) -> list[Interface]:
    found = []
    for source in baselines(task):
        function = [n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef)][-1]
        start, first = function.lineno, function.body[0]
        end = first.end_lineno if ast.get_docstring(function) else max(first.lineno - 1, start)
        signature = "\n".join(source.split("\n")[start - 1 : end])
        found.append(Interface(function.name, len(function.args.args), signature))
    return found
