"""The names that `heuristry` offers. The blocking functions work in a notebook too."""

import asyncio
import concurrent.futures
import contextlib
import functools
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from heuristry.actors.launch import Watcher
from heuristry.api import audit, copy, launch, read, research, score
from heuristry.api import solve as solving
from heuristry.api.options import gather
from heuristry.core.options import flatten
from heuristry.errors import HeuristryError, InputError
from heuristry.events.types import Commit
from heuristry.methods.contract import History, Method
from heuristry.report import documents
from heuristry.report.documents import Document
from heuristry.runs import records

P = ParamSpec("P")
T = TypeVar("T")
Settings = Mapping[str, Any]
Place = str | PathLike[str]
OwnOrNamed = Place | type[Method]
Listener = Callable[[Document], object]


class Run:
    """A stored run. Each method reads it as it stands, so it may still be going on."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"Run({self.name!r})"

    def status(self) -> Document:
        """What `heuristry status --json` prints."""
        return documents.status(read.load(self.name))

    def best(self) -> Document | None:
        """The best candidate, with its `code` and `objective`, if any is valid."""
        state = read.load(self.name).state
        found = state.best_candidate
        return documents.summary(state, found) if found else None

    def candidates(self) -> list[Document]:
        """Flat records, as `pandas.DataFrame` takes them."""
        state = read.load(self.name).state
        return [documents.summary(state, each) for each in state.graph.in_order()]

    def edges(self) -> list[Document]:
        """The graph, as records of `parents`, `child`, `kind` and `rationale`."""
        edges: list[Document] = documents.replay(read.load(self.name).record)["edges"]
        return edges

    def solution(self) -> dict[str, float] | None:
        """A MIP run's best verified solution, without its zeros."""
        from heuristry.tasks.mip import solutions

        text = read.with_solution(self.name)[1]
        return solutions.parse(self.name, text.decode()) if text else None

    def events(self, follow: bool = False) -> Iterator[Document]:
        """What `heuristry log --json` prints. With `follow`, it goes on until the run stops."""
        for commit in read.commits(self.name, follow):
            yield from documents.events(commit)

    def audit(self, rerun: bool = False, *, method: OwnOrNamed | None = None) -> Document:
        """What `heuristry audit --json` prints. With `rerun`, the scores are checked too."""
        return _blocking(audit.audit)(self.name, rerun, method=method)

    def export(self, path: Place) -> str:
        """Write the run to one file, and give its head hash."""
        return copy.export(self.name, Path(path))

    def fork(self, at: int | None, name: str, *, settings: Settings | None = None) -> "Run":
        """A paused copy up to the commit `at`, or of it all. `settings` are as in `resume`."""
        return Run(copy.fork(self.name, at, name, flatten(settings or {})).name)


def open_run(name: str) -> Run:
    """A run that is in the store."""
    with records.opened(name):
        return Run(name)


def import_run(path: Place, name: str | None = None, *, trust_task: bool = False) -> Run:
    """Store an exported run, as `heuristry import` does."""
    return Run(copy.import_run(Path(path), name, trust_task).name)


async def run_async(
    task: Place,
    *,
    method: OwnOrNamed | None = None,
    model: str | None = None,
    base_url: str | None = None,
    budget: int | None = None,
    tune: int | None = None,
    max_cost: float | None = None,
    max_time: float | None = None,
    patience: int | None = None,
    seed: int | None = None,
    name: str | None = None,
    start: Place | None = None,
    instances: Sequence[Place] | None = None,
    settings: Settings | None = None,
    on_event: Listener | None = None,
) -> Run:
    """Search until the run stops, as `heuristry run` does. `settings` takes any key of `--set`.

    A run that fails raises HeuristryError, and one that is cancelled stops cleanly. Both resume.
    """
    limits = gather(
        budget=budget, tune=tune, max_cost=max_cost, max_time=max_time, patience=patience
    )
    given = gather(method=method, model=model, base_url=base_url, seed=seed, instances=instances)
    options, first = (
        flatten(settings or {}) | given | limits,
        None if start is None else Path(start),
    )
    return _ended(await launch.start(str(task), options, name, first, _watcher(on_event)))


