"""A run that is yet to start: its task, its method and its settings."""

from dataclasses import dataclass, replace
from typing import Any

from heuristry import __version__
from heuristry.core.description import TaskDescription
from heuristry.core.options import Options, keys_of, require_known, section, validated
from heuristry.core.settings import OwnMethod, Settings
from heuristry.errors import InputError
from heuristry.events.types import RunStarted
from heuristry.methods import rounds
from heuristry.methods.catalogue import METHODS
from heuristry.methods.engine.method import REVISION, MethodSpec, ModelStructure
from heuristry.methods.rounds.calling import settings_model
from heuristry.methods.scoring import Selection
from heuristry.runs import models, own_methods, own_prompts, settings
from heuristry.runs.task_settings import beside_task, from_openevolve
from heuristry.tasks.locate import locate
from heuristry.tasks.spec import NO_VALIDATION, TaskSpec


@dataclass(frozen=True)
class Plan:
    """Its task's settings are checked when a worker loads the task."""

    task: TaskSpec
    method: MethodSpec[Any]
    settings: Settings

    @property
    def structure(self) -> ModelStructure:
        return self.method.structure(self.method.settings(**self.settings.method))

    def started(self, task: TaskDescription) -> RunStarted:
        method, stored = self.method, self.settings.model_dump() | {"task": task.settings}
        if task.val.count:  # It is a problem's default.
            stored["method"] = stored["method"] | {"select": "val"}
        return RunStarted(__version__, method.name, REVISION, task.stored(), stored)


def plan_run(task: str, options: Options, served: bool = False) -> Plan:
    """`options` override the task's own settings file, which overrides the environment."""
    patience = {"model.patient": True} if served else {}
    defaults = settings.environment("model.name", "sandbox") | patience
    options = models.updated(models.updated(defaults, beside_task(task, options)), options)
    options = from_openevolve(task, options) | options
    spec = locate(task, options, settings.top_level(options).sandbox == "on")
    method, own_method = _method(options.pop("method.name", None), spec)
    folder = options.pop("method.prompts", None) if method.jobs else None
    top = settings.top_level({"budget": method.budget} | options)
    settings.require_tunable(method.name, top.tune)
    known = [*settings.amendable_keys(method.roles, options), *keys_of(method.settings, "method.")]
    _require_known(options, *known, *["method.prompts"] * bool(method.jobs))
    own = validated(method.settings, section(options, "method."), "method.")
    if isinstance(own, Selection) and own.select == "val" and spec.kind == "folder":
        raise InputError(NO_VALIDATION)
    if isinstance(own, Selection):
        spec = replace(spec, validates=own.select == "val" if "method.select" in options else None)
    chosen = models.chosen(method.roles, options)
    chosen |= {
        "own_method": own_method,
        "prompts": own_prompts.read(folder, method) if folder else {},
    }
    sections = {"method": own.model_dump(mode="json"), "task": dict(spec.settings)}
    whole = Settings(**dict(top), **sections, **chosen)
    settings.require_prices(whole)
    models.warn_of_idle(whole)
    return Plan(spec, method, whole)


def plan_evaluation(task: str, options: Options) -> tuple[TaskSpec, int]:
    """The task and the seed of one evaluation outside any run."""
    beside = {key: value for key, value in beside_task(task).items() if key.startswith("task.")}
    options = settings.environment("sandbox") | beside | options
    _require_known(options, "sandbox")
    top = settings.top_level(options)
    return locate(task, options, top.sandbox == "on"), top.seed


def _require_known(options: Options, *known: str) -> None:
    """The `task.*` keys are left to the task."""
    keys = (key for key in options if not key.startswith("task."))
    require_known(keys, ["seed", *known, "instances"], "setting")


def _method(given: object, task: TaskSpec) -> tuple[MethodSpec[Any], OwnMethod | None]:
    is_mip = task.kind == "mip"
    given = given or ("automip" if is_mip else "simpleevol")
    is_built_in = isinstance(given, str) and given in METHODS
    name, own = (str(given), None) if is_built_in else own_methods.find(given)
    if is_mip != (name == "automip"):
        raise InputError("The method automip takes a model file, and no other method does.")
    if own is None:
        return METHODS[name], None
    return rounds.spec(name, settings_model(own_methods.load(own)), own_methods.propose), own
