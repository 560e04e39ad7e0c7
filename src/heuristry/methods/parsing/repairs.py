"""Mending what small models get wrong around a function. Each repair says what it did."""

import ast
import re
from collections.abc import Sequence

from heuristry.methods.parsing.programs import defines, globals_of_functions, missing, parse

_USUAL_IMPORTS = {"random": "import random", "math": "import math", "np": "import numpy as np"}
_DEFINITIONS = ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom


def repaired(
    written: str, other_blocks: Sequence[str], function: str, arity: int
) -> tuple[str, tuple[str, ...]]:
    """Code that defines the function loses nothing, and gains only what the reply put elsewhere."""
    code, done = written.strip("\n").rstrip(), []

    def repair(mended: str, sentence: str) -> None:
        nonlocal code
        done.extend([sentence] * (mended != code))
        code = mended

    tree = None if defines(written, function) else parse(code)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)] if tree else []
    entry = None
    if tree and functions and not defines(code, function):
        entry = _entry(functions, function, arity)
        repair(_without_examples(code, tree, entry), "Example calls were dropped.")
    joined = code
    for other in reversed(other_blocks[-10:]):
        joined = _with_definitions_from(other, joined)
    repair(joined, "Definitions were brought in from another block of the reply.")
    if entry:
        repair(_renamed(code, entry.name, function), f"`{entry.name}` was renamed `{function}`.")
        for name in sorted(missing(code) & set(_USUAL_IMPORTS), reverse=True):
            repair(_prefixed(_USUAL_IMPORTS[name], code), f"`{_USUAL_IMPORTS[name]}` was added.")
    return code.strip("\n") + "\n", tuple(done)


def _entry(functions: list[ast.FunctionDef], function: str, arity: int) -> ast.FunctionDef:
    """The one to call: named like it, called by no other, of the right arity, and the last."""
    called = {name for node in functions for name in _read(node) - {node.name}}

    def fit(node: ast.FunctionDef) -> tuple[bool, bool, bool, int]:
        takes = len(node.args.args)
        accepts = takes - len(node.args.defaults) <= arity <= takes
        return node.name.startswith(function), accepts, node.name not in called, node.lineno

    return max(functions, key=fit)


def _without_examples(code: str, tree: ast.Module, entry: ast.FunctionDef) -> str:
    """Drop the top-level statements that try the function out."""
    needed = globals_of_functions(code)
    lines = code.split("\n")
    previous_ends = [0, *(node.end_lineno or 0 for node in tree.body)]
    for node, start in reversed(list(zip(tree.body, previous_ends, strict=False))):
        is_setup = node.lineno < entry.lineno or bool(needed & _touched(node))
        tries_it = {entry.name, "__name__"} & _read(node) - _touched(node)
        is_example = bool(tries_it) or not is_setup
        shares_line = node.lineno == start or previous_ends.count(node.end_lineno or 0) > 1
        if isinstance(node, _DEFINITIONS) or shares_line or not is_example:
            needed |= set() if isinstance(node, _DEFINITIONS) else _read(node)
        else:
            del lines[start : node.end_lineno]
    return "\n".join(lines).rstrip()


def _with_definitions_from(other: str, code: str) -> str:
    """Bring in what the code lacks and another block of the same reply defines."""
    tree = parse(other)
    for node in reversed(tree.body[:100] if tree else []):
        if isinstance(node, (*_DEFINITIONS, ast.Assign)) and _bound(node) & missing(code):
            first = min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", []))])
            code = _prefixed("\n".join(other.split("\n")[first - 1 : node.end_lineno]), code)
    return code


def _prefixed(statement: str, code: str) -> str:
    futures = re.findall(r"^from __future__ .*\n", code, re.MULTILINE)
    for future in futures:
        code = code.replace(future, "")
    gap = "\n" if code.startswith(("import ", "from ")) else "\n\n"
    return "".join(futures) + statement + gap + code


def _renamed(code: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![\w.]){re.escape(old)}(?=\s*\(|\.\w)", new, code)


def _read(node: ast.AST) -> set[str]:
    names = (child for child in ast.walk(node) if isinstance(child, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _bound(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    bound = set()
    for child in ast.walk(node):
        if isinstance(child, ast.alias):
            bound.add((child.asname or child.name).partition(".")[0])
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            bound.add(child.id)
    return bound


def _touched(node: ast.stmt) -> set[str]:
    """Names that the statement binds, or changes in place, as in `TABLE[0] = 1`."""
    changed = {
        child.value.id
        for child in ast.walk(node)
        if isinstance(child, ast.Subscript | ast.Attribute) and isinstance(child.value, ast.Name)
        if isinstance(child.ctx, ast.Store) or getattr(child, "attr", "") in ("append", "update")
    }
    return _bound(node) | changed
