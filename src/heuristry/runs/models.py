"""Which model, or which ensemble of models, plays each role.

A model's settings come in layers: `model.*`, then `roles.ROLE.*`, and then for a member of an
ensemble, `ensemble.MEMBER.*` under either of those.
"""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import ValidationError

from heuristry.core.logs import log
from heuristry.core.options import Options, explained, section, validated
from heuristry.core.settings import OPENAI_URL, ModelSettings, Route, Settings, route_of
from heuristry.errors import InputError
from heuristry.llm.defaults import completed
from heuristry.llm.local import DEFAULT, DEFAULT_NEEDS
from heuristry.llm.text import without_secrets

_NO_MODEL = f"""No model is chosen. Give one of these, or set HEURISTRY_MODEL:
  --model NAME                     a model at OpenAI, with the key in OPENAI_API_KEY
  --model NAME --base-url URL      any server that speaks Chat Completions
  --model "command:PROGRAM ARGS"   a program that reads a prompt and prints the reply
  --model folder:PATH              prompts and replies as files, for a chat window
  --model local                    {DEFAULT} on this machine: free, with no key;
                                   {DEFAULT_NEEDS}"""
_PORTABLE = "name", "model", "temperature", "max_tokens", "brevity", "reasoning_effort", "weight"
_PRICES = "input_price", "output_price"
_OF_A_SERVER = "base_url", "key_env", "reasoning_effort"
_WITHOUT_EFFECT = {
    "http": (),
    "local": (*_OF_A_SERVER, "concurrency", "rate"),
    "command": (*_OF_A_SERVER, "temperature"),
    "folder": (*_OF_A_SERVER, "temperature", "concurrency", "rate", "timeout", "retries"),
}


class NoModelError(InputError):
    """The user has named no model."""


def keys(roles: Sequence[str], options: Options) -> list[str]:
    """Every key that may be set, for the members that the options name."""
    fields, found = list(ModelSettings.model_fields), []
    for prefix in "model.", *(f"roles.{role}." for role in roles):
        own = [_name_key(prefix), *(prefix + f for f in fields if f not in ("name", "weight"))]
        members = _members(options, prefix) or ["MEMBER"]
        found += own + [f"{prefix}ensemble.{member}.{f}" for member in members for f in fields]
    return found


def chosen(roles: Sequence[str], options: Options, endpoint: str = OPENAI_URL) -> Options:
    """The `models`, `given` and `endpoint` of a run's settings."""
    # The key in the environment goes with the endpoint in the environment.
    endpoint, models = os.environ.get("OPENAI_BASE_URL") or endpoint, {}
    given = {k: _anchored(k, v) for k, v in options.items() if k.startswith(("model.", "roles."))}
    for role in roles:
        for key, prefix, fields in _layered(given, role):
            try:
                models[key] = completed(validated(ModelSettings, fields, prefix), endpoint)
            except ValidationError as error:
                raise explained(error, "OPENAI_BASE_URL, or model.") from None
        if not any(model.weight for key, model in models.items() if key.split("/")[0] == role):
            raise InputError(f"Every member of the {role}'s ensemble has a weight of 0.")
    models = {key: model for key, model in models.items() if model.weight}
    in_use = any(model.base_url == endpoint.rstrip("/") for model in models.values())
    return {"models": models, "given": given, "endpoint": endpoint if in_use else OPENAI_URL}


def updated(given: Options, options: Options) -> Options:
    """Newer options over older. A model's name and an ensemble replace each other."""
    dropped: list[str] = []
    for key, value in options.items():
        prefix, is_member, _ = key.partition("ensemble.")
        if is_member:
            dropped.append(_name_key(prefix))
        if _is_name(key):
            own = key.rpartition(".")[0]
            # Prices belong to the model that they were set for.
            dropped += [f"{own}.{price}" for price in _PRICES if value != given.get(key)]
            dropped.append(f"{own}.ensemble.")
    return {k: v for k, v in given.items() if not k.startswith(tuple(dropped))} | options


