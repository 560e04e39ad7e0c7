import contextlib
import os
import pty
import subprocess
import sys

import pytest
from machine import QUICK, processes_under, wait_for
from scripted import ScriptedModel, error, fenced, power_law

PRICES = "--set", "model.input_price=1", "--set", "model.output_price=2"


def test_a_search_from_start_to_finish(cli, model, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-a-secret-of-some-length")
    run = cli("run", "tsp-aco", *model.flags, *QUICK, *PRICES, "--budget", 7)
    assert "[7/7]" in run.stderr
    assert "\x1b" not in run.stderr
    assert "On unseen instances the best candidate is" in run.stdout
    assert "heuristry best tsp-aco-1" in run.stdout
    wait_for(lambda: not processes_under(tmp_path), 5)

    (status,) = cli.json("runs")
    calls = len(model.requests)
    assert status == cli.json("status", "tsp-aco-1")
    assert (status["state"], status["evaluations"], status["model_calls"]) == ("finished", 7, calls)
    assert status["cost_usd"] == pytest.approx(calls * (100 + 2 * 50) / 1e6)

    best = tmp_path / "best.py"
    best.write_text(cli("best", "tsp-aco-1").stdout)
    assert cli.json("show", "tsp-aco-1", status["best"]["id"])["code"] == best.read_text()
    assert cli.json("evaluate", "tsp-aco", best, *QUICK)["objective"] == status["best"]["objective"]

    assert set(model.keys) == {"Bearer sk-a-secret-of-some-length"}
    files = (file for file in (tmp_path / "home").rglob("*") if file.is_file())
    stored = b"".join(file.read_bytes() for file in files)
    assert (model.url.encode() in stored, b"sk-a-secret" in stored) == (True, False)

    assert cli.json("resume", "tsp-aco-1") == status
    assert cli.json("resume", "tsp-aco-1", "--budget", 9)["evaluations"] == 9
    assert "exists" in cli("run", "tsp-aco", *model.flags, "--name", "tsp-aco-1", status=2).stderr


def test_it_says_when_the_baseline_wins_and_escape_codes_stay_text(cli, model):
    model.script = lambda request: fenced(
        "def heuristics(d):\n    return d**9\n", "\x1b[2J[bold]Hi"
    )
    run = cli("run", "tsp-aco", *model.flags, *QUICK, "--budget", 1, "--name", "poor")
    assert "The baseline is better." in run.stdout
    assert "cost unknown" in run.stdout
    for command in ("show", "poor", 1), ("log", "poor"):
        assert "\\x1b[2J[bold]Hi" in cli(*command).stdout


def test_a_wrong_key_stops_the_run_at_once_and_resumably(cli, model):
    model.upcoming = [fenced(power_law(2)), error(401, "Bad key")]
    stopped = cli("run", "tsp-aco", *model.flags, *QUICK, "--budget", 3, "--name", "r", status=1)
    assert "OPENAI_API_KEY" in stopped.stderr
    assert "heuristry resume r" in stopped.stderr
    assert len(model.requests) == 2
    status = cli.json("resume", "r", "--model", "other")
    assert (status["evaluations"], model.requests[-1]["model"]) == (3, "other")


def test_a_terminal_gets_a_live_panel(cli, model, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    ours, theirs = pty.openpty()
    cli.start("run", "tsp-aco", *model.flags, *QUICK, "--budget", 2, stderr=theirs)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):  # Reading fails once the run has closed its end.
        while True:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert "━" in shown.decode()
    assert "tokens" in shown.decode()


def test_an_external_server_holds_the_run(cli, model, external_redis, tmp_path):
    run = cli("run", "tsp-aco", *model.flags, *QUICK, "--budget", 2, "--method", "sample")
    assert "appendonly yes" in run.stderr
    assert "hush-hush" not in run.stderr
    assert external_redis.xlen("heuristry:run:tsp-aco-1:log") > 4
    assert not (tmp_path / "home").exists()


def test_a_failing_heuristic_gives_status_1(cli, tmp_path):
    (file := tmp_path / "h.py").write_text("\ufeffdef heuristics(d):\r\n    return d[0]\r\n")
    assert cli.json("evaluate", "tsp-aco", file, status=1)["status"] == "invalid"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "tsp-aco"], "--model local"),
        (["run", "tsp-aco", "--model", "local", "--set", "task.antz=3"], "Did you mean task.ants?"),
        (
            ["run", "tsp-aco", "--model", "local", "--set", "task.ants=many"],
            "task.ants is not valid",
        ),
        (["run", "tsp-aco", "--model", "hosted"], "OPENAI_API_KEY is not set"),
        (["status", "none"], "no run named none"),
        (["evaluate", "tsp-aco", "absent.py"], "Cannot read absent.py"),
    ],
)
def test_bad_usage_gets_a_sentence_and_status_2(cli, arguments, words):
    assert words in cli(*arguments, status=2).stderr


@pytest.mark.compiled
def test_doctor_and_tasks(cli):
    assert {check["name"]: check["status"] for check in cli.json("doctor")}["kernels"] == "ok"
    assert "task.ants" in cli("tasks", "cvrp-aco").stdout


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "heuristry", "--help"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "openai", "redis", "pydantic"}


def test_each_role_may_have_its_own_endpoint_and_show_gives_the_lineage(cli, model):
    with ScriptedModel() as cheap:
        critic = "--set", "roles.critic.model=cheap", "--set", f"roles.critic.base_url={cheap.url}"
        cli("run", "tsp-aco", "--method", "pathwise", "--budget", 14, *model.flags, *critic, *QUICK)
    assert [request["model"] for request in cheap.requests] == ["cheap", "cheap"]
    edge = cli.log("tsp-aco-1", "EdgeAdded")[-1]
    shown = cli("show", "tsp-aco-1", edge["child"]).stdout
    assert edge["rationale"] in shown
    assert "Against its parent" in shown


@pytest.mark.compiled
def test_tuning_alone_beats_the_baseline_with_no_model_and_passes_a_rerun(cli):
    output = cli("run", "tsp-aco", "--method", "tune", "--budget", 30, "--name", "t").stdout
    assert "No language model takes part" in output
    status = cli.json("status", "t")
    assert (status["evaluations"], status["model_calls"], status["cost_usd"]) == (30, 0, 0)
    assert status["held_out"]["gain_percent"]["low"] > 5
    assert status["fresh_seeds"]["best"] < status["fresh_seeds"]["baseline"]
    report = cli.json("audit", "t", "--rerun")
    assert {report[check] for check in ("invariants", "conformance", "rerun")} == {"ok"}
