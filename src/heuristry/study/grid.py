"""A study file, and the runs that it asks for."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from heuristry.core.files import read_toml
from heuristry.core.options import Options, configured, flatten, section
from heuristry.core.settings import Section
from heuristry.errors import InputError
from heuristry.methods.catalogue import METHODS
from heuristry.report.text import dollars
from heuristry.runs.plan import Plan, plan_run
from heuristry.runs.settings import require_prices
from heuristry.runs.task_settings import placed
from heuristry.tasks.spec import BUILT_IN, PROBLEMS

MOST_RUNS = 10_000
TOKENS_IN, TOKENS_OUT = 2500, 1500  # A call, for estimates.

_BY_NAME = BeforeValidator(lambda entry: {"name": entry} if isinstance(entry, str) else entry)


class TaskEntry(Section):
    name: str
    sizes: tuple[Annotated[int, Field(ge=2)], ...] = ()


class ModelEntry(Section, extra="allow"):
    """Any other key is one of the `model.*` settings."""

    name: str
    scores: dict[str, Annotated[float, Field(gt=0)]] = {}


class Study(Section):
    name: str = Field(min_length=1)
    tasks: list[Annotated[TaskEntry, _BY_NAME]] = Field(min_length=1)
    methods: list[str] = []
    models: list[Annotated[ModelEntry, _BY_NAME]] = []
    seeds: list[int] = Field([0], min_length=1)
    settings: dict[str, Any] = {}
    variants: dict[str, dict[str, Any]] = {}
    tune_winners: int = Field(0, ge=0, le=10**6)
    max_cost: float | None = Field(None, ge=0)
    parallel: int = Field(4, ge=1, le=100)


@dataclass(frozen=True)
class Cell:
    """One run. `arm` is its method, or variant. With `after`, it tunes that run's winner."""

    name: str
    task: TaskEntry
    arm: str
    model: str | None
    options: Options
    plan: Plan
    after: "Cell | None" = None

    @property
    def calls(self) -> float:
        return self.plan.settings.budget * self.plan.structure.calls_per_candidate

    @property
    def cost(self) -> float:
        costs = [m.cost(TOKENS_IN, TOKENS_OUT) or 0 for m in self.plan.settings.models.values()]
        return self.calls * sum(costs) / max(1, len(costs))


@dataclass(frozen=True)
class Estimate:
    runs: int
    model_calls: int
    cost_usd: float
    cap: float | None

    def document(self) -> dict[str, float]:
        return {"runs": self.runs, "model_calls": self.model_calls, "cost_usd": self.cost_usd}

    def __str__(self) -> str:
        cap = "" if self.cap is None else f" The cap is {dollars(self.cap)}."
        return (
            f"{self.runs} runs, with about {self.model_calls:,} model calls. At {TOKENS_IN:,} "
            f"tokens in and {TOKENS_OUT:,} out a call, they would cost {dollars(self.cost_usd)} "
            f"in all.{cap}"
        )


def estimate(study: Study, cells: list[Cell]) -> Estimate:
    calls, cost = sum(cell.calls for cell in cells), sum(cell.cost for cell in cells)
    return Estimate(len(cells), round(calls), cost, study.max_cost)


def read(path: Path, max_cost: float | None) -> tuple[Study, list[Cell]]:
    """All runs of one seed come before those of the next, so a study cut short is still fair."""
    given = {"name": path.stem} | read_toml(path)
    study = configured(Study, given | ({} if max_cost is None else {"max_cost": max_cost}), "")
    arms = _arms(study, path.parent)
    if len(study.seeds) * len(study.tasks) * len(arms) * len(study.models or [0]) > MOST_RUNS:
        raise InputError(f"{path} asks for more than the limit of {MOST_RUNS:,} runs.")
    if len({frozenset(model.scores) for model in study.models}) > 1:
        raise InputError("Every model needs `scores` on the same benchmarks, or none may have any.")
    cells = [
        cell
        for seed in study.seeds
        for task in study.tasks
        for arm, options in arms.items()
        for cell in _cells(study, path.parent, task, arm, options | {"seed": seed})
    ]
    seen: set[str] = set()
    for cell in cells:
        if cell.name in seen:
            raise InputError(f"Two runs would be named {cell.name}. Is something listed twice?")
        seen.add(cell.name)
    return study, cells


