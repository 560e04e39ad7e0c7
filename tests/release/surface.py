"""What a release offers its users, found by public means alone.

    PYTHONPATH=tests:tests/support python tests/release/surface.py LABEL

writes it to tests/data/surface/LABEL.json. Every later release must offer as much, so a label
that exists is never written again.
"""

import asyncio
import contextlib
import dataclasses
import http.client
import importlib.metadata
import inspect
import json
import math
import os
import sys
import tempfile
import textwrap
import tomllib
import zipfile
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

import typer
from machine import QUICK, Cli, wait_for
from mip_script import model_file
from release.make_stored_runs import ROOT, RUNS, as_json, isolate, output
from scripted import ScriptedModel, by_seed, fenced, power_law, prompt_of

import heuristry
from heuristry.cli import app

SURFACES = ROOT / "tests/data/surface"
FOLDER = ROOT / "examples/circle_spread"
SMALL = {"task.iterations": 2, "task.size": 20, "task.count": 2}
_API = "Run", "open_run", "run", "resume", "evaluate", "run_async", "resume_async", "evaluate_async"


def breaks(old, new, place=""):
    """A sentence for each thing in `old` that `new` no longer offers. Dicts and sets may grow."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from breaks(value, new[key], f"{place}{key}: ")
            else:
                yield f"{place}{key} is missing"
        for key, value in new.items():
            if key not in old and isinstance(value, str) and value.endswith("required"):
                yield f"{place}{key} is new, and required"
    elif isinstance(new, set):
        yield from (f"{place}{each} is missing" for each in sorted(set(old) - new))
    elif old != new and not (type(old) is type(new) is float and math.isclose(old, new)):
        yield f"{place}was {old!r}, and is {new!r}"


def paths(document, opaque=(), prefix=""):
    """Key paths, as in `edges[].child`. Under an `opaque` key, the keys are data, and become *."""
    if isinstance(document, list):
        return {path for each in document for path in paths(each, opaque, f"{prefix}[]")}
    found = set()
    for key, value in document.items() if isinstance(document, dict) else ():
        name = "*" if prefix.rpartition(".")[2] in opaque else key
        path = f"{prefix}.{name}" if prefix else name
        found |= {path} | paths(value, opaque, path)
    return found


def parameters(function):
    found = {}
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        kind = each.kind.description + f" {position}" * (each.kind <= each.POSITIONAL_OR_KEYWORD)
        if each.default is not each.empty:
            kind += f", default {each.default!r}"
        elif each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            kind += ", required"
        found[each.name] = kind
    return found


def _function(function):
    kind = "coroutine function" if inspect.iscoroutinefunction(function) else "function"
    return {"kind": kind, "parameters": parameters(function)}


def _class(cls):
    public = [getattr(heuristry, name) for name in heuristry.__all__] + [Exception, ValueError]
    found = {"kind": "class", "bases": {b.__name__ for b in cls.__mro__[1:] if b in public}}
    if dataclasses.is_dataclass(cls):
        found["fields"] = {each.name for each in dataclasses.fields(cls)}
    if not issubclass(cls, Exception):
        found["methods"] = {
            name: parameters(member)
            for name, member in inspect.getmembers_static(cls, inspect.isfunction)
            if member.__module__.startswith("heuristry") and not name.startswith("_")
        }
    return found


def python(cli, model):
    members = {name: getattr(heuristry, name) for name in heuristry.__all__}
    found = {k: _class(v) if inspect.isclass(v) else _function(v) for k, v in members.items()}
    api = importlib.import_module("heuristry.api")
    found["Run"]["parameters"] = parameters(heuristry.Run)
    found["Run"]["attributes"] = set(vars(heuristry.Run("any")))
    found["History"]["fields"] |= {"best"} & vars(heuristry.History).keys()
    for name in "Write", "Reflect":
        found[name]["parameters"] = parameters(members[name])
    for kind in heuristry.Task, heuristry.Problem:
        found[kind.__name__] |= {
            "abstract": dict.fromkeys(kind.__abstractmethods__, "required"),
            "class variables": {
                name: f"default {getattr(kind, name)!r}" if hasattr(kind, name) else "required"
                for name in kind.__class_vars__
            },
            "settings": {k: f"default {v.default!r}" for k, v in kind.model_fields.items()},
        }
    scripts = importlib.metadata.distribution("heuristry").entry_points
    found["entry points"] = {each.name: each.value for each in scripts if callable(each.load())}
    found["python -m heuristry"] = cli("--version").stdout == f"heuristry {heuristry.__version__}\n"
    found["heuristry.api"] = {k for k in _API if k in members and getattr(api, k, 0) is members[k]}
    return found


def _choices(command, option):
    """As its help shows them."""
    usage, _ = option.get_help_record(typer.Context(command))
    return set(usage.split()[-1].strip("<>[]").split("|")) if "|" in usage else None


def _usage(command):
    found, position = {}, 0
    for each in command.params:
        is_argument = each.param_type_name == "argument"
        position += is_argument
        facts = ["flag" if getattr(each, "is_flag", False) else "takes a value"]
        facts += ["repeats"] * (each.multiple or each.nargs == -1)
        facts += ["required" if each.required else f"default {each.default!r}"]
        for name in [f"argument {position}"] if is_argument else each.opts + each.secondary_opts:
            found[name] = ", ".join(facts)
            if not is_argument and (choices := _choices(command, each)):
                found[f"{name} choices"] = choices
    return found


def commands(cli, model):
    group = typer.main.get_command(app)
    return {name: _usage(each) for name, each in ({"heuristry": group} | group.commands).items()}


def opening(task, settings):
    """The first event of a run, which is then cancelled."""
    events = []

    async def begin():
        def stop(event):
            events.append(event)
            if len(events) == 1:
                running.cancel()

        running = asyncio.ensure_future(heuristry.run_async(task, settings=settings, on_event=stop))
        with contextlib.suppress(asyncio.CancelledError):
            await running

    asyncio.run(begin())
    return json.loads(json.dumps(events[0]))


# A run records these, but no user sets them. Only a member of an ensemble is given a weight.
_STORED = "endpoint", "own_method", "weight"


def as_keys(started):
    """The settings of a run's first event, by the keys that `--set` takes."""
    stored = started["settings"]
    found = {k: v for k, v in stored.items() if k not in _STORED and not isinstance(v, dict)}
    for section in "task", "method":
        found |= {f"{section}.{key}": value for key, value in stored[section].items()}
    for role, model in stored["models"].items():
        own = {"model" if k == "name" else k: v for k, v in model.items() if k not in _STORED}
        found |= {f"roles.{role}.{key}": value for key, value in own.items()}
    return found | {"method.name": started["method"]}


