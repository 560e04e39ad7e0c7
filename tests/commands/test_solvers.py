"""From a problem's file to a solver that the user takes away."""

import csv
import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from machine import wait_for
from scripted import HANG_UP, by_seed, fenced, prompt_of
from solvers import PROBLEM, cpp, edit, python, write_problem

import heuristry

PYTHON = "--set", "task.language=python"


def miss(old, new):
    return edit(f"const double MISS = {old};  // tune", f"const double MISS = {new};  // tune")


def alone(folder, *command):
    """As on a machine without Heuristry: the package's own `support` comes first."""
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)


@pytest.mark.compiled
def test_a_search_with_edits_survives_a_kill_and_its_winner_is_used_and_packaged(
    cli, model, tmp_path
):
    file = write_problem(tmp_path)
    first = f"Description: First.\n```cpp\n{cpp()}```"
    model.upcoming = [first, miss(0.5, "oops"), miss("oops", 0.9), *[HANG_UP] * 99]
    process = cli.start("run", file, *model.flags, "--budget", 4, "--name", "r")
    wait_for(lambda: len(model.requests) > 3)
    process.kill()
    process.wait()
    assert (
        "const double MISS = oops" in prompt_of(model.requests[2]).partition("The error of #2")[2]
    )
    model.upcoming = [miss(0.5, 0.25)]
    status = cli.json("resume", "r")
    assert "% worse than #1" in prompt_of(model.requests[-1])
    assert (status["best"]["id"], status["validation"]["baseline"]) == (4, None)
    loser = cli.json("show", "r", 3)
    assert (loser["dropped"], len(loser["per_instance"]), loser["edits"]) == (True, 3, 1)
    assert "better than it on fresh seeds" in cli("show", "r", 4).stdout
    report = cli.json("audit", "r", "--rerun")
    assert [report[key] for key in ("invariants", "conformance", "rerun")] == ["ok"] * 3
    assert "unseen (6)" in cli("status", "r").stdout
    cli("report", "r", "--output", tmp_path / "r.html")
    cli("compare", "r")

    for name, target in ("b", 8), ("a", -4):
        (tmp_path / f"{name}.json").write_text(json.dumps({"target": target}))
    paths = tmp_path / "b.json", tmp_path / "a.json"
    results = cli.json("solve", "r", *paths, "--output", tmp_path / "out", status=1)["results"]
    assert [(it["instance"], it["status"], it["solution"]) for it in results] == [
        ("b", "ok", [10]),
        ("a", "invalid", None),
    ]
    assert json.loads((tmp_path / "out/b.solution.json").read_text()) == [10]

    assert "--output" not in cli("solve", "r", paths[1], "--output", tmp_path, status=1).stdout

    cli("package", "r", folder := tmp_path / "away")
    assert "no empty folder" in cli("package", "r", folder, status=2).stderr
    alone(folder, "make")
    done = alone(folder, sys.executable, "-S", "solve.py", paths[0])
    assert (json.loads(done.stdout), "Checked" in done.stderr) == ([10], True)


@pytest.mark.parametrize("method", ["pathwise", "sample"])
def test_every_method_designs_solvers(model, tmp_path, method):
    def script(request):
        is_code = "Description:" in prompt_of(request)
        return fenced(python(request["seed"] % 97 / 100)) if is_code else by_seed(request)

    model.script = script
    options = {"model": "m", "base_url": model.url, "settings": {"task.language": "python"}}
    run = heuristry.run(write_problem(tmp_path), method=method, budget=11, **options)
    assert run.best()["objective"] == min(
        each["objective"] for each in run.candidates() if not each["dropped"]
    )
    assert (run.audit(rerun=True)["findings"], run.status()["state"]) == ([], "finished")


@pytest.mark.compiled
def test_the_constants_of_a_compiled_solver_are_tuned_with_no_model(tmp_path):
    body = 'printf("[%f]\\n", target * (1 + MISS * TIMES * 1.0));'
    (start := tmp_path / "s.cpp").write_text(cpp(body, head="const int TIMES = 4;  // tune"))
    file = write_problem(tmp_path, PROBLEM.replace("range(1, 7)", "[1]"))
    run = heuristry.run(file, method="tune", start=start, budget=10)
    assert run.best()["objective"] < 30
    assert "TIMES * 1.0" in run.best()["code"]
    assert run.audit()["conformance"] == "ok"


def test_the_starter_works_as_it_is(cli, model, tmp_path):
    cli("new", "--solver", tmp_path / "mine")
    model.script = lambda _: fenced("def solve(instance, seconds, seed):\n    return range(60)")
    done = cli("run", tmp_path / "mine", *model.flags, *PYTHON, "--budget", 1)
    assert "validation (6)" in done.stdout
    assert "setups: list of list of whole number" in prompt_of(model.requests[0])


