"""A task as it travels: all that another process needs in order to score as this one would."""

import functools
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any, Self

from heuristry.core.description import Kind, TaskDescription
from heuristry.core.settings import Section

LARGEST_OWN = 64 << 20  # The files of a task of the user's, in all.
LARGEST_MODEL = 256 << 20
SETTINGS_FILE = "heuristry.toml"
TEST_INSTANCES = 64  # The most in a test score, or in a validation score.
NO_VALIDATION = (
    "method.select=val needs validation instances, and this task has none. Give it some, or more "
    "files with --instances, or set method.select=train."
)

SPLITS = "train", "val", "test"
# Each is a module of `builtin`. Listing them here spares the coordinator their imports.
BUILT_IN = (
    *("tsp-construct", "kp-construct", "bpp-online"),
    *("tsp-aco", "cvrp-aco", "mkp-aco", "op-aco", "bpp-aco"),
    *("tsp-gls", "fssp-gls"),
)
PROBLEMS = "cvrp", "vrptw", "job-shop"  # Built in too, for whole solvers.
# The folders in a spec's files for instances that `load` reads, and for the files beside them.
GIVEN, BESIDE = "@instances/", "@beside/"
FORM = f"{BESIDE}@form"  # That of the instances which a solver was designed for, as JSON.


def is_model_file(name: str) -> bool:
    return bool(re.search(r"\.(mps|lp|nl|osil|gz)$", name, re.IGNORECASE))


def is_plain_path(name: str) -> bool:
    """Whether a name, which may come from an imported run, stays inside its folder."""
    path = PurePosixPath(name)
    is_inside = bool(path.parts) and not path.is_absolute() and ".." not in path.parts
    return is_inside and "\0" not in name


@dataclass(frozen=True)
class TaskSpec:
    """`files` holds the user's files by name. A run stores them."""

    kind: Kind
    name: str
    settings: Mapping[str, Any]
    confined: bool
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    origin: str | None = None  # The task file or folder that they came from.
    # If false, the validation set is neither drawn nor described. None leaves it to the task.
    validates: bool | None = False
    nonce: str = ""  # With one, no worker takes this spec for one that it has met.

    @property
    def given_files(self) -> dict[str, bytes]:
        """The instances that `load` reads, and the files beside them."""
        return {name: it for name, it in self.files.items() if name.startswith((GIVEN, BESIDE))}

    @property
    def own_files(self) -> dict[str, bytes]:
        """All the others."""
        given = self.given_files
        return {name: it for name, it in self.files.items() if name not in given}

    @functools.cached_property
    def digests(self) -> dict[str, str]:
        return {name: hashlib.sha256(content).hexdigest() for name, content in self.files.items()}

    @functools.cached_property
    def key(self) -> str:
        """Equal for specs that score alike, so that a worker need be sent each only once."""
        return hashlib.sha256(repr((self, self.digests)).encode()).hexdigest()

    def sized(self, size: int) -> Self:
        return replace(self, settings={**self.settings, "size": size})

    def described(self, settings: Section, **facts: Any) -> TaskDescription:
        """`settings` are the spec's own, as the task has parsed and completed them."""
        stored = settings.model_dump(mode="json")
        return TaskDescription(self.kind, self.name, self.digests, self.origin, stored, **facts)