def _section(found, prefix):
    return {key: value for key, value in found.items() if key.startswith(prefix)}


def _model_defaults(started, *given):
    stored = started["settings"]["models"]["generator"]
    return {f"model.{key}": value for key, value in stored.items() if key not in given + _STORED}


def settings(cli, model):
    """Defaults, by method and by task. A model's name has none, nor has `instances`."""
    given = {"model.name": "scripted", "model.base_url": model.url}
    trials = {
        "simpleevol": (FOLDER, {}),
        "pathwise": ("tsp-aco", SMALL | {"method": "pathwise"}),
        "sample": ("tsp-aco", SMALL | {"method": "sample"}),
        "tune": ("tsp-aco", SMALL | {"method": "tune"}),
        "automip": (model_file(), {}),
    } | {name: ("tsp-aco", SMALL | {"method": name}) for name in ("eoh", "reevo", "funsearch")}
    firsts = {name: opening(task, given | more) for name, (task, more) in trials.items()}
    found = {name: as_keys(started) for name, started in firsts.items()}
    tasks = {
        task["name"]: {key: each["default"] for key, each in task["settings"].items()}
        for task in as_json("tasks")
    }
    tasks["MIP model"] = _section(found["automip"], "task.")
    tasks["OpenEvolve folder"] = _section(found["simpleevol"], "task.") | {"task.description": None}
    models = {"named": _model_defaults(firsts["sample"], "name", "base_url")}
    for kind, name in ("submitted", "scripted"), ("submitted local", "local"):
        queued = as_json("submit", "tsp-aco", *QUICK, "--model", name)["name"]  # None serves it.
        models[kind] = _model_defaults(next(heuristry.Run(queued).events()), "name")
    methods = {
        name: {
            key: None if value in given.values() else value
            for key, value in each.items()
            if not key.startswith("task.")
        }
        for name, each in found.items()
    }
    return {"methods": methods, "models": models, "tasks": tasks}