def test_a_built_in_problem_writes_its_fields_formats_and_is_packaged_with_its_reader(
    cli, model, tmp_path
):
    (stops := tmp_path / "stops.csv").write_text(
        "name,x,y,demand,capacity\nhub,0,0,0,5\n=A1,3,4,4,5\nb,0,1,4,5\n"
    )
    model.script = lambda _: fenced(
        "def solve(i, *_):\n    yield [[n] for n in range(1, len(i['demands']))]\n    1 / 0"
    )
    cli(
        "run",
        "cvrp",
        *model.flags,
        *PYTHON,
        "--budget",
        1,
        "--name",
        "r",
        "--set",
        "task.size=9",
        "--set",
        "task.count=2",
    )
    cli("export", "r", tmp_path / "r.zip")
    for source in "cvrp", tmp_path / "r.zip", "r":
        assert (
            heuristry.solve(source, [stops], output=tmp_path / "out")["results"][0]["objective"]
            == 12
        )
    assert (tmp_path / "out/stops.sol").read_text() == "Route #1: 1\nRoute #2: 2\nCost 12\n"
    rows = [*csv.reader((tmp_path / "out/stops.solution.csv").read_text().splitlines())]
    drawn = ElementTree.parse(tmp_path / "out/stops.svg").findall(".//{*}text")
    assert {row[2].removeprefix("'") for row in rows[1:]} < {each.text for each in drawn}
    assert rows[1] == ["1", "1", "'=A1", "4", "4", "10"]
    cli("package", "r", tmp_path / "away")
    assert alone(tmp_path / "away", sys.executable, "solve.py", stops).stdout == "[[1], [2]]\n"


def test_solve_takes_the_run_of_a_task_too(cli, tmp_path):
    cli(
        "run",
        "tsp-aco",
        "--method",
        "tune",
        "--budget",
        1,
        "--name",
        "r",
        "--set",
        "task.iterations=2",
    )
    (square := tmp_path / "square.csv").write_text("x,y\n0,0\n0,1\n1,1\n1,0\n")
    (result,) = cli.json("solve", "r", square)["results"]
    assert (result["objective"], len(result["solution"]["tour"])) == (4, 4)
    assert "x" in cli("solve", "r", tmp_path / "absent.x", status=2).stderr


@pytest.mark.compiled
def test_a_file_gets_the_order_and_the_arrays_of_the_training_instances(cli, model, tmp_path):
    arrays = PROBLEM.replace('"_secret": "hush"', '"more": numpy.ones(2)').replace(
        "import h", "import numpy, h"
    )
    file = write_problem(
        tmp_path, arrays.replace("solution[0] < 0", 'solution[0] < instance["more"].min()')
    )
    model.upcoming = [f"```cpp\n{cpp()}```"]
    cli("run", file, *model.flags, "--budget", 1, "--name", "r")
    (sound := tmp_path / "sound.json").write_text('{"more": [1, 1], "target": 8}')
    (lacking := tmp_path / "lacking.json").write_text('{"target": 8}')
    assert cli.json("solve", "r", sound)["results"][0]["solution"] == [12]
    refusal = cli("solve", "r", sound, lacking, status=2).stderr
    assert refusal == "lacking.json is unlike the problem's other instances: it lacks key `more`.\n"
    cli("package", "r", tmp_path / "away")
    alone(tmp_path / "away", "make")
    assert json.loads(alone(tmp_path / "away", sys.executable, "solve.py", sound).stdout) == [12]


JOBS = """
import heuristry

class Jobs(heuristry.Problem):
    description = "Give the first job's name."
    language = "python"
    seconds = 0.3

    def instances(self, split):
        return [{"jobs": [{"name": "a", "length": 4, "price": 0.5}], "pair": ["b", 1]}]

    def score(self, instance, solution):
        return [instance["jobs"][0]["name"]].index(solution) + 1

    def table(self, instance, solution):
        return [["job"], [solution]]
"""


@pytest.fixture
def jobs(cli, model, tmp_path):
    """The run `r` and its package `away`. It gives a writer of instance files."""
    model.upcoming = [fenced("def solve(instance, *_):\n    return instance['jobs'][0]['name']")]
    cli("run", write_problem(tmp_path, JOBS), *model.flags, "--budget", 1, "--name", "r")
    cli("package", "r", tmp_path / "away")

    def written(pair=("b", 1), **changes):
        job = {"name": "=é", "length": 4.0, "price": 2} | changes
        (file := tmp_path / "day.json").write_text(json.dumps({"jobs": [job], "pair": pair}))
        return file

    return written


