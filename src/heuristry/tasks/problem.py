"""The interface of a problem, for which the model writes a whole solver."""

from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import Field

from heuristry.tasks import layout
from heuristry.tasks.definition import Definition
from heuristry.tasks.layout import read_json


class Problem(Definition):
    """Its annotated fields are the `task.*` settings.

    An instance is a dict of numbers, text, lists and NumPy arrays. Keys that start with an
    underscore are kept from the solver. A solution is JSON data, and nothing about it is trusted.
    """

    # Source in Python or C++, or a function `solve` that needs only imports.
    baseline: ClassVar[Any] = ""

    seconds: float = Field(5, gt=0, le=10**6, description="CPU seconds for an instance.")
    language: Literal["cpp", "python"] | None = Field(
        None, description="cpp, if there is a compiler."
    )
    timeout: float = Field(60, gt=0, le=10**7, description="CPU seconds for compiling.")
    hold_out: float = Field(0.25, ge=0, le=0.5, description="The share of your own kept unseen.")

    def extremes(self) -> list[Any]:
        """Odd instances, on which a new best must give a valid solution, however poor."""
        return []

    def load(self, path: Path) -> Any:
        """An instance from a file."""
        return read_json(path)

    def table(self, instance: Any, solution: Any) -> list[list[Any]]:
        """A checked solution for a spreadsheet: a row of headings, and then the other rows."""
        return []

    def text(self, instance: Any) -> str:
        """What a compiled solver reads. If you write your own, the description must explain it."""
        return layout.tokens(instance)
