"""Building a C++ solver, with the compiler confined and under limits of its own."""

import contextlib
import hashlib
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs

from heuristry.core.messages import Build
from heuristry.errors import InputError
from heuristry.evaluation.processor import processor
from heuristry.sandbox import folders, toolchains
from heuristry.sandbox.host import CandidateError, Sandbox
from heuristry.sandbox.wire import Limits

FLAGS = "-O3", "-std=c++20", "-march=native"
ADVICE = (
    "There is no C++ compiler. Install one (apt install g++, or dnf install gcc-c++), or name it "
    "in CXX. Or have the solver written in Python, with --set task.language=python."
)
_LONGEST_ERRORS = 1500
_DRIVER = """
import pathlib, subprocess

def build(command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stderr=open("errors", "wb"))
    if done.returncode:
        return open("errors", errors="replace").read(1 << 18)
    return pathlib.Path("solver").read_bytes()
"""


def find() -> str | None:
    names = [os.environ["CXX"]] if os.environ.get("CXX") else ["g++", "clang++", "c++"]
    return next(filter(None, map(shutil.which, names)), None)


def limits(confined: bool) -> Limits:
    """It may read the system's files and its own installation, but nothing of the user's."""
    if not (compiler := find()):
        raise InputError(ADVICE)
    return Limits(
        confined, file_mb=64, processes=True, readable=toolchains.installation(Path(compiler))
    )


def build(sandbox: Sandbox, code: str, seconds: float, *flags: str) -> Build:
    """Raises CandidateError, with the compiler's first errors."""
    folders.fill(sandbox.scratch, {"solver.cpp": code.encode(errors="replace")})
    try:
        with sandbox.guest(_DRIVER, seconds) as driver:
            driver.load(["build"], 0)
            made = driver([find(), *FLAGS, *flags, "-w", "solver.cpp", "-o", "solver"])
    except CandidateError as failure:
        if failure.status == "timeout":
            raise CandidateError(
                "error", f"Compiling did not finish within {seconds:g} s."
            ) from None
        raise CandidateError("error", f"Compiling failed. {failure}") from None
    if not isinstance(made, bytes):
        raise CandidateError(
            "error", f"It does not compile:\n{_trimmed(sandbox.scrubbed(str(made)))}"
        )
    return Build(processor(), made)


def cached(code: str, make: Callable[[], Build]) -> Build:
    """For a solver that is used day after day. The cache may be deleted, or be read-only."""
    terms = repr([code, FLAGS, find(), processor()]).encode()
    file = platformdirs.user_cache_path("heuristry") / "solvers" / hashlib.sha256(terms).hexdigest()
    with contextlib.suppress(OSError):
        return Build(processor(), file.read_bytes())
    made, draft = make(), file.with_suffix(f".{os.getpid()}")
    with contextlib.suppress(OSError):
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        draft.write_bytes(made.binary)
        draft.replace(file)
    return made


def _trimmed(output: str) -> str:
    """Each error with the line that it points at, without the notes on templates and overloads."""
    lines, kept = output.splitlines(), []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if re.search(
            r"\berror\b|undefined reference|^solver\.cpp.*required from here", line
        ) and not re.match(r"\s*\d* \|", line):
            kept.append(re.sub(r"\S*/(?=[^/\s]+:)", "", line)[:250])
            kept += [following[:200]] if line.startswith("solver.cpp") and "|" in following else []
    return "\n".join(dict.fromkeys(kept or lines))[:_LONGEST_ERRORS]
