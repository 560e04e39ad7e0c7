"""Settings as users give them: dotted keys from a file, `--set` and flags."""

import difflib
import os
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from heuristry.errors import InputError

Options = dict[str, Any]
ModelT = TypeVar("ModelT", bound=BaseModel)

LONGEST_TEXT_FILE = 1 << 20


def read_text(path: Path, limit: int = LONGEST_TEXT_FILE) -> str:
    """A program, a solution or a settings file of the user's."""
    try:
        return read_bytes(path, limit).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            is_too_large = os.fstat(file.fileno()).st_size > limit
            content = b"" if is_too_large else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if is_too_large or len(content) > limit:
        raise InputError(f"{path} is larger than the limit of {limit >> 20} MB.")
    return content


def gather(config: Path | None, assignments: Iterable[str], flags: Mapping[str, Any]) -> Options:
    """Flags override `--set`, which overrides the file."""
    options: Options = {}
    if config:
        try:
            options = flatten(tomllib.loads(read_text(config)))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{config} is not valid TOML: {error}.") from error
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, as in task.timeout=30, not {assignment!r}.")
        options |= flatten({key.strip(): value.strip()})
    return options | flatten(flags)


def flatten(nested: Mapping[str, Any], prefix: str = "") -> Options:
    options: Options = {}
    for name, value in nested.items():
        key = prefix + name
        if isinstance(value, Mapping):
            options |= flatten(value, f"{key}.")
        elif value is not None:
            options[f"{key}.name" if key in ("model", "method") else key] = value
    return options


def section(options: Options, prefix: str) -> Options:
    return {key.removeprefix(prefix): v for key, v in options.items() if key.startswith(prefix)}


def keys_of(model: type[BaseModel], prefix: str) -> list[str]:
    return [prefix + name for name in model.model_fields]


def require_known(names: Iterable[str], known: Iterable[str], kind: str) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            nearest = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
            choices = f" The choices are {', '.join(known)}." if len(known) <= 12 else ""
            raise InputError(f"Unknown {kind} {name!r}. Did you mean {nearest}?{choices}")


def validated(model: type[ModelT], values: Options, prefix: str) -> ModelT:
    try:
        return model(**values)
    except ValidationError as error:
        raise explained(error, prefix) from None


def configured(model: type[ModelT], values: Mapping[str, Any], prefix: str) -> ModelT:
    """A section of settings, in which an unknown key is an error."""
    require_known((prefix + name for name in values), keys_of(model, prefix), "setting")
    return validated(model, dict(values), prefix)


def explained(error: ValidationError, prefix: str) -> InputError:
    """Name the key and the rule, but not the value, which may be a misplaced secret."""
    problem = error.errors()[0]
    key = (prefix + "".join(map(str, problem["loc"][:1]))).rstrip(".")
    rule = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return InputError(f"The setting {key} is not valid: {rule}.")
