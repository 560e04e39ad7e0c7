"""Where a user's task file runs: its folder, with its modules kept apart from other tasks'."""

import contextlib
import importlib.util
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from heuristry.errors import InputError
from heuristry.tasks.definition import Definition

_NOT_THE_USERS = {"site-packages", "__pycache__", ".."}
_MODULE = "own_task"
_opened: list[set[str]] = []


class Workspace:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.folder = file.parent
        self._modules: dict[str, ModuleType] = {}

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        """Inside, relative paths and imports are the folder's, and its code travels by value."""
        before = set(sys.modules)
        sys.modules.update(self._modules)
        sys.path.insert(0, str(self.folder))
        sys.dont_write_bytecode, wrote_none = True, sys.dont_write_bytecode
        try:
            with contextlib.chdir(self.folder):
                yield
        finally:
            self._adopt(set(sys.modules) - before)
            for name in self._modules:
                sys.modules.pop(name, None)
            sys.path.remove(str(self.folder))
            sys.dont_write_bytecode = wrote_none

    def load(self) -> type[Definition]:
        spec = importlib.util.spec_from_file_location(_MODULE, self.file)
        assert spec
        before = set(sys.modules)
        module = sys.modules[_MODULE] = importlib.util.module_from_spec(spec)
        exec(compile(self.file.read_bytes(), self.file, "exec", dont_inherit=True), vars(module))
        self._adopt(set(sys.modules) - before)
        classes = [each for each in vars(module).values() if isinstance(each, type)]
        tasks = [
            each for each in classes if issubclass(each, Definition) and each.__module__ == _MODULE
        ]
        if not tasks:
            raise InputError(
                f"{self.file} defines no subclass of heuristry.Task or heuristry.Problem."
            )
        return _complete(tasks[-1], self.file)

    def owns(self, path: str | None) -> bool:
        """Whether the file is the user's, and not of an environment that stands in the folder."""
        if not path or not (found := Path(path).absolute()).is_relative_to(self.folder):
            return False
        return _NOT_THE_USERS.isdisjoint(found.relative_to(self.folder).parts)

    def sources(self) -> set[str]:
        return {str(module.__file__) for module in self._modules.values()}

    def _adopt(self, names: set[str]) -> None:
        for name in names:
            if self.owns(getattr(sys.modules[name], "__file__", None)):
                self._modules[name] = sys.modules[name]
                cloudpickle.register_pickle_by_value(sys.modules[name])


def _complete(task: type[Definition], file: Path) -> type[Definition]:
    missing = [name for name in ("description", "baseline") if not hasattr(task, name)]
    if missing := missing + sorted(task.__abstractmethods__):
        raise InputError(f"The task {task.__name__} in {file} lacks: {', '.join(missing)}.")
    if hasattr(task, "maximize") or "maximize" in task.model_fields:
        raise InputError(f"In {file}, write `maximise`, with an s.")
    if task.__init__ is not Definition.__init__:
        raise InputError(
            f"The task in {file} may have no __init__. Give settings as annotated fields, and "
            "load data in `instances`, or in a functools.cached_property."
        )
    return task


@contextlib.contextmanager
def files_opened() -> Iterator[set[str]]:
    """The paths that Python opens for reading meanwhile."""
    _opened.append(set())
    try:
        yield _opened[-1]
    finally:
        _opened.pop()


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if _opened and event == "open":
        path, _, flags = arguments
        if isinstance(path, str | os.PathLike) and not flags & (os.O_WRONLY | os.O_RDWR):
            _opened[-1].add(os.path.abspath(path))  # noqa: PTH100  It also folds "..".


sys.addaudithook(_note)
