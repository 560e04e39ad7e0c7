"""From a user's options to a run's settings, when it starts and when it resumes."""

import os
from collections.abc import Sequence

from heuristry.core.logs import log
from heuristry.core.options import Options, configured, require_known, validated
from heuristry.core.settings import OPENAI_URL, Settings, TopLevel
from heuristry.errors import InputError
from heuristry.events.types import Event, RunAmended
from heuristry.methods.catalogue import METHODS, method_of
from heuristry.methods.rounds.calling import settings_model
from heuristry.projections.state import State
from heuristry.runs import models, own_methods, own_prompts

_REVISABLE = "method.name", "method.prompts"
_VARIABLES = {"model.name": "HEURISTRY_MODEL", "sandbox": "HEURISTRY_SANDBOX"}


def environment(*keys: str) -> Options:
    return {key: value for key in keys if (value := os.environ.get(_VARIABLES[key]))}


def top_level(options: Options) -> TopLevel:
    return validated(TopLevel, {k: options[k] for k in TopLevel.model_fields if k in options}, "")


def amendable_keys(roles: Sequence[str], options: Options) -> list[str]:
    return [key for key in TopLevel.model_fields if key != "seed"] + models.keys(roles, options)


def amended(state: State, options: Options, old: Settings | None = None) -> Settings:
    """The settings of a run that resumes with these options."""
    old, roles = _revised(state, old or state.settings, options), method_of(state).roles
    options = {key: it for key, it in options.items() if key not in _REVISABLE}
    allowed = amendable_keys(roles, options)
    for key in options:
        if key not in allowed and key.partition(".")[0] in ("task", "method", "seed", "instances"):
            raise InputError(f"{key} cannot change within a run. Start a new run.")
    require_known(options, allowed, "setting")
    new = old.amended(dict(top_level(dict(old) | options)))
    if "budget" in options and new.budget < state.budget.evaluations:
        raise InputError(f"--budget is the total, and {state.budget.evaluations} are spent.")
    require_tunable(state.method, new.tune)
    has_moved = os.environ.get("OPENAI_BASE_URL") not in (None, "", old.endpoint)
    if any("." in key for key in options) or has_moved or not old.models:
        return new.amended(models.chosen(roles, models.updated(old.given, options), old.endpoint))
    return new


def _revised(state: State, old: Settings, options: Options) -> Settings:
    """With the user's method, or prompts, as they now are."""
    if "method.prompts" in options:
        old = old.amended(
            {"prompts": own_prompts.read(options["method.prompts"], method_of(state))}
        )
    if (given := options.get("method.name")) is None or (
        old.own_method is None and given == state.method
    ):
        return old
    name, own = (None, None) if given in METHODS else own_methods.find(given)
    if not (own and old.own_method) or name != state.method:
        raise InputError(f"The run's method is {state.method}. For another, start a new run.")
    fields = configured(settings_model(own_methods.load(own)), old.method, "method.")
    return old.amended({"own_method": own, "method": fields.model_dump(mode="json")})


def amendment(state: State, new: Settings) -> list[Event]:
    """The event that records new settings, if they differ."""
    changes = new.changes_from(state.settings)
    return [RunAmended(changes)] if changes else []


def resumed(state: State, options: Options, is_foreign: bool) -> Settings:
    """As `amended`. Settings that came from a file choose no address, key, price or code."""
    old, options = state.settings, environment("sandbox") | options
    if is_foreign and old.own_method and "method.name" not in options:
        raise InputError(
            f"This run came from a file, and its method {state.method} is code, which is not run "
            "unless you give it with --method. `heuristry method RUN` prints its source."
        )
    if is_foreign:
        safe: Options = {"endpoint": OPENAI_URL, "models": {}, "sandbox": "on", "dask": None}
        old = old.amended(safe | {"given": models.portable(old, options)})
    new = amended(state, options, old)
    require_prices(new)
    if new.own_method:
        own_methods.load(new.own_method)
    return new


def require_tunable(method: str, trials: int) -> None:
    if trials and method == "automip":
        raise InputError("--tune is for heuristics, and does nothing for a MIP model.")
    if trials and method == "tune":
        raise InputError("The method tune takes its number of trials from --budget, not --tune.")


def require_prices(settings: Settings, loss: str = "--max-cost cannot be kept") -> None:
    for model in settings.models.values():
        if settings.max_cost is not None and model.input_price is None:
            raise InputError(
                f"{loss}, since {model.name} has no known price. Set model.input_price and "
                "model.output_price, in USD a million tokens."
            )


def warn_of_keys(settings: Settings) -> None:
    try:
        require_keys(settings)
    except InputError as error:
        log.warning(str(error))


def require_keys(settings: Settings) -> None:
    for model in settings.models.values():
        if model.base_url == OPENAI_URL and not os.environ.get(model.key_env):
            raise InputError(
                f"{model.name} would be called at OpenAI, but {model.key_env} is not set. "
                "Set it, name another server with --base-url, or use --model local."
            )
