"""Systems without Landlock: bubblewrap takes its place, or else nothing runs."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from machine import LANDLOCK, QUICK, lacking, python_without

ROOT = Path(__file__).parents[2]
RUN = "-m", "heuristry", "run", "tsp-aco", *QUICK, "--budget", "1"
pytestmark = pytest.mark.usefixtures("confined")


@pytest.fixture
def bubblewrap():
    probe = "bwrap", "--unshare-user", "--ro-bind", "/", "/", "true"
    if not shutil.which("bwrap") or subprocess.run(probe, capture_output=True).returncode:
        lacking("bubblewrap is not installed, or user namespaces are not allowed")


@pytest.mark.parametrize("cause", ["is not installed", "cannot run here"])
def test_a_system_that_cannot_confine_refuses_and_names_the_choices(model, cli, cause, request):
    python, environment = python_without(LANDLOCK), os.environ | {"PATH": "/nowhere"}
    if cause == "cannot run here":
        request.getfixturevalue("bubblewrap")
        python, environment = python_without(LANDLOCK, "mount"), os.environ
    command = [*python, *RUN, *model.flags]
    refused = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (refused.returncode, model.requests) == (2, [])
    for words in "no Landlock", f"bubblewrap {cause}", "--sandbox off":
        assert words in refused.stderr

    subprocess.run([*command, "--sandbox", "off"], capture_output=True, check=True)
    assert cli.log("tsp-aco-1", "RunResumed")[0]["confinement"] == "off"


def test_the_log_and_the_doctor_say_which_is_in_force(bubblewrap, model, cli):
    subprocess.run([*python_without(LANDLOCK), *RUN, *model.flags], capture_output=True, check=True)
    cli("resume", "tsp-aco-1", "--budget", 2)
    walls = [each["confinement"] for each in cli.log("tsp-aco-1", "RunResumed")]
    assert walls == ["bubblewrap", "landlock"]
    assert cli.json("audit", "tsp-aco-1")["conformance"] == "ok"
    doctor = [*python_without(LANDLOCK), "-m", "heuristry", "doctor"]
    assert b"bubblewrap and seccomp confine" in subprocess.check_output(doctor)


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    "tests",
    [
        "sandbox/test_sandbox.py",
        pytest.param("evaluation/test_solver.py", marks=pytest.mark.compiled),
        pytest.param("evaluation/test_openevolve.py", marks=pytest.mark.compiled),
    ],
)
def test_bubblewrap_passes_the_same_tests(bubblewrap, tests, tmp_path):
    options = "-q", "--tb=short", "-p", "no:cacheprovider", f"--basetemp={tmp_path / 'inner'}"
    command = [*python_without(LANDLOCK), "-m", "pytest", *options, ROOT / "tests" / tests]
    environment = os.environ | {"HEURISTRY_TEST_EVERYTHING": "1"}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:]