def _get(url, path, **headers):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        body, kind = response.read().decode(), response.headers.get_content_type()
    found = {"status": response.status, "type": kind}
    if kind == "application/json":
        # What a page fetches for itself may change below its top level.
        found["keys"] = set(json.loads(body)) if "/view/" in path else paths(json.loads(body))
    elif kind == "text/event-stream":
        found["fields"] = {line.partition(":")[0] for line in body.splitlines() if line}
    return found


def _always_valid(request):
    is_for_code = "Description:" in prompt_of(request)
    return fenced(power_law(1 + request["seed"] % 97 / 50)) if is_for_code else by_seed(request)


def service(cli, model):
    model.script = _always_valid
    flags = "tsp-aco", *QUICK, *model.flags, "--budget", 1, "--name", "r"
    printed = {"submit": as_json("submit", *flags), "hint": as_json("hint", "r", "Try ranks.")}
    with Path("lines").open("w") as lines:
        process = cli.start("serve", "--port", 0, stderr=lines)
    url = json.loads(wait_for(Path("lines").read_text).partition("\n")[0])["url"]
    routes = "/runs/r/events", "/health", "/runs", "/runs/r", "/runs/absent", "/"
    routes += "/view/r", "/view/r/data", "/view/r/1"
    found = {f"GET {path}": _get(url, path) for path in routes}  # The first lasts as the run does.
    printed |= {"pause": as_json("pause", "r"), "resume": cli.json("resume", "r")}
    process.terminate()
    found["status on SIGTERM"] = process.wait()
    logged = [json.loads(line) for line in Path("lines").read_text().splitlines()]
    found["keys of every log line"] = set.intersection(*map(set, logged))
    found["keys of some log lines"] = set.union(*map(set, logged))
    return found | {f"{name} --json": paths(document) for name, document in printed.items()}


def _by_type(events):
    found = {}
    for event in events:
        inner = "settings", "brief", "changes", "content"  # These hold what their run stored.
        event = event | dict.fromkeys(event.keys() & inner)
        open_ended = "files", "artifacts", "instances", "editable", "measures", "form", "kinds"
        keys = paths(event, open_ended)
        found[event["type"]] = found.get(event["type"], set()) | keys
    return found


def stored(cli, model):
    """What is printed and returned of runs that between them have every type of event."""
    names = "simpleevol", "fork", "automip", "task-file"
    imported = [as_json("import", RUNS / f"ed58414-{name}.zip") for name in names]
    printed = {
        "import": imported[1],
        "status": as_json("status", "fork"),
        "runs": as_json("runs"),
        "show": as_json("show", "fork", 9, "--prompt"),
        "replay": as_json("replay", "fork"),
        "best": as_json("best", "fork"),
        "audit": as_json("audit", "fork", "--head", "0" * 64, status=1),
        "fork": as_json("fork", "fork", "--name", "copy"),
        "export": as_json("export", "copy", "run.zip"),
        "rm": as_json("rm", "copy"),
        "report": as_json("report", "fork"),
    }
    found = {f"{name} --json": paths(document) for name, document in printed.items()}
    runs = [heuristry.open_run(name) for name in names]
    lines = [line for name in names for line in output("log", name, "--json").splitlines()]
    found["log --json"] = _by_type(map(json.loads, lines))
    returned = _by_type(event for run in runs for event in run.events())
    found["Run.events has the keys of log --json"] = returned == found["log --json"]
    for method in "status", "best", "candidates", "edges":
        found[f"Run.{method}"] = paths(getattr(runs[1], method)())
    found["Run.solution"] = runs[2].solution()
    output("best", "automip", "--solution", "best.sol")
    found["best --solution"] = Path("best.sol").read_text()
    with zipfile.ZipFile("run.zip") as archive:
        members = {"blobs/*" if n.startswith("blobs/") else n for n in archive.namelist()}
        manifest = paths(json.loads(archive.read("manifest.json")))
    return found | {"exported file": {"members": members, "manifest": manifest}}