async def resume_async(
    name: str,
    *,
    method: OwnOrNamed | None = None,
    model: str | None = None,
    base_url: str | None = None,
    budget: int | None = None,
    tune: int | None = None,
    max_cost: float | None = None,
    max_time: float | None = None,
    patience: int | None = None,
    settings: Settings | None = None,
    edits: launch.Edits = "refuse",
    on_event: Listener | None = None,
) -> Run:
    """Go on with a run, as `heuristry resume` does."""
    limits = gather(
        budget=budget, tune=tune, max_cost=max_cost, max_time=max_time, patience=patience
    )
    options = (
        flatten(settings or {}) | gather(method=method, model=model, base_url=base_url) | limits
    )
    return _ended(await launch.resume(name, options, _watcher(on_event), edits))


async def evaluate_async(
    task: Place,
    code: str,
    *,
    split: str | None = None,
    size: int | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    instances: Sequence[Place] | None = None,
    settings: Settings | None = None,
) -> Document:
    """Score source code. It gives what `heuristry evaluate --json` prints, and `solutions`."""
    if not isinstance(code, str):
        raise InputError("`code` must be source text. Read a file, or use inspect.getsource.")
    options = flatten(settings or {}) | gather(seed=seed, instances=instances)
    return await score.evaluate(str(task), code, options, split, [size] if size else [], timeout)


def solve(
    source: Place | Run,
    instances: Place | Sequence[Place],
    *,
    seconds: float | None = None,
    seed: int | None = None,
    output: Place | None = None,
    trust_task: bool = False,
    settings: Settings | None = None,
) -> Document:
    """Solve files with a run's best program. It gives what `heuristry solve --json` prints."""
    paths = [
        Path(each) for each in ([instances] if isinstance(instances, str | PathLike) else instances)
    ]
    name, folder = (
        source.name if isinstance(source, Run) else str(source),
        None if output is None else Path(output),
    )
    return _blocking(solving.solve)(
        name, paths, seconds, seed, folder, trust_task, flatten(settings or {})
    )


def check_method(
    method: OwnOrNamed,
    task: Place = "tsp-construct",
    *,
    budget: int = 60,
    settings: Settings | None = None,
) -> History:
    """For your tests: search with a scripted model, calmly and with crashes, and compare.

    It raises HeuristryError if the method fails or the searches differ. It calls no model and
    stores no run. The history that it gives has made-up programs and scores.
    """
    options = flatten(settings or {}) | gather(method=method, budget=budget)
    return _blocking(research.check_method)(str(task), options)


def _blocking(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    """Run it on a loop and a thread of its own, since the caller's loop may be running."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        loop = asyncio.new_event_loop()
        task = loop.create_task(function(*args, **kwargs))

        def work() -> T:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(asyncio.wait([task]))
            return task.result()

        with concurrent.futures.ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(work).result()
            except KeyboardInterrupt:
                with contextlib.suppress(RuntimeError):  # It may have just ended.
                    loop.call_soon_threadsafe(task.cancel)
                raise

    call.__name__ = call.__qualname__ = function.__name__.removesuffix("_async")
    return call


run, resume, evaluate = _blocking(run_async), _blocking(resume_async), _blocking(evaluate_async)


def _watcher(listener: Listener | None) -> Watcher:
    def watch(run: records.Snapshot, commit: Commit) -> None:
        if listener:
            for event in documents.events(commit):
                listener(event)

    return watch


def _ended(run: records.Snapshot) -> Run:
    if (stopped := run.record.stopped) and stopped.state == "failed":
        raise HeuristryError(f"Run {run.name} stopped, and can be resumed. {stopped.reason}")
    return Run(run.name)
