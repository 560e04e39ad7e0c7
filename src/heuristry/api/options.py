"""Settings as a command line gives them."""

from collections.abc import Iterable
from pathlib import Path

from heuristry.core.files import read_text, read_toml
from heuristry.core.options import Options, flatten
from heuristry.errors import InputError

_LISTS = "task.columns", "task.ignore"  # Errors ask for their items one at a time.


def gather(
    assignments: Iterable[str] | None = None,
    config: Path | None = None,
    *,
    base_url: str | None = None,
    describe: Path | None = None,
    **flags: object,
) -> Options:
    """Flags override `--set`, which overrides the file."""
    options = flatten(read_toml(config)) if config else {}
    listed: dict[str, list[str]] = {}
    for assignment in assignments or ():
        key, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, as in task.timeout=30, not {assignment!r}.")
        key, value = key.strip(), value.strip()
        if key in _LISTS:
            listed.setdefault(key, []).append(value)
        options |= flatten({key: ",".join(listed.get(key, [value]))})
    dotted = {"model.base_url": base_url, "task.description": describe and read_text(describe)}
    return options | flatten(flags | dotted)
