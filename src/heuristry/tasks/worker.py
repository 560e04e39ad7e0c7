"""The trusted worker process: it owns instances, kernels and scoring, and runs no candidate."""

import traceback
from typing import Any

from heuristry.errors import InputError, TaskError
from heuristry.messages import Setback
from heuristry.options import configured
from heuristry.processes import Notify, serve
from heuristry.sandbox.host import Sandbox, SandboxLostError
from heuristry.sandbox.wire import Limits
from heuristry.tasks.bench import Bench
from heuristry.tasks.builtin.catalogue import built_in
from heuristry.tasks.spec import Errand, TaskSpec

_BENCHES_KEPT = 8


def bench_for(spec: TaskSpec) -> Any:
    """Each kind is imported only when it is met: the solvers are slow to load."""
    if spec.kind == "mip":
        from heuristry.tasks.mip.bench import MipBench

        return MipBench(spec)
    if spec.kind == "file":
        from heuristry.tasks.own.file_bench import FileBench

        return FileBench(spec)
    if spec.kind == "folder":
        from heuristry.tasks.own.folder_bench import FolderBench

        return FolderBench(spec)
    task = configured(built_in(spec.name), spec.settings, "task.")
    return Bench(task, spec.confined, task.supplied(spec.files) if spec.files else {})


class Worker:
    def __init__(self) -> None:
        self._benches: dict[str, Any] = {}
        self._sandbox: Sandbox | None = None

    def answer(self, errand: Errand, notify: Notify) -> object:
        """The result, a Setback, or NotImplemented if the errand must come with its spec."""
        if errand.spec is None and errand.key not in self._benches:
            return NotImplemented
        try:
            return self._do(errand, notify)
        except SandboxLostError:
            self._close_sandbox()
            return Setback("interrupted", "The sandbox server died.")
        except (InputError, TaskError) as error:
            return Setback("fatal", str(error))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{place.filename}, line {place.lineno}"
            return Setback("fatal", f"The task failed at {where}: {type(error).__name__}: {error}")

    def _do(self, errand: Errand, notify: Notify) -> object:
        bench = self._benches.pop(errand.key) if errand.spec is None else bench_for(errand.spec)
        self._benches[errand.key] = bench
        if len(self._benches) > _BENCHES_KEPT:
            del self._benches[next(iter(self._benches))]
        match errand.action:
            case "describe":
                self._sandbox_for(bench.limits)  # Refuse at once if it cannot be had.
                return bench.describe()
            case "score":
                return bench.score(self._sandbox_for(bench.limits), *errand.arguments)
            case "experiment":
                return bench.experiment(self._sandbox_for(bench.limits), notify, *errand.arguments)
            case _:
                return getattr(bench, errand.action)(*errand.arguments)

    def _sandbox_for(self, limits: Limits) -> Sandbox:
        if self._sandbox is None or self._sandbox.limits != limits:
            self._close_sandbox()
            self._sandbox = Sandbox(limits)
        self._sandbox.clear()
        return self._sandbox

    def _close_sandbox(self) -> None:
        if self._sandbox:
            self._sandbox.close()
            self._sandbox = None


def main() -> None:
    serve(Worker().answer)
