"""The solvers' hot loops, in the subset of Python that pythran compiles.

A module with a `# pythran export` line is a kernel. The build puts an extension of the same
name beside it, which an import prefers; the source gives the same answers, far more slowly.
Kernels share code through relative imports (`from .chance import uniform`), which are compiled in.
"""

from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path


def uncompiled() -> list[str]:
    """The names of the kernels that would import as plain Python."""
    return [
        source.stem
        for source in sorted(Path(__file__).parent.glob("*.py"))
        if b"\n# pythran export " in b"\n" + source.read_bytes()
        and not any(source.with_suffix(suffix).exists() for suffix in EXTENSION_SUFFIXES)
    ]


def shortfall() -> str | None:
    """A sentence or two for the user, if the install could not compile the kernels."""
    if not uncompiled():
        return None
    return (
        "The ant colonies and local searches are not compiled, so they are very slow. Install g++ "
        "and Python's headers (apt install g++ python3-dev), and then Heuristry again."
    )