def portable(theirs: Settings, options: Options) -> Options:
    """The model settings of an imported run that are kept."""
    given = {k: v for k, v in theirs.given.items() if k.rpartition(".")[2] in _PORTABLE}
    if "model.name" in options:
        return {k: v for k, v in given.items() if re.fullmatch(r"model\.\w+", k)}
    addresses = {str(m.base_url) for m in theirs.models.values() if m.base_url} - {OPENAI_URL}
    if "model.base_url" in options or os.environ.get("OPENAI_BASE_URL"):
        addresses = set()
    kept = {k: v for k, v in updated(given, options).items() if k not in options}
    own = [name for name in naming(kept, "local", "command", "folder").values() if name != "local"]
    if doubtful := sorted(addresses) + own:
        raise InputError(
            f"This run was imported, and names {doubtful[0]}. Only you may choose an endpoint, a "
            "command, a folder or weights: give --base-url, or --model."
        )
    return given


def naming(options: Options, *routes: Route) -> Options:
    """The options that name a model on one of these routes, or with none given, on any."""
    named = {key: value for key, value in options.items() if _is_name(key)}
    return {k: v for k, v in named.items() if not routes or route_of(str(v)) in routes}


def warn_of_idle(settings: Settings) -> None:
    """Say which of the user's settings no model of the run has a use for."""
    routes = {model.route for model in settings.models.values()}
    for key in settings.given:
        if routes and all(key.rpartition(".")[2] in _WITHOUT_EFFECT[route] for route in routes):
            log.warning(f"The setting {key} does not apply to a {' or '.join(routes)} model.")
        elif _is_name(key) and _members(settings.given, prefix := key.rpartition(".")[0] + "."):
            log.warning(f"{key} is set, so {prefix}ensemble is not used.")


def _layered(given: Options, role: str) -> Iterator[tuple[str, str, Options]]:
    """For each model of the role: its key, the prefix of its own settings, and all its settings."""
    fields: Options = {}
    members: list[str] = []
    for prefix in "model.", f"roles.{role}.":
        own = {key: value for key, value in section(given, prefix).items() if "." not in key}
        if "model" in own:
            own["name"] = own.pop("model")
        ensemble = [f"{prefix}ensemble.{member}." for member in _members(given, prefix)]
        members = [] if "name" in own else ensemble or members
        fields = _over(fields, own)
    if not members and "name" not in fields:
        raise NoModelError(_NO_MODEL)
    if not members:
        yield role, prefix if own else "model.", fields
    for prefix in members:
        if "name" not in (own := section(given, prefix)):
            raise InputError(f"A member of an ensemble needs a model. Set {prefix}name.")
        yield f"{role}/{prefix.split('.')[-2]}", prefix, _over(fields, own)


def _over(shared: Options, own: Options) -> Options:
    """One model's price is not another's."""
    is_other = own.get("name", shared.get("name")) != shared.get("name", own.get("name"))
    return {k: v for k, v in shared.items() if not (is_other and k in _PRICES)} | own


def _members(options: Options, prefix: str) -> list[str]:
    return sorted({key.partition(".")[0] for key in section(options, f"{prefix}ensemble.")})


def _name_key(prefix: str) -> str:
    return prefix + ("name" if prefix == "model." else "model")


def _is_name(key: str) -> bool:
    return key.startswith(("model.", "roles.")) and key.endswith((".name", ".model"))


def _anchored(key: str, value: object) -> object:
    """A folder or a program by its whole path, so that a run resumes from anywhere."""
    route, _, argument = str(value).partition(":")
    if not naming({key: value}, "command", "folder"):
        return value
    if without_secrets(argument) != argument:
        raise InputError(f"{key} holds a key, and would be stored. Pass it in the environment.")
    try:
        program, *arguments = shlex.split(argument) if route == "command" else [argument.strip()]
    except ValueError:
        program = ""
    if not program:
        raise InputError(f"{key} must be folder:PATH, or command:PROGRAM with its quotes closed.")
    whole = str(Path(program).expanduser().absolute())
    if route == "folder":
        return f"folder:{whole}"
    return (
        value
        if "/" not in program or whole == program
        else f"command:{shlex.join([whole, *arguments])}"
    )
