"""Closed pipes, lost terminals, a scheduler's signals, and odd file names."""

import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from machine import QUICK, processes_under, wait_for
from scripted import by_seed, fenced

import heuristry

HEURISTRY = sys.executable, "-m", "heuristry"
SLURM = Path(__file__).parents[2] / "examples/slurm.sh"


def state_of(cli):
    return cli.json("status", "r")["state"]


@pytest.mark.parametrize("is_waiting", [False, True])
@pytest.mark.parametrize("end", ["pipe", "terminal", "hang-up"])
def test_a_run_that_loses_its_reader_ends_and_resumes(cli, model, tmp_path, end, is_waiting):
    ours, theirs = pty.openpty() if end == "terminal" else os.pipe()
    flags = ("--model", f"folder:{tmp_path}/replies") if is_waiting else model.flags
    given = "run", "tsp-aco", *QUICK, *flags, "--budget", 10_000, "--name", "r"
    process = cli.start(*given, stdout=theirs, stderr=theirs)
    os.close(theirs)
    printed = b""
    while b"Run r" not in printed:  # A warning may come before the run is stored.
        printed += (piece := os.read(ours, 1000))
        assert piece
    process.send_signal(signal.SIGHUP) if end == "hang-up" else os.close(ours)
    wait_for(lambda: process.poll() is not None, 30)
    assert process.returncode == 130
    wait_for(lambda: not processes_under(tmp_path))
    status = cli.json("status", "r")
    assert status["reason"] == "It was interrupted."
    budget = status["evaluations"] + 2
    assert cli.json("resume", "r", *model.flags, "--budget", budget)["state"] == "finished"
    if end == "hang-up":
        os.close(ours)


@pytest.mark.parametrize("command", [("log", "r", "--follow"), ("serve", "--port", 0)])
def test_other_commands_that_would_wait_end_too(cli, tmp_path, command):
    cli("submit", "tsp-aco", *QUICK, "--model", f"folder:{tmp_path}/replies", "--name", "r")
    process = cli.start(*command)
    reader = process.stdout if command[0] == "log" else process.stderr
    assert reader.readline()
    reader.close()
    wait_for(lambda: process.poll() is not None, 60)
    assert state_of(cli) == "queued"


def test_a_short_command_does_not_mind_a_reader_that_has_left():
    script = '"$@" tasks --json | true; echo ${PIPESTATUS[0]}; "$@" --version >&-; echo $?'
    done = subprocess.run(["bash", "-c", script, "-", *HEURISTRY], capture_output=True, text=True)
    assert (done.stdout.split()[-1], done.stderr) == ("0", "")


def test_the_slurm_script_stops_on_its_signal_and_goes_on_when_requeued(cli, model, tmp_path):
    (scontrol := tmp_path / "scontrol").write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/asked\n')
    scontrol.chmod(0o700)
    path = f"{tmp_path}:{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "SLURM_JOB_ID": "7"}
    command = SLURM, "r", "tsp-aco", *QUICK, *model.flags, "--budget", "40"
    for number in signal.SIGUSR1, signal.SIGTERM:
        calls = len(model.requests)
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as job:
            model.script = lambda request, job=job, number=number, calls=calls: (
                job.send_signal(number) or (job.wait() and "")
                if len(model.requests) == calls + 3
                else by_seed(request)
            )
        assert (job.returncode, cli.json("status", "r")["reason"]) == (130, "It was interrupted.")
    model.script = by_seed
    subprocess.run(command, env=environment, capture_output=True, check=True)
    assert (state_of(cli), (tmp_path / "asked").read_text()) == ("finished", "requeue 7\n")


NAMES = ["no\u00a0break.csv", "line\nbreak", "\x1b[2J", "caf\udce9", "back\\slash", "é" * 120]
NAMES += ["/".join(["long" * 50] * 3)]
READS = f"sum(len(open(os.path.join(os.path.dirname(__file__), n)).read()) for n in {NAMES!a})"
TASK = f"""
import os, heuristry
class Own(heuristry.Task):
    description = "Small."
    baseline = "def f():\\n    return 1"
    def instances(self, split): return [{READS}]
    def solve(self, instance, heuristic): return heuristic()
    def score(self, instance, solution): return instance * solution
"""
FOLDER = {
    "evaluator.py": f"import os\ndef evaluate(path): return {{'combined_score': {READS}}}",
    "initial_program.py": "x = 1\n",
    "other.py": "y = 1\n",
    "heuristry.toml": 'task.editable = ["initial_program.py", "other.py"]',
}


@pytest.mark.parametrize("files", [{"task.py": TASK}, FOLDER], ids=["task", "folder"])
def test_any_name_survives_storing_export_and_import(cli, model, tmp_path, files):
    folder = tmp_path / "my\u00a0t\udce2che"
    for name, text in (files | dict.fromkeys(NAMES, "x")).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    reply = "def f():\n    return {}\n"
    model.script = lambda it: "other.py\n" + fenced(reply.format(it["seed"])).partition("\n\n")[2]
    assert cli.json("run", folder, *model.flags, "--budget", 1, "--name", "r")["baseline"] == 7
    cli("export", "r", tmp_path / "r.zip")
    cli("import", tmp_path / "r.zip", "--name", "copy", "--trust-task")
    for name in "r", "copy":
        cli("resume", name, *model.flags, "--budget", 2)
        assert [it["status"] for it in heuristry.Run(name).candidates()][-2:] == ["ok", "ok"]
    report = cli.json("audit", "copy", "--rerun")
    assert [report[key] for key in ("conformance", "rerun")] == ["ok", "ok"]
    assert "copy" in cli("runs").stdout
    cli("report", "copy", "--output", tmp_path / "r.html")
    cli("best", "copy", "--output", tmp_path / "out")
    assert files is not FOLDER or all((tmp_path / "out" / name).exists() for name in NAMES)
