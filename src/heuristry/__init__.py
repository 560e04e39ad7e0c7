"""Language-model agents that design heuristics, on a log that you can replay and resume."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from heuristry.api import (
        Run,
        evaluate,
        evaluate_async,
        open_run,
        resume,
        resume_async,
        run,
        run_async,
    )
    from heuristry.errors import HeuristryError, InputError
    from heuristry.sandbox.wire import InvalidAnswerError
    from heuristry.tasks.task import Task

__version__ = "0.1.0"
__all__ = [
    "HeuristryError",
    "InputError",
    "InvalidAnswerError",
    "Run",
    "Task",
    "evaluate",
    "evaluate_async",
    "open_run",
    "resume",
    "resume_async",
    "run",
    "run_async",
]

_HOMES = {
    "HeuristryError": "errors",
    "InputError": "errors",
    "InvalidAnswerError": "sandbox.wire",
    "Task": "tasks.task",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` and the sandbox load only what they need."""
    if name not in __all__:
        raise AttributeError(f"module 'heuristry' has no attribute {name!r}")
    return getattr(importlib.import_module(f"heuristry.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
