"""The settings that come with a task's folder, and what of them is trusted."""

import os
from pathlib import Path

from heuristry.core.files import read_toml
from heuristry.core.logs import log
from heuristry.core.options import Options, flatten
from heuristry.core.settings import Route
from heuristry.errors import InputError
from heuristry.llm.text import without_secrets
from heuristry.runs import models, own_methods
from heuristry.tasks.locate import settings_file
from heuristry.tasks.own import openevolve, openevolve_config
from heuristry.tasks.spec import BUILT_IN, PROBLEMS

_TRUSTING = "sandbox", "dask", "read", "env", "base_url", "key_env", "prompts"


def placed(options: Options, folder: Path) -> Options:
    """The options of a file in this folder, from which the paths of a method and prompts count."""
    keys = ["method.prompts"] + ["method.name"] * own_methods.is_file(options.get("method.name"))
    return options | {key: folder / str(options[key]) for key in keys if key in options}


def beside_task(task: str, overriding: Options | None = None) -> Options:
    """The task's own settings. They may choose no command to run, unless `overriding` replaces it.

    A problem in OpenEvolve's form is confined whole, so its settings may not loosen that either.
    """
    options = flatten(read_toml(file)) if (file := settings_file(task)) else {}
    is_confined = file is not None and openevolve.is_problem(file.parent)
    refused = [key for key in options if is_confined and key.rpartition(".")[2] in _TRUSTING]
    if is_confined and own_methods.is_file(options.get("method.name")):
        refused.append("a method's file")
    if overriding is not None:
        routes: list[Route] = ["command", "folder"] if is_confined else ["command"]
        in_force = models.naming(models.updated(options, overriding), *routes)
        refused += [f"{key} to {name}" for key, name in in_force.items() if key not in overriding]
    if refused:
        raise InputError(f"{file} may not set {refused[0]}. Give it with --set or --config.")
    return placed(options, file.parent) if file else options


def from_openevolve(task: str, given: Options) -> Options:
    """What an OpenEvolve problem's config.yaml adds to the user's options. The rest is listed."""
    if task in BUILT_IN + PROBLEMS or not openevolve.is_problem(Path(task)):
        return {}
    config = openevolve_config.read(Path(task))
    options = {key: it for key, it in config.options.items() if not key.startswith("task.")}
    unused = config.unused
    if given.get("method.name") == "tune":
        options = {key: value for key, value in options.items() if key == "seed"}
    elif models.naming(given):
        unused = unused + ["its models"] * bool(config.models)
    elif refused := models.naming(config.models, "command", "folder", "local"):
        raise InputError(f"{config.name} may not name {min(refused.values())}. Give --model.")
    elif config.endpoints and not (given.get("model.base_url") or os.getenv("OPENAI_BASE_URL")):
        raise InputError(
            f"{config.name} names the endpoint {without_secrets(config.endpoints[0])}, which would "
            "be sent your key. If you trust it, give it with --base-url."
        )
    else:
        options |= config.models
    if taken := [f"{key}={value}" for key, value in options.items() if key not in given]:
        log.info(f"From {config.name}: {', '.join(taken)}.")
    if unused:
        log.warning(f"Not used from {config.name}: {', '.join(unused)}.")
    return options
