"""Checks that this machine can run a search."""

import asyncio
import os
import sys
from collections.abc import Iterator
from typing import Literal, NamedTuple

from heuristry import __version__, kernels
from heuristry.api import score
from heuristry.core import machine
from heuristry.errors import HeuristryError, StoreError
from heuristry.evaluation import compiler
from heuristry.events.log import Log, run_names
from heuristry.events.server import binary
from heuristry.events.store import Store
from heuristry.llm import local
from heuristry.sandbox.confinement import mechanism
from heuristry.tasks.builtin.catalogue import built_in

_MB = 1 << 20
Level = Literal["ok", "warning", "failed"]


class Check(NamedTuple):
    name: str
    status: Level
    detail: str


def examine() -> Iterator[Check]:
    yield Check("version", "ok", f"heuristry {__version__} on Python {sys.version.split()[0]}")
    checks = {"kernels": _kernels, "sandbox": _sandbox, "store": _store, "model": _model}
    checks |= {"machine": _machine, "compiler": _compiler, "sizes": _sizes}
    for name, check in checks.items():
        try:
            yield Check(name, *check())
        except HeuristryError as error:
            yield Check(name, "failed", str(error))


def _kernels() -> tuple[Level, str]:
    return ("warning", why) if (why := kernels.shortfall()) else ("ok", "compiled")


def _sandbox() -> tuple[Level, str]:
    code = built_in("tsp-construct")().baseline_source()
    result = asyncio.run(score.evaluate("tsp-construct", code, {"task.count": 1}))
    if result["status"] != "ok":
        return "failed", f"A correct program fails in it: {result['error']}"
    if os.environ.get("HEURISTRY_SANDBOX") == "off":
        return "warning", "HEURISTRY_SANDBOX is off: candidates can reach your files and network."
    if mechanism() == "bubblewrap":
        return "ok", "bubblewrap and seccomp confine candidates, since there is no Landlock"
    return "ok", "Landlock and seccomp confine candidates"


def _machine() -> tuple[Level, str]:
    share = f"{machine.cores()} cores and {machine.memory_mb():,} MB may be used"
    return "ok", f"{share}, so {machine.workers()} candidates are scored at once"


def _compiler() -> tuple[Level, str]:
    if found := compiler.find():
        return "ok", f"{found} builds whole solvers"
    return "warning", "There is none for C++, so whole solvers are in Python. Install g++."


def _sizes() -> tuple[Level, str]:
    with Store() as store:
        sizes = {name: Log(store, name).size() for name in run_names(store)}
        detail = f"the runs hold {sum(sizes.values()) / _MB:,.1f} MB of the server's memory"
        if store.server:
            on_disk = sum(size for size, _ in store.server.files().values())
            detail += f", and {on_disk / _MB:,.1f} MB of disk"
    if largest := sorted(sizes, key=sizes.__getitem__, reverse=True)[:3]:
        listed = ", ".join(f"{name} ({sizes[name] / _MB:,.1f} MB)" for name in largest)
        detail += f". The largest: {listed}. `heuristry archive` moves runs to files."
    return "warning" if sum(sizes.values()) > machine.memory_mb() * _MB / 4 else "ok", detail


def _store() -> tuple[Level, str]:
    with Store() as store:
        remarks = []
        try:
            store.call("PING")
        except StoreError:
            if not (store.server and (repair := store.server.repair())):
                raise
            remarks.append(repair)
        detail = f"{len(run_names(store))} runs in {store.place}"
        detail += f", served by {binary()}" if store.server else ""
        remarks += store.risks()
    return ("warning", f"{detail}. {' '.join(remarks)}") if remarks else ("ok", detail)


def _model() -> tuple[Level, str]:
    variables = "HEURISTRY_MODEL", "OPENAI_API_KEY", "OPENAI_BASE_URL"
    facts = [f"{name} is set" for name in variables if os.environ.get(name)]
    facts += ["--model local is installed"] if local.is_installed() else []
    cure = (
        "A search needs one, and `solve` does not. Set OPENAI_API_KEY, install the `local` extra, "
        "or give --base-url, --model command:PROGRAM or --model folder:PATH."
    )
    return ("ok", "; ".join(facts)) if facts else ("warning", cure)
