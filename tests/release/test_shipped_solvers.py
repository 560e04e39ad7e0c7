"""The solvers that come with the package, and the runs that found them."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest
from solvers import PROBLEM, cpp

import heuristry
from heuristry.evaluation import compiler
from heuristry.tasks.spec import PROBLEMS

RUNS = Path(__file__).parents[2] / "examples/runs"
SOLVERS = Path(heuristry.__file__).parent / "tasks/builtin/solvers"
FLEET = """tight

VEHICLE
NUMBER CAPACITY
{} 10

CUSTOMER
0 0 0 0 0 100 0
1 3 4 6 5 5 1
2 0 5 6 5 {} 1
"""
SMALL = {
    "cvrp": ("x,y,demand,capacity\n0,0,0,5\n3,4,4,5\n0,1,4,5\n", "stops.csv", 12),
    "vrptw": (FLEET.format(2, 5), "stops.txt", 20),
    "job-shop": ("2 2\n0 3 1 2\n1 4 0 1\n", "orders.txt", 6),
}


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_shipped_source_is_the_best_of_a_run_that_passes_its_audit(problem):
    run = heuristry.import_run(RUNS / f"{problem}.zip")
    assert run.best()["code"].encode() == (SOLVERS / f"{problem}.cpp").read_bytes()
    report = run.audit()
    assert [report[key] for key in ("integrity", "invariants", "conformance")] == ["ok"] * 3


@pytest.mark.parametrize(("problem", "has_gap"), [("cvrp", False), ("job-shop", True)])
def test_status_gives_no_gap_where_the_reference_is_the_baseline(cli, problem, has_gap):
    run = heuristry.import_run(RUNS / f"{problem}.zip")
    shown = cli("status", run.name).stdout
    assert "better than the baseline" in shown
    assert ("reference values" in shown) == has_gap


@pytest.mark.parametrize("problem", PROBLEMS)
def test_it_solves_a_tiny_file_with_no_run_and_no_model(problem, tmp_path):
    text, name, optimum = SMALL[problem]
    (tmp_path / name).write_text(text)
    (result,) = heuristry.solve(problem, [tmp_path / name], seconds=0.3)["results"]
    assert (result["status"], result["objective"]) == ("ok", optimum)


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.compiled
def test_it_is_sound_on_the_extremes_and_without_vector_instructions(cli, problem):
    options = "--split", "val", "--set", "task.stress=true", "--set", "task.count=1"
    result = cli.json("evaluate", problem, SOLVERS / f"{problem}.cpp", *options)
    assert result["status"] == "ok"


def test_too_few_vehicles_give_no_solution_and_say_so(cli, tmp_path):
    (file := tmp_path / "stops.txt").write_text(FLEET.format(1, 50))
    (result,) = cli.json("solve", "vrptw", file, "--seconds", 0.3, status=1)["results"]
    assert (result["objective"], result["solution"]) == (None, None)
    assert result["error"].startswith("On stops: ")


@pytest.mark.parametrize("problem", PROBLEMS)
def test_it_builds_for_arm(problem):
    cross = "g++" if platform.machine() == "aarch64" else "aarch64-linux-gnu-g++"
    if not shutil.which(cross):
        pytest.skip(f"It needs {cross}.")
    flags = [flag for flag in compiler.FLAGS if "native" not in flag]
    subprocess.run([cross, *flags, "-fsyntax-only", SOLVERS / f"{problem}.cpp"], check=True)


def test_with_no_compiler_the_baseline_is_used_and_the_user_is_told(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "absent")
    (file := tmp_path / "stops.csv").write_text(SMALL["cvrp"][0])
    assert "only nearest neighbour" in cli("solve", "cvrp", file).stderr


@pytest.mark.compiled
def test_a_solver_is_compiled_once_for_all_files_and_all_days(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (problem := tmp_path / "near.py").write_text(PROBLEM)
    (start := tmp_path / "mine.cpp").write_text(cpp())
    cli("run", problem, "--method", "tune", "--start", start, "--budget", 1, "--name", "r")
    files = [tmp_path / f"{name}.json" for name in "ab"]
    for file in files:
        file.write_text('{"target": 10}')
    first = cli.json("solve", "r", *files)["results"]
    (built,) = (tmp_path / "cache/heuristry/solvers").iterdir()
    (other := tmp_path / "other.cpp").write_text(cpp(miss=3))
    subprocess.run([compiler.find(), "-w", other, "-o", built], check=True)
    again = cli.json("solve", "r", *files)["results"]
    assert [each["objective"] for each in again] == [40, 40] != [it["objective"] for it in first]


def test_a_run_that_is_named_as_its_problem_is_written_and_packaged(cli, tmp_path):
    cli("import", RUNS / "job-shop.zip", "--name", "job-shop")
    cli("best", "job-shop", "--output", tmp_path / "best")
    cli("package", "job-shop", tmp_path / "away")
    assert (tmp_path / "best/solver.cpp").read_text() == (tmp_path / "away/solver.cpp").read_text()
