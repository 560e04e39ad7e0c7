"""What a task and a problem share."""

import ast
import inspect
import sys
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from heuristry.tasks.resources import ResourceLimits

if TYPE_CHECKING:
    from pydantic._internal._model_construction import ModelMetaclass
else:
    ModelMetaclass = type(ResourceLimits)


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
        return "\n\n".join(baselines(self))


def baselines(task: Definition) -> list[str]:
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
