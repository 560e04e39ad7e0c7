"""Telling compiled kernels from those that would run as plain Python."""

from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

from heuristry import kernels


@pytest.mark.compiled
def test_every_kernel_is_compiled() -> None:
    assert kernels.uncompiled() == []


def test_a_kernel_without_an_extension_for_this_python_is_named(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    for name in ("built", "foreign", "plain"):
        (tmp_path / f"{name}.py").write_text("# pythran export search(int)\n")
    (tmp_path / "shared.py").write_text("LIMIT = 1\n")
    (tmp_path / f"built{EXTENSION_SUFFIXES[0]}").touch()
    (tmp_path / "foreign.cpython-27-x86_64-linux-gnu.so").touch()
    monkeypatch.setattr(kernels, "__file__", str(tmp_path / "__init__.py"))
    assert kernels.uncompiled() == ["foreign", "plain"]
