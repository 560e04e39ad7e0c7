"""From a user's options to the settings that a run records."""

import os
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from heuristry import __version__
from heuristry.errors import InputError
from heuristry.events.types import FORMAT, Event, RunStarted
from heuristry.llm.local import DEFAULT, DEFAULT_NEEDS
from heuristry.llm.settings import OPENAI_URL, ModelSettings, completed
from heuristry.methods import METHODS
from heuristry.methods.candidates import proposal
from heuristry.options import Options, explained, keys_of, require_known, section, validated
from heuristry.projections.state import State
from heuristry.tasks.catalogue import TASKS, TaskSpec, describe

_NO_MODEL = f"""No model is chosen. Give one of these, or set HEURISTRY_MODEL:
  --model local                    {DEFAULT} on this machine: free, with no key;
                                   {DEFAULT_NEEDS}
  --model gpt-5-mini               a model at OpenAI, with the key in OPENAI_API_KEY
  --model NAME --base-url URL      any server that speaks Chat Completions"""
_PRICES = "input_price", "output_price"


class RunSettings(BaseModel):
    """The settings outside any section. All but the seed can change when a run resumes."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    budget: int = Field(50, ge=1, le=10**7)
    max_cost: float | None = Field(None, ge=0)
    max_time: float | None = Field(None, gt=0)
    target: float | None = None
    beat: float | None = None
    seed: int = Field(0, ge=0, lt=2**63)
    sandbox: Literal["on", "off"] = "on"


def opening(task_name: str, options: Options, start: str | None) -> list[Event]:
    """The first commit of a new run. `start` is the source of candidate 0."""
    options = _with_environment(options, "model.name", "sandbox")
    require_known([task_name], TASKS, "task")
    method_name = str(options.pop("method.name", "simpleevol"))
    require_known([method_name], METHODS, "method")
    method = METHODS[method_name]
    known = keys_of(TASKS[task_name], "task.") + keys_of(method.settings, "method.")
    require_known(options, [*_amendable_keys(method.roles), *known, "seed"], "setting")

    task = validated(TASKS[task_name], section(options, "task."), "task.")
    method_settings = validated(method.settings, section(options, "method."), "method.")
    settings = {
        **_run_settings(options).model_dump(),
        "task": task.model_dump(),
        "method": method_settings.model_dump(),
        **_model_settings(method.roles, options, os.environ.get("OPENAI_BASE_URL") or OPENAI_URL),
    }
    _check_models(settings)
    started = RunStarted(
        FORMAT, __version__, method.name, method.revision, describe(task), settings
    )
    if start is None:
        return [started]
    return [started, proposal(0, "start", "start", start, "The heuristic that the run began with.")]


def amendment(state: State, options: Options) -> dict[str, Any]:
    """The settings that change when a run resumes with these options."""
    old, roles = state.settings, METHODS[state.method].roles
    options = _with_environment(options, "sandbox")
    if fixed := [key for key in options if key.startswith(("task.", "method.")) or key == "seed"]:
        raise InputError(f"{fixed[0]} cannot change within a run. Start a new run.")
    require_known(options, _amendable_keys(roles), "setting")

    given = dict(old["given"])
    for name in {key for key in options if key.endswith((".name", ".model"))}:
        if options[name] != given.get(name):  # Prices belong to the model that they were set for.
            for price in _PRICES:
                given.pop(f"{name.rpartition('.')[0]}.{price}", None)
    # The key in the environment goes with the endpoint in the environment.
    endpoint = os.environ.get("OPENAI_BASE_URL") or old["endpoint"]
    new = old | _run_settings(old | options).model_dump()
    if any("." in key for key in options) or endpoint != old["endpoint"]:
        new |= _model_settings(roles, given | options, endpoint)
    _check_models(new)
    return {key: value for key, value in new.items() if value != old[key]}


def task_spec(state: State, changes: dict[str, Any]) -> TaskSpec:
    """The run's task, if it still scores as it did."""
    settings, then = state.settings | changes, state.task
    spec = TaskSpec(then["name"], settings["task"], confined=settings["sandbox"] == "on")
    now = describe(spec.build())
    if (now["version"], now["instances"]) != (then["version"], then["instances"]):
        raise InputError(
            f"The scoring of {then['name']} has been corrected since this run began, so new "
            "scores would not compare with its old ones. Start a new run from its best "
            "candidate, with --start."
        )
    return spec


def trial_spec(task_name: str, options: Options) -> tuple[TaskSpec, int]:
    """The task and the seed of one evaluation outside any run."""
    options = _with_environment(options, "sandbox")
    require_known([task_name], TASKS, "task")
    require_known(options, [*keys_of(TASKS[task_name], "task."), "seed", "sandbox"], "setting")
    task = validated(TASKS[task_name], section(options, "task."), "task.")
    settings = _run_settings(options)
    return TaskSpec(task_name, task.model_dump(), settings.sandbox == "on"), settings.seed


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


def _check_models(settings: dict[str, Any]) -> None:
    for model in settings["models"].values():
        if settings["max_cost"] is not None and model["input_price"] is None:
            raise InputError(
                f"--max-cost cannot be kept, since {model['name']} has no known price. Give its "
                "prices in USD a million tokens: --set model.input_price=X "
                "--set model.output_price=Y."
            )
        if model["base_url"] == OPENAI_URL and not os.environ.get(model["key_env"]):
            raise InputError(
                f"{model['name']} would be called at OpenAI, but {model['key_env']} is not set. "
                "Set it, name another server with --base-url, or use --model local."
            )
