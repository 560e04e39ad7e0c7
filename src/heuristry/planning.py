"""From a user's options to the settings that a run records."""

import copy
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from heuristry import __version__, sources
from heuristry.errors import InputError
from heuristry.events.types import RunStarted
from heuristry.llm.local import DEFAULT, DEFAULT_NEEDS
from heuristry.llm.settings import OPENAI_URL, ModelSettings, completed, is_local
from heuristry.logs import log
from heuristry.methods import METHODS
from heuristry.methods.method import Method
from heuristry.options import Options, explained, gather, keys_of, require_known, section, validated
from heuristry.projections.state import State
from heuristry.tasks.spec import TaskSpec

_NO_MODEL = f"""No model is chosen. Give one of these, or set HEURISTRY_MODEL:
  --model local                    {DEFAULT} on this machine: free, with no key;
                                   {DEFAULT_NEEDS}
  --model gpt-5-mini               a model at OpenAI, with the key in OPENAI_API_KEY
  --model NAME --base-url URL      any server that speaks Chat Completions"""
_PORTABLE = "name", "model", "temperature", "max_tokens", "brevity", "reasoning_effort"
_REMOTE_ONLY = "base_url", "key_env", "reasoning_effort", "concurrency", "rate"
_TRUSTING = "sandbox", "dask", "read", "env", "base_url", "key_env"
_PRICES = "input_price", "output_price"


class RunSettings(BaseModel):
    """The settings outside any section. All but the seed can change when a run resumes."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    budget: int = Field(50, ge=1, le=10**7)
    tune: int = Field(0, ge=0, le=10_000)
    max_cost: float | None = Field(None, ge=0)
    max_time: float | None = Field(None, gt=0)
    target: float | None = None
    beat: float | None = None
    seed: int = Field(0, ge=0, lt=2**63)
    sandbox: Literal["on", "off"] = "on"
    dask: Annotated[
        str | None, BeforeValidator(lambda given: None if given == "off" else given)
    ] = None


@dataclass(frozen=True)
class Plan:
    """A run that is yet to start. Its task's settings are checked when a worker loads it."""

    task: TaskSpec
    method: Method[Any]
    settings: dict[str, Any]

    def started(self, description: dict[str, Any]) -> RunStarted:
        task = {key: value for key, value in description.items() if key != "settings"}
        settings = self.settings | {"task": description["settings"]}
        return RunStarted(__version__, self.method.name, self.method.revision, task, settings)


def plan(task: str, options: Options, served: bool = False) -> Plan:
    patience = {"model.patient": True} if served else {}
    options = _with_environment(patience | _beside(task), "model.name", "sandbox") | options
    spec = sources.gather(task, options, _run_settings(options).sandbox == "on")
    method = _method(options.pop("method.name", None), spec)
    run = _run_settings({"budget": method.budget} | options)
    _require_tunable(method.name, run.tune)
    known = [
        *_amendable_keys(method.roles),
        *keys_of(method.settings, "method."),
        "seed",
        "instances",
    ]
    require_known((key for key in options if not key.startswith("task.")), known, "setting")
    settings = {
        **run.model_dump(),
        "method": validated(method.settings, section(options, "method."), "method.").model_dump(),
        **_model_settings(method.roles, options, os.environ.get("OPENAI_BASE_URL") or OPENAI_URL),
    }
    require_prices(settings)
    if (models := settings["models"].values()) and all(is_local(m["name"]) for m in models):
        for key in (key for key in options if key.rpartition(".")[2] in _REMOTE_ONLY):
            log.warning(f"The setting {key} does not apply to a local model.")
    return Plan(spec, method, settings)


def amendment(state: State, options: Options, fork: bool = False) -> dict[str, Any]:
    """The settings that change when a run resumes, or is forked, with these options."""
    old, roles = state.settings, METHODS[state.method].roles
    allowed = _amendable_keys(roles) + ["seed"] * fork
    for key in options:
        if key not in allowed and key.partition(".")[0] in ("task", "method", "seed", "instances"):
            raise InputError(f"{key} cannot change within a run. Start a new run.")
    require_known(options, allowed, "setting")
    if "budget" in options and _run_settings(old | options).budget < state.budget.evaluations:
        raise InputError(
            f"--budget is the run's total, and {state.budget.evaluations} are spent already."
        )

    _require_tunable(state.method, _run_settings(old | options).tune)
    given = dict(old["given"])
    for name in {key for key in options if key.endswith((".name", ".model"))}:
        if options[name] != given.get(name):  # Prices belong to the model that they were set for.
            for price in _PRICES:
                given.pop(f"{name.rpartition('.')[0]}.{price}", None)
    # The key in the environment goes with the endpoint in the environment.
    endpoint = os.environ.get("OPENAI_BASE_URL") or old["endpoint"]
    new = old | _run_settings(old | options).model_dump()
    if any("." in key for key in options) or endpoint != old["endpoint"] or not old["models"]:
        new |= _model_settings(roles, given | options, endpoint)
    return {key: value for key, value in new.items() if value != old.get(key)}


