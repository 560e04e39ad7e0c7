"""What a run records of its task, which is also all that its prompts know of it."""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, asdict, dataclass, field
from typing import Any, Literal, Self

from heuristry.core import bundles

Kind = Literal["builtin", "mip", "file", "folder"]


@dataclass(frozen=True)
class Split:
    """`names` are those of the user's own instances."""

    count: int = 0
    digest: str = ""
    names: tuple[str, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        """What to call each instance: its name if all have one, or else its number."""
        is_named = len(self.names) == self.count
        return self.names if is_named else tuple(str(n + 1) for n in range(self.count))


@dataclass(frozen=True)
class TaskDescription:
    kind: Kind
    name: str
    files: dict[str, str]  # The digests of the user's files, by name.
    origin: str | None
    settings: dict[str, Any]
    _: KW_ONLY
    version: int = 1
    description: str
    objective: str
    maximise: bool
    tolerance: float = 0.0  # Objectives that differ by less than this share are the same.
    language: str = "python"
    function: str | None  # None if the model writes a whole program.
    functions: tuple[str, ...] = ()  # All of them, if several are designed together.
    editable: dict[str, str] = field(default_factory=dict)  # Each file, with its language.
    arity: int = 0
    signature: str
    baseline: str
    baseline_name: str
    timeout: float | None = None
    anytime: bool = False
    instances: dict[str, Split]
    sizes: str = ""  # Of the training instances, in words.
    libraries: tuple[str, ...] = ()  # Those that a candidate can import, with their versions.
    # Of a whole solver, whose `signature` is the layout of an instance, or the start of one's text:
    is_solver: bool = False
    has_own_text: bool = False
    form: Any = None  # As `tasks.layout.form` gives it.
    kinds: Any = None  # Likewise. They are what the model was told to expect.
    characters: tuple[str, ...] = ()  # Each training instance in a few words.
    extremes: tuple[str, ...] = ()  # Likewise.
    processor: str = ""  # The vector instructions and the caches where the run began.
    profile: str = ""  # Of a MIP model, as are its families and the tolerances of its checker.
    families: str = ""
    tolerances: dict[str, float] | None = None

    @classmethod
    def of(cls, stored: Mapping[str, Any], settings: dict[str, Any]) -> Self:
        given = stored["instances"].items()
        splits = {key: Split(it["count"], it["digest"], tuple(it["names"])) for key, it in given}
        return cls(**{**stored, "instances": splits, "settings": settings})

    def stored(self) -> dict[str, Any]:
        """The log keeps the settings with those of the run."""
        return {key: value for key, value in asdict(self).items() if key != "settings"}

    @property
    def train(self) -> Split:
        return self.instances.get("train", Split())

    @property
    def val(self) -> Split:
        """It is empty unless the run chooses its best by it."""
        return self.instances.get("val", Split())

    @property
    def test(self) -> Split:
        return self.instances.get("test", Split())

    def language_of(self, code: str) -> str:
        return solver_language(code, self.language) if self.is_solver else self.language

    def files_of(self, code: str) -> dict[str, str]:
        """A candidate's text by file. Only a folder's files have names."""
        return bundles.parted(code, self.editable or [""])

    def listings(self, code: str) -> list[tuple[str, str, str]]:
        """Each file's name if there are several, its language and its text."""
        if len(self.editable) < 2:
            return [("", self.language_of(code), code)]
        return [(name, self.editable[name], text) for name, text in self.files_of(code).items()]

    @property
    def is_noisy(self) -> bool:
        """Whether a score depends on the solver's seed."""
        return bool(self.settings.get("noisy"))

    @property
    def needs_trust(self) -> bool:
        """Whether it brings code of its own, or asks for the user's folders or variables."""
        asks = self.settings.get("read") or self.settings.get("env")
        return self.kind not in ("builtin", "mip") or bool(asks)


def solver_language(code: str, default: str | None) -> str:
    """A baseline, or a solver to start from, need not be in the run's own language."""
    if re.search(r"^(def \w|import \w|from \S+ import |solve *=)", code, re.MULTILINE):
        return "python"
    return "cpp" if re.search(r"\bmain\s*\(", code) else default or "cpp"