def packaged(folder, *arguments):
    command = [sys.executable, folder / "away/solve.py", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_value_that_the_solver_was_not_written_for_is_refused_by_name(cli, tmp_path, jobs):
    assert cli.json("solve", "r", jobs())["results"][0]["solution"] == "=é"
    for changes, words in [
        ({"length": 3.2}, "`jobs[0]['length']` is 3.2, and the solver was written for 'whole"),
        ({"price": "2 EUR"}, "`jobs[0]['price']` is '2 EUR'"),
        ({"price": None}, "`jobs[0]['price']` is None"),
        ({"name": 7}, "written for 'text'"),
        ({"pair": ["b", 1.5]}, "`pair[1]` is 1.5"),
        ({"pair": ["b"]}, "written for 'list of (text, whole number)'"),
    ]:
        assert words in cli("solve", "r", file := jobs(**changes), status=2).stderr
        assert words in packaged(tmp_path, file).stderr


def test_an_edit_of_the_problem_is_pointed_out_and_a_finished_run_can_adopt_it(
    cli, model, tmp_path, jobs
):
    commits = cli.json("status", "r")["commits"]
    assert cli.json("resume", "r", "--edits", "adopt")["commits"] == commits
    write_problem(tmp_path, JOBS.replace('["job"]', '["order"]'))
    solve = "solve", "r", jobs(), "--output", tmp_path
    for command in solve, ("package", "r", tmp_path / "old"):
        assert "`heuristry resume r --edits adopt`" in cli(*command).stderr
    status = cli.json("resume", "r", "--edits", "adopt")
    assert (status["state"], len(model.requests)) == ("finished", 1)
    assert "edited" not in cli(*solve).stderr
    assert (tmp_path / "day.solution.csv").read_text("utf-8-sig").startswith("order")
    assert cli.json("audit", "r")["findings"] == []


def test_a_package_writes_the_users_table_and_refuses_what_it_does_not_know(tmp_path, jobs):
    file = jobs()
    assert packaged(tmp_path, file, "--table", "plan.csv", "0.2").returncode == 0
    assert (tmp_path / "plan.csv").read_text("utf-8-sig").split() == ["job", "'=é"]
    assert "--table" in packaged(tmp_path, "--help").stdout
    for arguments in ["--output", "x"], ["0"], ["1", "one"]:
        done = packaged(tmp_path, file, *arguments)
        assert (done.returncode, done.stdout, "usage:" in done.stderr) == (2, "", True)


@pytest.mark.compiled
def test_evaluate_takes_the_language_from_the_suffix(cli, tmp_path):
    (file := tmp_path / "mine.cpp").write_text(cpp(head="/*\nimport nothing\n*/"))
    assert cli.json("evaluate", write_problem(tmp_path), file)["status"] == "ok"


def test_with_no_compiler_a_program_in_cpp_only_fails_itself(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "absent")
    (file := tmp_path / "mine.cpp").write_text(cpp())
    given = write_problem(tmp_path), file, "--set", "task.language=python"
    assert "no compiler" in cli.json("evaluate", *given, status=1)["error"]


def test_each_folder_keeps_its_own_best_known_values(cli, tmp_path):
    for name in "ab":
        (folder := tmp_path / name).mkdir()
        (folder / f"{name}.csv").write_text("x,y,demand,capacity\n0,0,0,5\n3,4,4,5\n")
        (folder / "best-known.csv").write_text(f"name,best_known\n{name},8\n")
    (file := tmp_path / "one.py").write_text("def solve(*_):\n    return [[1]]\n")
    folders = (f"--instances={tmp_path / name}" for name in "ab")
    rows = cli.json("evaluate", "cvrp", file, *folders)["rows"]
    assert [row["gap_percent"] for row in rows] == [25, 25]


def test_a_packaged_python_solver_is_found_by_the_name_that_it_was_scored_by(cli, tmp_path):
    (file := tmp_path / "mine.py").write_text(python().replace("def solve", "def solve_v2"))
    cli("run", write_problem(tmp_path), "--method=tune", "--start", file, "--budget=1", "--name=r")
    cli("package", "r", tmp_path / "away")
    (tmp_path / "a.json").write_text('{"target": 10}')
    assert (
        alone(tmp_path / "away", sys.executable, "solve.py", tmp_path / "a.json").stdout[0] == "["
    )


def test_messages_name_the_users_file_plainly_and_no_setting_is_ignored(cli, tmp_path):
    problem = write_problem(
        tmp_path, PROBLEM.partition("        if solution")[0] + "        return 1\n"
    )
    (file := tmp_path / "mine.py").write_text(python())
    assert "`score` of near accepts" in cli("evaluate", problem, file, status=2).stderr
    cli("new", tmp_path / "task")
    (tmp_path / "a.json").write_text("[]")
    given = "--instances", tmp_path / "a.json", "--set=task.hold_out=0.5", "--split=test"
    assert "task.hold_out" in cli("evaluate", tmp_path / "task", file, *given, status=2).stderr