def resumption(state: State, options: Options, is_foreign: bool) -> dict[str, Any]:
    """As `amendment`. Settings that came from a file choose no address, key, price or sandbox."""
    options = _with_environment(options, "sandbox")
    old = state.settings
    if is_foreign:
        state = copy.copy(state)
        safe: Options = {"endpoint": OPENAI_URL, "models": {}, "sandbox": "on", "dask": None}
        state.settings = old | safe | {"given": _harmless(old, options)}
    new = state.settings | amendment(state, options)
    require_prices(new)
    return {key: value for key, value in new.items() if value != old.get(key)}


def trial(task: str, options: Options) -> tuple[TaskSpec, int]:
    """The task and the seed of one evaluation outside any run."""
    beside = {key: value for key, value in _beside(task).items() if key.startswith("task.")}
    options = _with_environment(beside | options, "sandbox")
    require_known(
        (key for key in options if not key.startswith("task.")),
        ["seed", "sandbox", "instances"],
        "setting",
    )
    run = _run_settings(options)
    return sources.gather(task, options, run.sandbox == "on"), run.seed


def _harmless(theirs: dict[str, Any], options: Options) -> Options:
    """The model settings of an imported run that are kept."""
    given = {k: v for k, v in theirs["given"].items() if k.rpartition(".")[2] in _PORTABLE}
    if "model.name" in options:
        return {key: value for key, value in given.items() if not key.startswith("roles.")}
    addresses = {model["base_url"] for model in theirs["models"].values()} - {None, OPENAI_URL}
    if "model.base_url" in options or os.environ.get("OPENAI_BASE_URL"):
        addresses = set()
    if doubtful := sorted(addresses) + [v for v in given.values() if str(v).startswith("local:")]:
        raise InputError(
            f"This run was imported, and names {doubtful[0]}. Only you may choose an endpoint "
            "or weights: give --base-url, or --model."
        )
    return given


def _beside(task: str) -> Options:
    """A problem in OpenEvolve's form is confined whole, so its settings may not loosen that."""
    options = gather(file := sources.settings_file(task), (), {})
    if file and sources.is_folder_problem(file.parent):
        for key in (key for key in options if key.rpartition(".")[2] in _TRUSTING):
            raise InputError(f"{file} may not set {key}. Give it with --set or --config.")
    return options


def _method(name: object, task: TaskSpec) -> Method[Any]:
    is_mip = task.kind == "mip"
    name = str(name or ("automip" if is_mip else "simpleevol"))
    require_known([name], METHODS, "method")
    if is_mip != (name == "automip"):
        raise InputError("The method automip takes a model file, and no other method does.")
    return METHODS[name]


def _require_tunable(method: str, trials: int) -> None:
    if trials and method == "automip":
        raise InputError("--tune is for heuristics, and does nothing for a MIP model.")
    if trials and method == "tune":
        raise InputError("The method tune takes its number of trials from --budget, not --tune.")


def _with_environment(options: Options, *keys: str) -> Options:
    variables = {"model.name": "HEURISTRY_MODEL", "sandbox": "HEURISTRY_SANDBOX"}
    return {key: value for key in keys if (value := os.environ.get(variables[key]))} | options


def _run_settings(options: Options) -> RunSettings:
    return validated(
        RunSettings, {k: options[k] for k in RunSettings.model_fields if k in options}, ""
    )


def _amendable_keys(roles: Sequence[str]) -> list[str]:
    keys = [key for key in keys_of(RunSettings, "") if key != "seed"]
    keys += keys_of(ModelSettings, "model.")
    for role in roles:
        keys += [key.replace(".name", ".model") for key in keys_of(ModelSettings, f"roles.{role}.")]
    return keys


def _model_settings(roles: Sequence[str], options: Options, endpoint: str) -> dict[str, Any]:
    """Each role's model in full, beside what the user gave, which a resume builds on."""
    models = {}
    for role in roles:
        shared, own = section(options, "model."), section(options, f"roles.{role}.")
        if "model" in own:
            own["name"] = own.pop("model")
            if own["name"] != shared.get("name"):
                shared = {key: value for key, value in shared.items() if key not in _PRICES}
        if "name" not in shared | own:
            raise InputError(_NO_MODEL)
        model = validated(ModelSettings, shared | own, f"roles.{role}." if own else "model.")
        try:
            models[role] = completed(model, endpoint).model_dump()
        except ValidationError as error:
            raise explained(error, "OPENAI_BASE_URL, or model.") from None
    given = {key: value for key, value in options.items() if key.startswith(("model.", "roles."))}
    in_use = any(model["base_url"] == endpoint.rstrip("/") for model in models.values())
    return {"models": models, "given": given, "endpoint": endpoint if in_use else OPENAI_URL}


def require_prices(settings: dict[str, Any], loss: str = "--max-cost cannot be kept") -> None:
    for model in settings["models"].values():
        if settings["max_cost"] is not None and model["input_price"] is None:
            raise InputError(
                f"{loss}, since {model['name']} has no known price. Set model.input_price and "
                "model.output_price, in USD a million tokens."
            )


def require_keys(settings: dict[str, Any]) -> None:
    for model in settings["models"].values():
        if model["base_url"] == OPENAI_URL and not os.environ.get(model["key_env"]):
            raise InputError(
                f"{model['name']} would be called at OpenAI, but {model['key_env']} is not set. "
                "Set it, name another server with --base-url, or use --model local."
            )
