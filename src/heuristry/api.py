"""The Python API. Each blocking function has an `_async` twin, and works in a notebook too."""

import asyncio
import concurrent.futures
import contextlib
import functools
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from heuristry import evaluating, launching, runs
from heuristry.errors import HeuristryError, InputError
from heuristry.events.store import Store
from heuristry.events.types import Commit
from heuristry.options import flatten
from heuristry.projections.state import Record
from heuristry.report import documents
from heuristry.report.documents import Document

P = ParamSpec("P")
T = TypeVar("T")
Place = str | PathLike[str]
Listener = Callable[[Document], object]


class Run:
    """A stored run. Each method reads it as it stands, so it may still be going on."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"Run({self.name!r})"

    def status(self) -> Document:
        """What `heuristry status --json` prints."""
        return documents.status(self.name, *self._load())

    def best(self) -> Document | None:
        """The best candidate, with its `code` and `objective`, if any is valid."""
        state = self._load()[0].state
        found = state.best_candidate
        return documents.summary(state, found) if found else None

    def candidates(self) -> list[Document]:
        """Flat records, as `pandas.DataFrame` takes them."""
        state = self._load()[0].state
        return [documents.summary(state, each) for each in state.graph.in_order()]

    def edges(self) -> list[Document]:
        """The graph, as records of `parents`, `child`, `kind` and `rationale`."""
        edges: list[Document] = documents.replay(self._load()[0])["edges"]
        return edges

    def solution(self) -> dict[str, float] | None:
        """A MIP run's best verified solution, without its zeros."""
        from heuristry.tasks.mip import solutions

        with Store() as store:
            log = runs.existing(store, self.name)
            found = runs.load(log)[0].state.tree.incumbent
            return solutions.parse(self.name, log.blob(found.solution).decode()) if found else None

    def events(self, follow: bool = False) -> Iterator[Document]:
        """What `heuristry log --json` prints. With `follow`, it goes on until the run stops."""
        with Store() as store:
            log = runs.existing(store, self.name)
            for commit in runs.follow(log) if follow else log.commits():
                yield from documents.events(commit)

    def _load(self) -> tuple[Record, str]:
        with Store() as store:
            return runs.load(runs.existing(store, self.name))


def open_run(name: str) -> Run:
    """A run that is in the store."""
    with Store() as store:
        return Run(runs.existing(store, name).name)


async def run_async(
    task: Place,
    *,
    method: str | None = None,
    model: str | None = None,
    base_url: str | None = None,
    budget: int | None = None,
    tune: int | None = None,
    max_cost: float | None = None,
    max_time: float | None = None,
    seed: int | None = None,
    name: str | None = None,
    start: Place | None = None,
    instances: Sequence[Place] | None = None,
    settings: Mapping[str, Any] | None = None,
    on_event: Listener | None = None,
) -> Run:
    """Search until the run stops, as `heuristry run` does. `settings` takes any key of `--set`.

    A run that fails raises HeuristryError, and one that is cancelled stops cleanly. Both resume.
    """
    given = {"method": method, "model": model, "model.base_url": base_url, "seed": seed}
    limits = {"budget": budget, "tune": tune, "max_cost": max_cost, "max_time": max_time}
    options = flatten(settings or {}) | flatten(given | limits | {"instances": instances})
    first = None if start is None else Path(start)
    with Store() as store:
        return _ended(
            *await launching.start(store, str(task), options, name, first, _watcher(on_event))
        )


async def resume_async(
    name: str,
    *,
    model: str | None = None,
    base_url: str | None = None,
    budget: int | None = None,
    tune: int | None = None,
    max_cost: float | None = None,
    max_time: float | None = None,
    settings: Mapping[str, Any] | None = None,
    edits: launching.Edits = "refuse",
    on_event: Listener | None = None,
) -> Run:
    """Go on with a run, as `heuristry resume` does."""
    limits = {"budget": budget, "tune": tune, "max_cost": max_cost, "max_time": max_time}
    options = flatten(settings or {}) | flatten(
        {"model": model, "model.base_url": base_url} | limits
    )
    with Store() as store:
        return _ended(*await launching.resume(store, name, options, _watcher(on_event), edits))


async def evaluate_async(
    task: Place,
    code: str,
    *,
    split: str | None = None,
    size: int | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    instances: Sequence[Place] | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Document:
    """Score source code. It gives what `heuristry evaluate --json` prints, and `solutions`."""
    if not isinstance(code, str):
        raise InputError("`code` must be source text. Read a file, or use inspect.getsource.")
    options = flatten(settings or {}) | flatten({"seed": seed, "instances": instances})
    return await evaluating.evaluate(
        str(task), code, options, split, [size] if size else [], timeout
    )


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


def _watcher(listener: Listener | None) -> launching.Watcher:
    def watch(name: str, record: Record, commit: Commit) -> None:
        if listener:
            for event in documents.events(commit):
                listener(event)

    return watch


def _ended(name: str, record: Record) -> Run:
    if record.stopped and record.stopped.state == "failed":
        raise HeuristryError(f"Run {name} stopped, and can be resumed. {record.stopped.reason}")
    return Run(name)
