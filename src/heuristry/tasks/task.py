"""The interface of a task."""

import ast
import inspect
import sys
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from heuristry.tasks.resources import Noisy, ResourceLimits

if TYPE_CHECKING:
    from pydantic._internal._model_construction import ModelMetaclass
else:
    ModelMetaclass = type(ResourceLimits)

Heuristic = Any  # A function, or its proxy.


class _PlainClass(ModelMetaclass):
    """Lets a task be written as any class would be: only a new annotated name is a new setting."""

    def __new__(cls, name: str, bases: tuple[Any, ...], members: dict[str, Any], **kw: Any) -> Any:
        hints = members.get("__annotations__")
        if hints is None and sys.version_info >= (3, 14):  # There, they are not yet evaluated.
            return super().__new__(cls, name, bases, members, **kw)
        hints = members.setdefault("__annotations__", {})
        constants = {each for base in bases for each in getattr(base, "__class_vars__", ())}
        fields = {k: v for base in bases for k, v in getattr(base, "model_fields", {}).items()}
        for key, value in members.items():
            if key in fields and key not in hints:
                hints[key] = fields[key].rebuild_annotation()
            elif key in constants or not (
                key in hints or key.startswith(("_", "model_")) or hasattr(value, "__get__")
            ):
                hints[key] = ClassVar
        return super().__new__(cls, name, bases, members, **kw)


class Definition(ResourceLimits, ABC, metaclass=_PlainClass):
    """What a task and a problem both state: instances, and how a solution is checked and scored."""

    description: ClassVar[str]
    baseline: ClassVar[Any]  # Source, or a function that needs only imports.
    baseline_name: ClassVar[str] = "the baseline"
    objective: ClassVar[str] = "mean objective"
    maximise: ClassVar[bool] = False
    files: ClassVar[Sequence[str]] = ()  # Patterns for files to store that `instances` never opens.
    version: ClassVar[int] = 1  # Raised with any change to a score.

    @abstractmethod
    def instances(self, split: str) -> Sequence[Any]:
        """For "train", "val" or "test". All but the first may be empty."""

    @abstractmethod
    def score(self, instance: Any, solution: Any) -> float | tuple[Any, ...]:
        """Check the solution, and give its objective.

        If you like, follow it in a tuple with a line of feedback, a dict of measures, or both.
        """

    def reference(self, instance: Any) -> tuple[float, str] | None:
        """What the gap is measured from, and what that is, such as "the optimum"."""
        return None

    def picture(self, instance: Any, solution: Any, axes: Any) -> None:
        """Draw a checked solution on these Matplotlib axes, for reports and for `solve`."""

    def baseline_source(self) -> str:
        return "\n\n".join(_sources(self))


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
    for source in _sources(task):
        function = [n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef)][-1]
        start, first = function.lineno, function.body[0]
        end = first.end_lineno if ast.get_docstring(function) else max(first.lineno - 1, start)
        signature = "\n".join(source.split("\n")[start - 1 : end])
        found.append(Interface(function.name, len(function.args.args), signature))
    return found


def _sources(task: Definition) -> list[str]:
    baseline = type(task).baseline
    return [*map(_source, baseline if isinstance(baseline, list | tuple) else [baseline])]


def _source(baseline: Any) -> str:
    if isinstance(baseline, str):
        return textwrap.dedent(baseline).lstrip("\n")
    source = textwrap.dedent(inspect.getsource(baseline)).removeprefix("@staticmethod\n")
    used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    imports = [
        f"{ast.unparse(node)}\n"
        for node in ast.parse("".join(inspect.findsource(baseline)[0])).body
        if isinstance(node, ast.Import | ast.ImportFrom)
        if used & {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    ]
    return "".join(imports) + "\n\n" * bool(imports) + source
