"""Stores scripted runs in tests/data/runs as LABEL-NAME.zip, and what they show in LABEL.json.

If the log's format is new, it also stores a simulated run of each method as format-N-METHOD.zip.

    PYTHONPATH=tests:tests/support python tests/release/make_stored_runs.py LABEL

Every later release must open these files, so a label that exists is never written again.
"""

import contextlib
import hashlib
import io
import json
import os
import random
import re
import shutil
import sys
import tempfile
import threading
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import solvers
import typer
from machine import QUICK, Cli, wait_for
from mip_script import MODEL, model_file
from scripted import ScriptedModel, by_seed, error, fenced, prompt_of
from simulation import Simulation

import heuristry
from heuristry.audit import archive
from heuristry.cli import app
from heuristry.events.types import FORMAT
from heuristry.methods.catalogue import METHODS

ROOT = Path(__file__).parents[2]
RUNS = ROOT / "tests/data/runs"
PRICES = {"model.input_price": 1, "model.output_price": 4}
_REPLAYED = {
    "candidates": ("id", "code", "status", "objective", "description", "error"),
    "edges": ("parents", "child", "kind", "rationale"),
    "notes": ("key", "author", "audience", "text", "label"),
    "ideas": ("id", "status", "text", "parents", "needs", "evidence", "risks"),
}
_SPREAD = """def spread(count):
    turns = [(n * {:.3f}, math.sqrt((n + 1) / count)) for n in range(count)]
    return [(r * math.cos(turn), r * math.sin(turn)) for turn, r in turns]
"""


CLIMB = """import heuristry

class Climb(heuristry.Method):
    width: int = 2

    def propose(self, history, rng):
        parents = history.ranked[:1]
        writes = [heuristry.Write("Change one thing.", parents, tag="step")] * self.width
        return writes + [heuristry.Reflect("What helped?", parents)] * len(parents)
"""
_SUM = """import runpy

def evaluate(path):
    a, b = (runpy.run_path(f"{name}.py")["X"] for name in "ab")
    return {"combined_score": a + b, "b": b}
"""


def script(request):
    """As `by_seed`, with code for the other tasks that the stored runs have."""
    prompt, draw = prompt_of(request), random.Random(request.get("seed", 0))
    if "Description:" in prompt and "near the target" in prompt:
        shown, miss = re.findall(r"^MISS = .*", prompt, re.MULTILINE), round(draw.random(), 3)
        whole = fenced(solvers.python(miss).replace("# tune", "# tune 0.5"))
        return solvers.edit(shown[0], f"MISS = {miss}  # tune 0.5") if shown else whole
    if "Description:" in prompt and "b.py" in prompt:
        return f"Description: Raised.\n\nb.py\n```python\nX = {draw.randint(2, 999)}\n```"
    if "Description:" in prompt and "def priority(" in prompt:
        return fenced(f"def priority(p, d, w, t):\n    return w / p - d / {draw.randint(9, 999)}\n")
    if "Description:" in prompt and "def spread(" in prompt:
        return fenced(_SPREAD.format(draw.uniform(2, 3)))
    return by_seed(request)


def output(*arguments, status=0):
    """What a command prints. It runs in this process, which saves most of a short one's time."""
    with contextlib.redirect_stdout(io.StringIO()) as out, mock.patch.dict(os.environ):
        ended = typer.main.get_command(app).main([*map(str, arguments)], standalone_mode=False)
    assert (ended or 0) == status, out.getvalue()
    return out.getvalue()


def as_json(*arguments, status=0):
    return json.loads(output(*arguments, "--json", status=status))


def shown(name):
    """A run's status and replay. The digests leave out whatever fields a later release adds."""
    replay = as_json("replay", name)
    brief = {key: replay[key] for key in ("commit", "frontier", "best")}
    for part, fields in _REPLAYED.items():
        rows = [[each[field] for field in fields] for each in replay[part]]
        brief[part] = f"{len(rows)}, {hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16]}"
    return {"status": heuristry.open_run(name).status(), "replay": brief}


def isolate(folder):
    """For a script, what conftest.py does for a test."""
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "HEURISTRY_"))]:
        del os.environ[name]
    os.environ["HEURISTRY_HOME"] = str(Path(folder, "home"))
    os.chdir(folder)


def sets(settings):
    return [part for key, value in settings.items() for part in ("--set", f"{key}={value}")]


@contextlib.contextmanager
def _held_after(model, calls):
    """Later calls stay in flight until the block ends. It begins when the first one is."""
    turns, waiting = threading.Semaphore(calls), threading.Event()

    def held(request):
        if not turns.acquire(blocking=False):
            waiting.set()
            turns.acquire()
        return script(request)

    model.script = held
    try:
        yield waiting
    finally:
        model.script = script
        turns.release(99)


def _steered(cli, model, run):
    """An overflow, an unusable reply, a hint, a pause, and a resume with a larger budget."""
    model.upcoming = [error(400, "This passes the context length."), "I would rather not."]
    with _held_after(model, 3) as waiting:
        live = cli.start(*run("simpleevol", "tsp-aco", 8), *QUICK, "--tune", 6)
        wait_for(waiting.is_set)
        cli("hint", "simpleevol", "Try ranks instead of distances.")
        pausing, events = cli.start("pause", "simpleevol"), heuristry.Run("simpleevol").events
        wait_for(lambda: any(event["type"] == "DrainBegun" for event in events()))
    assert (pausing.wait(), live.wait()) == (0, 0)
    cli("resume", "simpleevol", "--budget", 12)


