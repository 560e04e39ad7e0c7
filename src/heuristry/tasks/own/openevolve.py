"""A problem in OpenEvolve's form: a folder with a program, and an `evaluator.py` that scores it."""

import codecs
import json
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import Field
from pygments.lexers import find_lexer_class_for_filename

from heuristry.core import bundles
from heuristry.core.description import Split, TaskDescription
from heuristry.core.files import LONGEST_TEXT_FILE, read_bytes, read_text, utf8_text
from heuristry.core.logs import log
from heuristry.core.options import configured
from heuristry.errors import InputError
from heuristry.tasks.own import openevolve_config
from heuristry.tasks.resources import Names, Noisy, Numbers, ResourceLimits, libraries
from heuristry.tasks.spec import LARGEST_OWN, SETTINGS_FILE, TaskSpec

EVALUATOR = "evaluator.py"
_MOST_FILES, _MOST_EDITABLE = 2000, 50
_NOT_PART_OF_A_PROBLEM = "__pycache__", "openevolve_output", "checkpoints", "node_modules", "venv"
_INITIAL = re.compile(r"(?i)init|.*_program\.")
_SOURCE = re.compile(r"(?i)[^/]+\.(py|c|cc|cpp|rs|go|java|js|ts|r|jl|sh)")


class Settings(ResourceLimits):
    """The defaults are those of the first release's runs. New runs get theirs with the config."""

    timeout: float = Field(300, gt=0, le=10**7, description="Seconds for one evaluation or stage.")
    description: str = Field("", max_length=100_000, description="The task text.")
    noisy: Noisy = False
    editable: Names = Field((), description="The files that may change, or patterns for them.")
    cascade: Numbers = Field((), description="The scores that lead on to stages 2 and 3.")
    error_fails: bool = Field(False, description="An `error` among the metrics is a failure.")
    features: Names = Field((), description="Metrics that are left out of a mean score.")
    arguments: dict[str, Any] = Field({}, description="Further arguments of `evaluate`.")


