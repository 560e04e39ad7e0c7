"""A user's task file in a worker process."""

import contextlib
import copy
import inspect
import math
import signal
import tempfile
import traceback
import types
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from heuristry.core.files import holds, read_bytes
from heuristry.core.options import configured
from heuristry.errors import HeuristryError, InputError, InvalidAnswerError, TaskError
from heuristry.evaluation.evaluator import Outcome
from heuristry.evaluation.task import TaskEvaluator
from heuristry.sandbox import folders
from heuristry.sandbox.clock import wall_limit
from heuristry.sandbox.host import Guest
from heuristry.tasks.digests import digest
from heuristry.tasks.instances import draw
from heuristry.tasks.own.workspace import Workspace, files_opened
from heuristry.tasks.spec import LARGEST_OWN, TaskSpec
from heuristry.tasks.task import Heuristic, Task, interfaces


class OwnFile:
    """It runs where the user wrote it while the files there are unchanged, else from a copy."""

    def __init__(self, spec: TaskSpec) -> None:
        assert spec.origin
        self._origin = file = Path(spec.origin)
        self._given, own = spec.given_files, spec.own_files
        if not all(holds(file.parent / name, content) for name, content in own.items()):
            self._copy = tempfile.TemporaryDirectory(prefix="heuristry-task-")
            file = Path(self._copy.name, file.name)
            folders.fill(file.parent, own)
        self._workspace = Workspace(file)
        with self.entered(), files_opened() as self._opened:
            kind, settings = self._workspace.load(), dict(spec.settings)
            if "hold_out" not in kind.model_fields and settings.get("hold_out") == 0:
                del settings["hold_out"]  # A task of the user's holds none out in any case.
            self.task = configured(kind, settings, "task.")

    def discover(
        self, sets: Callable[[], Mapping[str, Sequence[Any]]], rehearse: Callable[[], None]
    ) -> dict[str, bytes]:
        task, workspace = self.task, self._workspace
        with files_opened() as opened:
            for split, found in sets().items():
                if not self._given and digest(found) != digest(
                    draw(task, split)[: len(found) or None]
                ):
                    raise InputError(
                        f"{self._origin} gives other {split} instances each time. "
                        "Seed its generator."
                    )
                if split == "train" and not found:
                    raise InputError(f"{self._origin} gives no training instance.")
            rehearse()
        named = {str(path) for glob in task.files for path in workspace.folder.glob(glob)}
        paths = sorted(filter(workspace.owns, opened | self._opened | named | workspace.sources()))
        files = [Path(path) for path in paths if Path(path).is_file()]
        if sum(file.stat().st_size for file in files) > LARGEST_OWN:
            raise InputError(
                f"The files that {self._origin} reads in its folder pass the limit of "
                f"{LARGEST_OWN >> 20} MB. Keep large data in another folder."
            )
        return {
            str(it.relative_to(workspace.folder)): read_bytes(it, LARGEST_OWN) for it in files
        } | self._given

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        try:
            with self._workspace.entered():
                yield
        except HeuristryError:
            raise
        except (Exception, SystemExit) as error:
            raise TaskError(f"The task failed in {self.fault(error)}") from error

    def fault(self, error: BaseException, short: bool = False) -> str:
        """The error, at the last line of the user's own that it passed through."""
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno))
        own = [(Path(name), line) for name, line in places if self._workspace.owns(name)]
        where = str(self._origin)
        if own:
            name = own[-1][0].relative_to(self._workspace.folder)
            where = f"{name if short else self._origin.parent / name}, line {own[-1][1]}"
        return f"{where}: {type(error).__name__}: {str(error)[:300]}"


class TaskFileEvaluator(TaskEvaluator):
    own: OwnFile

    def _wrapper(self) -> Callable[[Heuristic], Heuristic] | None:
        if not self._task.solve_inside:
            return super()._wrapper()
        solve, handed = _detached(self._task).solve, self._handed
        return lambda heuristic: lambda instance: solve(instance, handed(heuristic))

    def _solve(self, instance: Any, heuristic: Guest) -> Any:
        """The baseline gets through `solve`, so what breaks it now is the candidate's answer."""
        try:
            if self._task.solve_inside:
                return heuristic(instance)
            return super()._solve(copy.deepcopy(instance), heuristic)
        except InvalidAnswerError:
            raise
        except Exception as error:
            raise InvalidAnswerError(
                f"Its answer broke {self.own.fault(error, short=True)}"
            ) from None

    def _result(self, instance: Any, solution: Any) -> Outcome:
        """On a copy, as `solve` is: what either alters must not reach the next candidate."""
        return super()._result(copy.deepcopy(instance), solution)

    def _rehearse(self) -> None:
        """Solve and score one instance here, only to see which files that opens."""

        def give_up(*_: object) -> None:
            raise TimeoutError

        task, instance = self._task, self._instances("train")[0]
        signal.signal(signal.SIGALRM, give_up)
        signal.setitimer(signal.ITIMER_REAL, wall_limit(task.timeout))
        with contextlib.suppress(Exception):  # Scoring the baseline will report it.
            namespace: dict[str, Any] = {"np": np, "math": math}
            exec(f"from __future__ import annotations\n{task.baseline_source()}", namespace)
            names = [each.name for each in interfaces(task)]
            baseline = types.SimpleNamespace(**namespace) if names[1:] else namespace[names[0]]
            self._result(instance, task.solve(copy.deepcopy(instance), baseline))
        signal.setitimer(signal.ITIMER_REAL, 0)


def _detached(task: Task) -> Any:
    """The task's own methods and settings on a plain object, which the sandbox can unpickle."""
    own = [base for base in type(task).__mro__[::-1] if issubclass(base, Task) and base is not Task]
    kinds = types.FunctionType, staticmethod, classmethod, property, cached_property
    members = {k: v for each in own for k, v in vars(each).items() if isinstance(v, kinds)}
    constants = {key: getattr(task, key) for key in task.__class_vars__ if hasattr(task, key)}
    wanted = _reachable(members, "solve")
    for name in wanted:
        if name in task.__private_attributes__ or isinstance(members.get(name), cached_property):
            constants[name] = getattr(task, name)
            members.pop(name, None)
    return type(
        "Task",
        (),
        {k: v for k, v in (constants | members).items() if k in wanted}
        | {name: getattr(task, name) for name in type(task).model_fields},
    )()


def _reachable(members: dict[str, Any], start: str) -> set[str]:
    """The names that `start` mentions, and so on, so that the scorer and the data stay outside."""
    names, waiting = set(), [start]
    while waiting:
        if (name := waiting.pop()) not in names:
            names.add(name)
            member = members.get(name)
            function = inspect.unwrap(getattr(member, "fget", member))  # type: ignore[arg-type]
            waiting += _mentioned(function.__code__) if hasattr(function, "__code__") else ()
    return names


def _mentioned(code: types.CodeType) -> tuple[str, ...]:
    inner = (each for each in code.co_consts if isinstance(each, types.CodeType))
    return *code.co_names, *(name for each in inner for name in _mentioned(each))
