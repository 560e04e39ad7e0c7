"""The built-in tasks by name."""

import importlib
from typing import Any

from heuristry.core.options import require_known
from heuristry.tasks.builtin.benchmark import Benchmark
from heuristry.tasks.builtin.problem import BuiltinProblem
from heuristry.tasks.spec import BUILT_IN, PROBLEMS
from heuristry.tasks.task import interfaces


def built_in(name: str) -> type[Any]:
    """The class TspAco, say, of the module tsp_aco, for "tsp-aco"."""
    require_known([name], BUILT_IN + PROBLEMS, "task")
    module = importlib.import_module(f"{__package__}.{name.replace('-', '_')}")
    task: type[Any] = getattr(module, name.title().replace("-", ""))
    return task


def outline(task: Benchmark | BuiltinProblem) -> dict[str, Any]:
    """A task as `heuristry tasks` presents it."""
    return {
        "name": task.name,
        "summary": type(task).__doc__,
        "description": task.description,
        "objective": task.objective,
        "maximise": task.maximise,
        "function": interfaces(task)[0].name if isinstance(task, Benchmark) else "solve",
        "baseline": task.baseline_source(),
        "settings": {
            f"task.{name}": {
                "default": None if field.default == () else field.default,
                "description": field.description,
            }
            for name, field in type(task).model_fields.items()
        },
    }