def standalone(cli, model):
    """What is printed and returned outside any run."""
    Path("rule.py").write_text(power_law(2))
    Path("pick.sol").write_text("x8 1\n")
    printed = {
        "evaluate": as_json("evaluate", "tsp-aco", "rule.py", *QUICK, "--solutions", "tours.json"),
        "check": as_json("check", model_file(), "pick.sol"),
        "tasks": as_json("tasks"),
        "new": as_json("new", "mine"),
        "doctor": as_json("doctor"),
    }
    return {f"{name} --json": paths(each, ["settings"]) for name, each in printed.items()} | {
        "evaluate --solutions": paths(json.loads(Path("tours.json").read_text())),
        "heuristry.evaluate": paths(heuristry.evaluate("tsp-aco", power_law(2), settings=SMALL)),
        "files of new": set(printed["new"]["files"]),
        "checks of doctor": {check["name"] for check in printed["doctor"]},
    }


def designed(cli, model):
    """What is printed and written of whole solvers, and of a method or prompts of the user's."""
    for name in "solver", "ensemble", "automip", "own-method", "project":
        as_json("import", RUNS / f"0.2.0-{name}.zip", "--trust-task")
    Path("monday.json").write_text('{"target": 10}')
    Path("stops.csv").write_text("name,x,y,demand,capacity\nDepot,0,0,0,5\nShop,3,4,4,5\n")
    printed = {
        "solve": as_json("solve", "solver", "monday.json", "--output", "plans"),
        "solve cvrp": as_json("solve", "cvrp", "stops.csv", "--seconds", 0.2, "--output", "plans"),
        "package": as_json("package", "solver", "away"),
        "status": as_json("status", "solver"),
        "status of an ensemble": as_json("status", "ensemble"),
        "show": as_json("show", "solver", 2),
        "best --output": as_json("best", "project", "--output", "best"),
        "method": as_json("method", "own-method"),
        "prompts": as_json("prompts", "prompts"),
        "new --solver": as_json("new", "--solver", "mine"),
        "run --dry-run": as_json("run", "tsp-aco", *QUICK, *model.flags, "--dry-run"),
    }
    runs = [heuristry.Run(each["name"]) for each in as_json("runs")]
    events = _by_type(event for run in runs for event in run.events())
    printed["archive"] = as_json("archive", "old", "solver")
    return {f"{name} --json": paths(it, ["measures", "files"]) for name, it in printed.items()} | {
        "log --json": events,
        "files of solve": {file.name for file in Path("plans").iterdir()},
        "files of package": {file.name for file in Path("away").iterdir()},
        "names of the prompts": {
            str(it.relative_to("prompts")) for it in Path("prompts").rglob("*.jinja")
        },
    }


_STUDY = """
name = "all"
tasks = [{ name = "tsp-aco", sizes = [20] }]
methods = ["sample"]
models = [
    { name = "a", base_url = "URL", input_price = 1, output_price = 1, scores = { x = 1 } },
    { name = "b", base_url = "URL", input_price = 1, output_price = 1, scores = { x = 2 } },
]
seeds = [0]
tune_winners = 0
max_cost = 5
parallel = 4
settings = { budget = 10, sample.batch = 5, task = { iterations = 2, size = 20, count = 2 } }
variants.other = { method = "simpleevol" }
"""


def study(cli, model):
    """The file has every key, and one that is no longer taken stops the study."""
    model.script = _always_valid
    Path("study.toml").write_text(text := _STUDY.replace("URL", model.url))
    whole, opaque = cli.json("study", "study.toml"), ("curves", "chance_above")
    runs = [name for group in whole["tasks"][0]["groups"] for name in group["runs"]]
    return {
        "keys of the file": paths(tomllib.loads(text), ("scores", "variants")),
        "names of its runs": set(runs),
        "study --json": paths(whole, opaque),
        "compare --json": paths(as_json("compare", *runs), opaque),
        "compare --csv": set(output("compare", *runs, "--csv").partition("\n")[0].split(",")),
    }