def _killed(cli, model, run):
    """Its first batch is done, and calls of the second are in flight, with their reservations."""
    with _held_after(model, 12) as waiting:
        flags = "--method", "sample", "--max-cost", 5, "--seed", 1, *sets(PRICES)
        live = cli.start(*run("killed", "tsp-aco", 16), *QUICK, *flags)
        wait_for(waiting.is_set)
        live.kill()
        live.wait()


def _edited(cli, run):
    cli("new", "mine")
    cli(*run("task-file", "mine", 2))
    with Path("mine/task.py").open("a") as file:
        file.write("# An edit that changes no score.\n")
    cli("resume", "task-file", "--budget", 3, "--edits", "adopt")


def _write_towns():
    Path("towns").mkdir()
    draw = random.Random(0)
    for number in range(4):
        rows = (f"{draw.randrange(100)},{draw.randrange(100)}\n" for _ in range(9))
        Path(f"towns/{number}.csv").write_text("x,y\n" + "".join(rows))


def make(cli, model):
    """Runs in the store, from files in the current folder."""

    def run(name, task, budget):
        return "run", task, "--name", name, "--budget", budget, *model.flags

    _steered(cli, model, run)
    capped = "--max-cost", 5, *sets(PRICES)
    cli(*run("pathwise", "tsp-aco", 14), *QUICK, "--method", "pathwise", *capped)
    middle = cli.log("pathwise", "FrontierSet")[0]["commit"]
    cli("fork", "pathwise", "--name", "fork", "--at", middle, "--seed", 1, "--set=model.brevity=1")
    cli("resume", "fork")
    cli(*run("sample", "tsp-aco", 10), *QUICK, "--method", "sample")
    cli("run", "tsp-aco", "--name", "tune", "--budget", 12, *QUICK, "--method", "tune")
    Path("pick.lp").write_text(MODEL)
    unsolved = {"task.root_time": 1e-6, "method.stop_at_optimum": False}
    cli(*run("automip", "pick.lp", 8), *sets(unsolved))
    _killed(cli, model, run)
    _edited(cli, run)
    shutil.copytree(ROOT / "examples/circle_spread", "circle_spread")
    cli(*run("openevolve", "circle_spread", 3))
    _write_towns()
    brief = {"task.iterations": 3, "model.brevity": 1}
    cli(*run("instances", "tsp-aco", 6), "--instances", "towns", *sets(brief))
    _of_the_second_release(cli, run)


def _of_the_second_release(cli, run):
    for method in "eoh", "reevo", "funsearch":
        cli(*run(method, "tsp-aco", 14), *QUICK, "--method", method)
    Path("climb.py").write_text(CLIMB)
    cli(*run("own-method", "tsp-aco", 6), *QUICK, "--method", "climb.py")
    cli("prompts", "prompts")
    with Path("prompts/simpleevol/write.jinja").open("a") as file:
        file.write("Be brief.\n")
    chosen = {"method.select": "val", "method.prompts": "prompts"}
    members = {f"roles.generator.ensemble.{name}.name": name for name in ("one", "two")}
    cli(*run("ensemble", "tsp-aco", 6), *QUICK, "--patience", 9, *sets(chosen | members))
    problem = solvers.write_problem(Path())
    cli(*run("solver", problem, 6), "--tune", 4, "--set", "task.language=python")
    Path("project").mkdir()
    files = {"a.py": "X = 1\n", "b.py": "X = 1\n", "evaluator.py": _SUM}
    for name, text in (files | {"heuristry.toml": 'task.editable = ["a.py", "b.py"]\n'}).items():
        Path("project", name).write_text(text)
    cli(*run("project", "project", 3))


def store_simulated():
    for method in METHODS:
        if not (file := RUNS / f"format-{FORMAT}-{method}.zip").exists():
            task = model_file() if method == "automip" else "tsp-aco"
            given = {"method": method, "budget": 12}
            run = Simulation(given, task=task).run()
            run.blobs.add(MODEL.encode())
            log = SimpleNamespace(name=method, entries=run.entries.__iter__, blob=run.blobs.get)
            archive.write(log, file)


if __name__ == "__main__":
    (label,) = sys.argv[1:]
    if any(RUNS.glob(f"{label}[-.]*")):
        sys.exit(f"The label {label} is taken.")
    with (
        tempfile.TemporaryDirectory(prefix="work-", dir="/tmp") as work,  # Runs store its path.
        ScriptedModel(script) as scripted,
        contextlib.closing(Cli()) as commands,
    ):
        isolate(work)
        make(commands, scripted)
        store_simulated()
        figures = {run["name"]: shown(run["name"]) for run in commands.json("runs")}
        for run_name in figures:
            commands("export", run_name, RUNS / f"{label}-{run_name}.zip")
    (RUNS / f"{label}.json").write_text(json.dumps(figures, indent=1, sort_keys=True) + "\n")
