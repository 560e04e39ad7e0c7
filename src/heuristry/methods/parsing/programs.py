"""Reading Python source without running it."""

import ast
import copy
import functools
import hashlib
import re
import symtable
import warnings
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String, is_token_subtype

_FREE_FORM = "c", "cpp", "csharp", "cuda", "java", "rust"  # Where white space means nothing.
_KEPT = String, Comment.Preproc, Comment.PreprocFile


def syntax_error(code: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error))
    return None


@functools.lru_cache(maxsize=4)  # Reading one reply asks many things of the same code.
def parse(code: str) -> ast.Module | None:
    """None if the code is broken; its evaluation will say how. The tree must not be changed."""
    try:
        _symbols(code)
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def is_stub(code: str) -> bool:
    """Whether no function has a body, as when a model echoes the signature that it was given."""
    tree = parse(code)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)] if tree else []
    return bool(functions) and all(
        isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
        for function in functions
        for line in function.body
    )


def fingerprint(code: str, language: str = "python") -> str:
    """Equal for programs that differ only in formatting, comments and docstrings."""
    if language in _FREE_FORM:
        tokens = get_lexer_by_name(language).get_tokens(code)
        code = "\0".join(
            text
            for kind, text in tokens
            if any(is_token_subtype(kind, each) for each in _KEPT)
            or (text.strip() and not is_token_subtype(kind, Comment))
        )
    elif language == "python" and (tree := parse(code)):
        try:
            code = ast.unparse(_undocumented(tree))
        except (RecursionError, ValueError):
            code = code.strip()
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()[:32]


def _undocumented(node: Any) -> Any:
    """A copy of the statements, without docstrings. It shares their expressions."""
    blocks = {"body", "orelse", "finalbody", "handlers", "cases"}.intersection(node._fields)
    bare = copy.copy(node) if blocks else node
    for name in blocks:
        setattr(bare, name, [_undocumented(each) for each in getattr(node, name)])
    is_scope = isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef)
    if is_scope and ast.get_docstring(node) is not None:
        del bare.body[0]
    return bare


def defines(code: str, name: str) -> bool:
    """Whether the code itself gives the name a value, at its top level."""
    if parse(code) is None:
        return bool(re.search(rf"^def {re.escape(name)}\b", code, re.MULTILINE))
    symbols = _symbols(code)
    return name in symbols.get_identifiers() and symbols.lookup(name).is_assigned()


def missing(code: str) -> set[str]:
    """Global names that the code reads and never binds."""
    tree = parse(code)
    if tree is None:
        return set()
    read = globals_of_functions(code)
    bound: set[str] = set()
    for symbol in _symbols(code).get_symbols():
        if symbol.is_local():
            bound.add(symbol.get_name())
        else:
            read.add(symbol.get_name())
    return read - bound


@functools.lru_cache(maxsize=4)
def _symbols(code: str) -> symtable.SymbolTable:
    with warnings.catch_warnings(action="ignore"):
        return symtable.symtable(code, "candidate", "exec")


def globals_of_functions(code: str) -> set[str]:
    names: set[str] = set()
    scopes = list(_symbols(code).get_children())
    while scopes:
        scope = scopes.pop()
        names |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
        scopes += scope.get_children()
    return names
