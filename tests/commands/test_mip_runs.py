"""AutoMIP with real solvers and a real sandbox."""

import asyncio
import gzip
import json
import os
import re
from pathlib import Path

import pytest
from machine import processes_under, wait_for
from mip_script import MODEL, model_file
from scripted import by_seed, fenced, prompt_of
from solvers import edit

from heuristry.core.messages import Experiment
from heuristry.errors import TaskError
from heuristry.evaluation.mip import artifacts
from heuristry.evaluation.pool import WorkerPool
from heuristry.runs.plan import plan_evaluation

# The root has no time to solve even this, so the experiments have something to find.
SLOW_ROOT = "--set", "task.root_time=0.000001", "--set", "method.stop_at_optimum=false"


def programs(*bodies):
    bodies = list(bodies)

    def script(request):
        if "response_format" in request:
            fields = request["response_format"]["json_schema"]["schema"]["properties"]
            direction = {"hypothesis": f"Plan {request['seed']}", "needs": []}
            answers = {"directions": [direction], "finding": "stagnation", "move": "refine"}
            return json.dumps({name: answers.get(name, "So.") for name in fields})
        if "Description:" not in prompt_of(request):
            return by_seed(request)
        if "Description:" in (body := bodies.pop(0)) or "Probe:" in body:
            return body
        return fenced(f"import os, time\ndef solve(job):\n    {body}\n")

    return script


@pytest.fixture(scope="module")
def experiment():
    with asyncio.Runner() as runner:
        pool = WorkerPool(1)

        def run(body, seconds=20, goal=None):
            spec, found = plan_evaluation(model_file(), {"task.threads": 2})[0], []
            work = Experiment(
                f"import os\ndef solve(job):\n    {body}\n", 0, seconds, goal, None, {}
            )
            findings = runner.run(pool.experiment(spec, work, {}, found.append))
            return findings, [each.objective for each in found]

        yield run
        runner.run(pool.aclose())


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ("{'x1': float('nan')}", "x1"),
        ("{'x1': float('inf')}", "x1"),
        ("{'y': 1}", "'y'"),
        ("{'=obj=': 99}", "obj"),
        ("{'x1': 0.5}", "x1"),
        ("dict.fromkeys(job.names, 1)", "few"),
    ],
)
def test_a_bad_solution_is_rejected_with_its_reason(experiment, values, words):
    findings, found = experiment(f"job.submit({values})")
    assert (findings.status, findings.objective, found) == ("invalid", None, [])
    assert words in findings.error


def test_what_was_handed_in_before_a_crash_or_a_time_out_counts(experiment):
    hand_in = "[job.submit({f'x{n}': 1}) for n in (2, 1, 5)]"
    for ending, status in ("os._exit(9)", "error"), ("import time; time.sleep(99)", "timeout"):
        findings, found = experiment(f"{hand_in}; {ending}", seconds=0.1)
        assert (findings.status, findings.objective, found) == (status, 5, [2, 5])


def test_an_experiment_ends_when_the_goal_is_reached(experiment):
    findings, found = experiment("[job.submit({f'x{n}': 1}) for n in range(1, 9)]", goal=2.5)
    assert (findings.status, found) == ("ok", [1, 2, 3])
    assert "meets the run's goal" in findings.observations


@pytest.mark.parametrize("name", ["fix_and_optimise", "rins", "local_branching"])
def test_the_examples_run_in_the_sandbox_with_threads(experiment, name):
    code = (Path(__file__).parents[2] / f"examples/mip/{name}.py").read_text()
    findings, found = experiment(f"exec({code!r}, it := {{}}); it['solve'](job)", 20, goal=20.5)
    assert (findings.error, found[-1]) == (None, 21)


@pytest.mark.compiled
def test_an_experiment_calls_the_cpp_that_it_has_built(experiment):
    source = '#include <vector>\nextern "C" int most(int n) { return std::vector<int>(n).size(); }'
    findings, found = experiment(f"job.submit({{'x%d' % job.compile({source!r}).most(7): 1}})")
    assert (findings.error, found, findings.artifacts) == (None, [7], {})


@pytest.mark.parametrize(
    ("source", "words"),
    [("int f() { return oops; }", "oops"), ("int g(); int f() { return g(); }", "undefined")],
)
@pytest.mark.compiled
def test_the_compilers_errors_are_feedback(experiment, source, words):
    findings, _ = experiment(f"job.compile({source!r})")
    assert findings.error.startswith("CompileError: It does not compile")
    assert words in findings.observations


@pytest.mark.compiled
def test_the_compiler_of_an_experiment_reads_nothing_of_the_users(experiment, confined, tmp_path):
    (secret := tmp_path / "secret.h").write_text("hush hush")
    source = f'#include "{secret}"'
    findings, _ = experiment(f"job.compile({source!r})")
    assert "Permission denied" in findings.observations


def probe(body):
    return f"Probe: A look.\n```python\nimport time\ndef solve(job):\n    {body}\n```"


