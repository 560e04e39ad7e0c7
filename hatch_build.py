"""Compiles each pythran kernel into an extension module beside its source."""

import ast
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface  # type: ignore

KERNELS = Path("src/heuristry/kernels")
# A signature may continue on the comment lines below it.
EXPORT = re.compile(r"^# pythran export .*(?:\n#  .*)*", re.MULTILINE)
SECONDS_PER_KERNEL = 300
OPTIONS = [
    "-O3",
    # A fused multiply-add rounds differently, and a seed must mean the same on every processor.
    "-ffp-contract=off",
    "--config=compiler.blas=none",
    # With the defaults, type inference can take gigabytes on a hundred lines.
    "--config=typing.max_combiner=1",
    "--config=typing.max_interprocedural_combiner=0",
]


class KernelHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if lack := lacking():
            self.app.display_warning(f"The kernels stay plain Python, which is slow: {lack}.")
            return
        kernels = compile_kernels(Path(self.root) / KERNELS)
        build_data["pure_python"] = False
        build_data["infer_tag"] = True
        # Git ignores the extensions, so hatchling leaves out those that are not named.
        build_data["artifacts"] += [f"/{KERNELS / extension(kernel).name}" for kernel in kernels]


def compile_kernels(folder: Path) -> list[Path]:
    """Bring the extension of every kernel up to date, and return the kernels' sources."""
    kernels = [path for path in sorted(folder.glob("*.py")) if EXPORT.search(read(path))]
    if stale := [kernel for kernel in kernels if is_stale(kernel)]:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(compile_kernel, stale))
    return kernels


def read(source: Path) -> str:
    return source.read_text(encoding="utf-8")


def extension(kernel: Path) -> Path:
    return kernel.with_suffix(sysconfig.get_config_var("EXT_SUFFIX"))


def sources(module: Path) -> set[Path]:
    """The module and every sibling that it imports, directly or not."""
    siblings = re.findall(r"^from \.(\w+) import", read(module), re.MULTILINE)
    return {module}.union(*(sources(module.with_stem(name)) for name in siblings))


def is_stale(kernel: Path) -> bool:
    built = extension(kernel)
    changed = max(path.stat().st_mtime for path in [*sources(kernel), Path(__file__)])
    return not built.exists() or built.stat().st_mtime <= changed


def lacking() -> str | None:
    """What is missing for compiling, if anything."""
    compiler = shlex.split(os.environ.get("CXX") or sysconfig.get_config_var("CXX") or "c++")[0]
    if shutil.which(compiler) is None:
        return f"there is no {compiler}"
    return None if Path(sysconfig.get_config_h_filename()).exists() else "Python has no headers"


def compile_kernel(kernel: Path) -> None:
    target = extension(kernel)
    with tempfile.TemporaryDirectory() as scratch:
        for source in sources(kernel):
            Path(scratch, source.name).write_text(untyped(read(source)), encoding="utf-8")
        run_pythran(kernel.name, scratch)
        # A rename, since overwriting a library crashes the processes that have it loaded.
        partial = target.with_suffix(".partial.so")
        shutil.copy(Path(scratch, target.name), partial)
        partial.replace(target)


def run_pythran(name: str, folder: str) -> None:
    with subprocess.Popen(
        [sys.executable, "-m", "pythran.run", name, *OPTIONS],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        # A group of its own lets the time limit reach the C++ compiler too.
        process_group=0,
    ) as pythran:
        try:
            output, _ = pythran.communicate(timeout=SECONDS_PER_KERNEL)
        except subprocess.TimeoutExpired:
            os.killpg(pythran.pid, signal.SIGKILL)
            raise SystemExit(f"Compiling {name} took over {SECONDS_PER_KERNEL} s.") from None
    if pythran.returncode != 0:
        raise SystemExit(f"{output}\nCompiling {name} failed.")


def untyped(source: str) -> str:
    """The source without its annotations, since pythran cannot read NumPy's."""
    tree = Unannotate().visit(ast.parse(source))
    return "\n".join([ast.unparse(tree), *EXPORT.findall(source), ""])


class Unannotate(ast.NodeTransformer):
    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if node.module in {"arrays", "typing", "numpy.typing"} else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if node.value is None:
            return None
        return ast.copy_location(ast.Assign([node.target], node.value), node)