_JOB = """
    incumbent objective submit solve relaxation names integers binaries maximise c offset A
    row_lower row_upper lower upper is_integer vector model_path workdir time_limit time_left
    threads seed compile
"""
_PROBE = """
import inspect, json

{parameters}

def solve(job):
    result = job.solve()
    members = {{name: getattr(job, name) for name in {names} if hasattr(job, name)}}
    found = {{f"job.{{k}}": parameters(v) if callable(v) else "value" for k, v in members.items()}}
    fields = "status", "values", "objective", "bound"
    found |= {{f"result.{{name}}": "value" for name in fields if hasattr(result, name)}}
    print(json.dumps(found))
"""


def experiment(cli, model):
    """The documented members of `job`, as a MIP experiment finds them."""
    probe = fenced(_PROBE.format(parameters=inspect.getsource(parameters), names=_JOB.split()))
    model.script = lambda asked: by_seed(asked) if "response_format" in asked else probe
    given = {"task.root_time": 1e-6, "method.stop_at_optimum": False}
    run = heuristry.run(
        model_file(), model="scripted", base_url=model.url, budget=1, settings=given
    )
    seen = [event for event in run.events() if event["type"] == "ExperimentObserved"]
    assert run.candidates()[-1]["error"] is None
    return json.loads(seen[-1]["observations"])


def environment(cli, model):
    """Whether each variable has its effect on `heuristry run`, and what that prints."""
    model.script = _always_valid
    variables = {
        "HEURISTRY_HOME": str(Path("elsewhere").absolute()),
        "HEURISTRY_MODEL": "chosen",
        "HEURISTRY_SANDBOX": "off",
        "OPENAI_API_KEY": "sk-scripted",
        "OPENAI_BASE_URL": model.url,
    }
    with mock.patch.dict(os.environ, variables):
        status = cli.json("run", "tsp-aco", *QUICK, "--budget", 1)
    with mock.patch.dict(os.environ, HEURISTRY_REDIS_URL="no address"):
        refusal = cli("runs", status=2).stderr
    return {
        "HEURISTRY_HOME": Path("elsewhere/store").is_dir(),
        "HEURISTRY_MODEL": status["models"] == ["chosen"],
        "HEURISTRY_REDIS_URL": "HEURISTRY_REDIS_URL" in refusal,
        "HEURISTRY_SANDBOX": status["sandbox"] == "off",
        "OPENAI_API_KEY": model.keys == ["Bearer sk-scripted"],
        "OPENAI_BASE_URL": len(model.requests) == 1,
        "run --json": paths(status),
    }


# Each wants an empty store, and writes into the current folder.
PARTS = python, commands, settings, stored, standalone, designed
PARTS += study, service, experiment, environment


def _as_text(value, indent=""):
    """JSON with a line for each key, and sets filled into lines."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        rows = (f"{inner}{json.dumps(k)}: {_as_text(value[k], inner)}" for k in sorted(value))
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    text = json.dumps(sorted(value) if isinstance(value, set) else value)
    if isinstance(value, set) and len(text) > 60:
        lines = textwrap.wrap(text[1:-1], 100 - len(inner), break_on_hyphens=False)
        return "[\n" + "".join(f"{inner}{line}\n" for line in lines) + f"{indent}]"
    return text


if __name__ == "__main__":
    (label,) = sys.argv[1:]
    if (file := SURFACES / f"{label}.json").exists():
        sys.exit(f"The label {label} is taken.")
    surface = {}
    for part in PARTS:
        with (
            tempfile.TemporaryDirectory() as work,
            ScriptedModel() as scripted,
            contextlib.closing(Cli()) as runner,
        ):
            isolate(work)
            surface[part.__name__] = part(runner, scripted)
    del surface["service"]["GET /view/r/data"]["keys"]  # The manual lets these change.
    file.write_text(_as_text(surface) + "\n")