def test_probes_are_capped_resumed_and_audited_and_spend_no_experiment(cli, model, tmp_path):
    model.script = programs(
        probe("print('columns', len(job.names)); open('litter', 'w')"),
        probe("job.submit({'x8': 1}); time.sleep(2)"),
        probe("print('one too many')"),
        edit("    job.submit({'x8': 1}); time.sleep(2)", "    print('from', job.objective)"),
    )
    given = "--budget", 1, "--set", "method.probes=2", "--name", "r"
    process = cli.start("run", model_file(), *model.flags, *SLOW_ROOT, *given)
    while "probe/1.2" not in process.stderr.readline():
        assert process.poll() is None
    process.kill()
    process.communicate()
    status = cli.json("resume", "r")
    assert (status["evaluations"], status["probes"]) == (1, 2)
    assert status["best"] == {"id": 1, "objective": 8}
    last = prompt_of(model.requests[-1])
    assert all(words in last for words in ("columns 8", "objective was 8.", "No probe is left"))
    shown = cli.json("show", "r", 1)
    assert (shown["observations"], shown["artifacts"]) == ("from 8.0", [])
    assert [each["output"] for each in shown["probes"]] == ["columns 8", ""]
    report = cli.json("audit", "r", "--rerun")
    assert [report[key] for key in ("invariants", "conformance", "rerun")] == ["ok"] * 3
    cli("report", "r", "--output", tmp_path / "r.html")


def test_with_probes_off_none_is_offered(cli, model):
    model.script = programs("pass")
    cli("run", model_file(), *model.flags, *SLOW_ROOT, "--budget", 1, "--set", "method.probes=0")
    assert "probe" not in prompt_of(model.requests[-1]).lower()


@pytest.mark.parametrize(
    ("body", "spent"), [("job.solve()", 1), ("job.submit({'x1': 1}); return 'optimal', 1.0", 2)]
)
def test_an_optimum_counts_once_a_plain_solver_run_has_proved_it(cli, model, body, spent):
    model.script = programs(body, "pass")
    given = *model.flags, *SLOW_ROOT[:2], "--budget", 2, "--name", "r"
    status = cli.json("run", model_file(), *given)
    assert (status["evaluations"], status["bound"]) == (spent, 21 if spent == 1 else None)
    assert ("The dual bound is 21, a gap of 0%." in cli("status", "r").stdout) == (spent == 1)
    assert cli.json("audit", "r")["findings"] == []


def test_the_model_is_read_only(experiment, confined):
    assert "PermissionError" in experiment("open(job.model_path, 'a')")[0].error


def test_links_and_oversized_files_are_not_kept_and_no_path_escapes(tmp_path):
    (tmp_path / "kept").write_text("a")
    (tmp_path / "link").symlink_to(tmp_path / "kept")
    os.mkfifo(tmp_path / "pipe")
    with (tmp_path / "large").open("wb") as large:
        large.truncate(artifacts.MOST_BYTES + 1)
    files, remarks = artifacts.collect(tmp_path)
    assert (files, len(remarks)) == ({"kept": b"a"}, 3)
    with pytest.raises(TaskError, match="not allowed"):
        artifacts.restore(tmp_path / "inner", {"../outside": b""})


def test_a_run_killed_in_mid_experiment_keeps_its_solution_and_restores_its_files(
    cli, model, tmp_path
):
    (file := tmp_path / "pick.lp.gz").write_bytes(gzip.compress(MODEL.encode()))
    (tmp_path / "start.sol").write_text("x1 1\n")
    (tmp_path / "about.txt").write_text("Pick three boxes.")
    model.script = programs(
        "open('note', 'w').write('first'); job.submit({'nonsense': 1})",
        "assert open('note').read() == 'first'; open('note', 'w').write('spoilt'); "
        "job.incumbent.get('x8') or [job.submit({'x8': 1}), time.sleep(99)]; "
        "job.submit({'x8': 1, 'x7': 1})",
    )
    given = "--start", tmp_path / "start.sol", "--describe", tmp_path / "about.txt", "--budget", 2
    process = cli.start("run", file, *model.flags, *SLOW_ROOT, *given, "--name", "r")
    while "objective 8" not in process.stderr.readline():
        assert process.poll() is None
    process.kill()
    process.communicate()
    wait_for(lambda: not processes_under(tmp_path))
    assert cli.json("status", "r")["best"] == {"id": 2, "objective": 8}

    file.rename(moved := tmp_path / "moved.lp.gz")
    calls = len(model.requests)
    story = cli("resume", "r").stdout
    assert "best verified objective is 15" in story
    assert re.search(r"refine from #1 +15 +So\.", story)  # The policy's words.
    assert len(model.requests) == calls
    assert all(words in prompt_of(model.requests[-1]) for words in ("three boxes", "nonsense"))
    cli("best", "r", "--solution", tmp_path / "best.sol")
    assert (tmp_path / "best.sol").read_text().startswith("=obj= 15")
    assert cli.json("check", moved, tmp_path / "best.sol")["objective"] == 15
    report = cli.json("audit", "r", "--rerun")
    assert (report["conformance"], report["rerun"]) == ("ok", "ok")


def test_bad_models_and_solutions_are_refused_before_any_call(cli, model, tmp_path):
    (tmp_path / "empty.mps").touch()
    assert "empty.mps" in cli("run", tmp_path / "empty.mps", *model.flags, status=2).stderr
    (tmp_path / "none.lp").write_text(MODEL.replace("<= 3", ">= 9"))
    assert "infeasible" in cli("run", tmp_path / "none.lp", *model.flags, status=1).stderr
    (tmp_path / "all.sol").write_text("x1 1\nx2 1\nx3 1\nx4 1\n")
    start = "--start", tmp_path / "all.sol"
    assert "few" in cli("run", model_file(), *model.flags, *start, status=2).stderr
    report = cli.json("check", model_file(), tmp_path / "all.sol", status=1)
    assert (report["feasible"], report["worst"], model.requests) == (False, "few", [])