class FolderProblem:
    """`editable` are the files that make up a candidate, and `program` is the evaluator's argument.

    A candidate stands beside a file that is named as an initial program, as in OpenEvolve. It
    takes the place of any other file, and of all that `task.editable` lists.
    """

    def __init__(self, spec: TaskSpec) -> None:
        self._spec = spec
        self.settings = configured(Settings, spec.settings, "task.")
        self.editable = self._listed() or [self._obvious()]
        initial = [name for name in self.editable if name.startswith("initial_program.")]
        self.program = [*initial, *self.editable][0]
        self.is_in_place = bool(self.settings.editable) or not _INITIAL.match(self.program)
        if not self.is_in_place:
            self.program = f"evolved_program{PurePosixPath(self.program).suffix}"

    def describe(self) -> TaskDescription:
        from heuristry.tasks.digests import digest  # It imports NumPy.

        texts = {name: utf8_text(name, self._spec.files[name]) for name in self.editable}
        for name, text in texts.items():
            marks = re.findall("EVOLVE-BLOCK-(START|END).*", text)
            if marks != ["START", "END"] * (len(marks) // 2):
                raise InputError(f"The EVOLVE-BLOCK markers of {name} do not come in pairs.")
        self.changes(program := bundles.joined(texts))
        languages = {name: _language(name) for name in self.editable}
        return self._spec.described(
            self.settings,
            description=self.settings.description.strip() or "Improve the program below.",
            objective="evaluator's score",
            maximise=True,
            language=languages[self.editable[0]] if len(languages) == 1 else "text",
            editable=languages,
            function=None,
            signature=program.rstrip(),
            baseline=program,
            baseline_name="the initial program",
            timeout=self.settings.timeout,
            libraries=libraries(),
            instances={"train": Split(1, digest([])), "test": Split(0, digest([]))},
        )

    def changes(self, code: str) -> dict[str, bytes]:
        """A candidate's files that differ from the folder's. The others keep their very bytes."""
        try:
            files = bundles.parted(code, self.editable)
        except ValueError as error:
            raise InputError(f"This is no program for {self._spec.name}. {error}") from None
        old = {name: utf8_text(name, self._spec.files[name]).removesuffix("\n") for name in files}
        changed = {name: it for name, it in files.items() if it.removesuffix("\n") != old[name]}
        return {name: _saved_like(self._spec.files[name], it) for name, it in changed.items()}

    def settings_file(self) -> bytes:
        """What a copy of the folder needs, in order to be the same task."""
        own = self.settings.model_dump(include={"editable", "description", "timeout"})
        lines = (f"{key} = {json.dumps(it, ensure_ascii=False)}\n" for key, it in own.items())
        return f"[task]\n{''.join(lines)}".encode()

    def program_in(self, folder: Path) -> str:
        """Another copy of the editable files, as a candidate."""
        return bundles.joined({name: read_text(folder / name) for name in self.editable})

    def _listed(self) -> list[str]:
        files, found = self._spec.files, []
        for pattern in (each.removeprefix("./") for each in self.settings.editable):
            if pattern == EVALUATOR:
                raise InputError(f"task.editable may not name {EVALUATOR}, which gives the score.")
            fits = (name for name in files if name != EVALUATOR and fnmatchcase(name, pattern))
            if not (names := [pattern] if pattern in files else [*fits]):
                raise InputError(f"task.editable names {pattern}, and {self._spec.name} has none.")
            found += [name for name in names if name not in found]
        if len(found) > _MOST_EDITABLE or sum(len(files[n]) for n in found) > LONGEST_TEXT_FILE:
            raise InputError(f"task.editable may name {_MOST_EDITABLE} files, of 1 MB in all.")
        return found

    def _obvious(self) -> str:
        files = self._spec.files
        others = [name for name in files if not re.match(r"evaluator\.py|best_|.*/", name)]
        sources = [name for name in others if _SOURCE.fullmatch(name)]
        found = (
            [name for name in others if re.fullmatch(r"initial_program\.[^.]+", name)]
            or [name for name in sources if _INITIAL.match(name)]
            or [name for name in sources if b"EVOLVE-BLOCK-START" in files[name]]
            or sources
        )
        if len(found) != 1:
            which = f"could be any of {', '.join(found[:10])}" if found else "is missing"
            raise InputError(
                f"The initial program of {self._spec.name} {which}. Name the file, or the files, "
                "that may change, with --set task.editable=FILE,FILE."
            )
        return found[0]


def is_problem(path: Path) -> bool:
    has_program = any(path.glob("initial_program.*")) or not (path / "task.py").is_file()
    return (path / EVALUATOR).is_file() and has_program


def files(folder: Path) -> Iterator[tuple[str, bytes]]:
    """What a user might miss in the copy is named. An empty folder is kept by a file in it."""
    room, count, left_out = LARGEST_OWN, 0, []
    for parent, inner, names in os.walk(folder):
        here = Path(parent)
        left_out += [here / it for it in inner if it == "checkpoints" or (here / it).is_symlink()]
        if not (inner or names):
            yield (here / ".keep").relative_to(folder).as_posix(), b""
        inner[:] = sorted(name for name in inner if _is_part(here / name))
        for path in (here / name for name in sorted(names) if name[0] != "."):
            if here == folder and path.is_file() and openevolve_config.is_withheld(path):
                left_out += [path] * (path != openevolve_config.file_in(folder))
            elif path.is_file() and path != folder / SETTINGS_FILE:
                room, count = room - path.stat().st_size, count + 1
                if room < 0 or count > _MOST_FILES:
                    raise InputError(
                        f"{folder} holds over {LARGEST_OWN >> 20} MB or {_MOST_FILES} files. "
                        "Move large data elsewhere, and name its folder in task.read."
                    )
                yield path.relative_to(folder).as_posix(), read_bytes(path, LARGEST_OWN)
    if left_out:
        listed = ", ".join(str(path.relative_to(folder)) for path in left_out[:10])
        log.warning(
            f"The evaluator's copy of {folder.name} lacks {listed}. To let it read a folder where "
            "that is, name it in task.read."
        )


def _saved_like(original: bytes, text: str) -> bytes:
    """With the user's own line ends and byte order mark, so that a diff shows only the change."""
    text = text.replace("\n", "\r\n") if b"\r\n" in original else text
    return text.encode("utf-8-sig" if original.startswith(codecs.BOM_UTF8) else "utf-8")


def _is_part(folder: Path) -> bool:
    """Cargo, among others, marks the folder of its builds with a tag."""
    is_cache = folder.name in _NOT_PART_OF_A_PROBLEM or (folder / "CACHEDIR.TAG").exists()
    return not (is_cache or folder.name.startswith("."))


def _language(name: str) -> str:
    lexer = find_lexer_class_for_filename(name)
    return lexer.aliases[0] if lexer and lexer.aliases else "text"