def slug(text: str) -> str:
    """One part of a run's name."""
    return re.sub(r"[^\w+-]+", "-", text).strip("-")


def arm_of(method: str) -> str:
    """A method's file goes by its name, without the folder and the suffix."""
    return Path(method).name.removesuffix(".py")


def _arms(study: Study, folder: Path) -> dict[str, Options]:
    """A setting such as `pathwise.steps` is for that method. A variant with none is for each."""
    given, variants = flatten(study.settings), {n: flatten(it) for n, it in study.variants.items()}
    named = (str(it["method.name"]) for it in variants.values() if "method.name" in it)
    names = {*METHODS, *map(arm_of, [*study.methods, *named])}

    def plain(method: str) -> Options:
        shared = {key: v for key, v in given.items() if key.rpartition(".")[0] not in names}
        own = {f"method.{key}": v for key, v in section(given, f"{arm_of(method)}.").items()}
        return shared | own | {"method.name": method}

    arms = {arm_of(method): plain(method) for method in study.methods}
    if len(arms) < len(set(study.methods)):
        raise InputError("Two of the study's methods have one name. Rename a file.")
    for name, changes in variants.items():
        if "method.name" in changes:
            arms[name] = plain(str(changes["method.name"])) | changes
        else:
            arms |= {f"{arm_of(it)}+{name}": plain(it) | changes for it in study.methods}
    if not arms:
        raise InputError('The study has no method. Add, say: methods = ["sample", "simpleevol"]')
    for key in "seed", "max_cost", "model.name":
        if any(key in options for options in arms.values()):
            raise InputError(f"In a study, {key} is no setting: use seeds, max_cost and models.")
    return {name: placed(options, folder) for name, options in arms.items()}


def _cells(study: Study, folder: Path, task: TaskEntry, arm: str, options: Options) -> list[Cell]:
    place = (
        task.name if task.name in BUILT_IN + PROBLEMS or not (folder / task.name).exists() else None
    )
    if paths := options.get("instances"):
        listed = paths if isinstance(paths, list) else [paths]
        options = options | {"instances": [folder / str(each) for each in listed]}

    def cell(arm: str, model: str | None, options: Options, after: Cell | None = None) -> Cell:
        plan = plan_run(place or str(folder / task.name), options)
        parts = study.name, plan.task.name, arm, model, f"s{options['seed']}"
        name = ".".join(slug(part) for part in parts if part)
        if after:  # A larger budget may give another winner.
            name += f".of{after.plan.settings.budget}"
        require_prices(plan.settings.amended({"max_cost": 0}), "A study's cost cannot be capped")
        return Cell(name, task, arm, model, options, plan, after)

    if options["method.name"] == "tune":
        unaided = {
            k: v
            for k, v in options.items()
            if not k.startswith(("model.", "roles.", "method.facts", "method.prompts"))
        }
        return [cell(arm, None, unaided | {"tune": 0})]
    if not study.models:
        raise InputError('The study has no model. Add, say: models = ["local"]')
    cells = []
    for model in study.models:
        own = flatten({"model": model.model_dump(exclude={"scores"})})
        cells.append(search := cell(arm, model.name, options | own))
        if study.tune_winners:
            kept = ("task.", "method.select", "instances", "seed", "sandbox", "dask")
            tuning = {key: value for key, value in options.items() if key.startswith(kept)}
            tuning |= {"method.name": "tune", "budget": study.tune_winners}
            cells.append(cell(f"{arm}+tuned", model.name, tuning, search))
    return cells
