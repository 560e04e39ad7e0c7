"""Runs that a release has stored must open, audit and resume under every later one."""

import asyncio
import contextlib
import json

import pytest
from release.make_stored_runs import PRICES, RUNS, as_json, script, shown
from release.surface import breaks
from simulation import Simulation

import heuristry
from heuristry.audit import auditor, invariants
from heuristry.audit.archive import Archive
from heuristry.events import codec
from heuristry.methods.catalogue import METHODS

FILES = sorted(RUNS.glob("*.zip"))
BY_FORMAT = sorted(RUNS.glob("format-*.zip"))
SHOWN = {
    f"{file.stem}-{name}": figures
    for file in sorted(RUNS.glob("*.json"))
    for name, figures in json.loads(file.read_text()).items()
}


@pytest.fixture
def stored(request):
    with contextlib.closing(Archive(request.param)) as archive:
        yield archive


def each_of(files):
    return pytest.mark.parametrize("stored", files, ids=lambda file: file.stem, indirect=True)


def test_each_method_has_one_by_format_and_one_by_release():
    assert {file.stem.rpartition("-")[2] for file in BY_FORMAT} == set(METHODS)
    assert {figures["status"]["method"] for figures in SHOWN.values()} >= set(METHODS)
    assert set(SHOWN) == {file.stem for file in FILES if file not in BY_FORMAT}


@each_of(FILES)
def test_it_passes_its_audit(stored):
    """If conformance fails, a change to a method is not behind `state.revision`."""
    report = asyncio.run(auditor.audit(stored, None, again=False, trusted=False))
    assert (report["findings"], report["integrity"], report["invariants"]) == ([], "ok", "ok")
    assert report["conformance"] == ("not checked" if stored.name == "own-method" else "ok")


@each_of(BY_FORMAT)
def test_it_resumes_from_every_prefix(stored):
    entries, run = list(stored.entries()), Simulation()
    for length in range(1, len(entries) + 1):
        run.entries = entries[:length]
        run.crash()
        assert run.run().record.stopped.state == "finished"
        assert run.state.budget.evaluations == 12
        assert invariants.examine(list(codec.decode(run.entries))).findings == []


def assert_conforms(name, method=None):
    report = as_json("audit", name, *(["--method", method] if method else []))
    verdicts = [report[check] for check in ("integrity", "invariants", "conformance")]
    assert (report["findings"], report["remarks"], verdicts) == ([], [], ["ok"] * 3)


@pytest.mark.parametrize("stem", SHOWN)
def test_a_user_imports_it_sees_it_as_it_was_and_goes_on(stem, cli, model, tmp_path):
    then = SHOWN[stem]["status"]
    name, budget = then["name"], then["budget"] + 2
    trust = ["--trust-task"] * (name in ("task-file", "openevolve", "solver", "project"))
    cli("import", RUNS / f"{stem}.zip", *trust)
    assert list(breaks(SHOWN[stem], shown(name))) == []
    if method := tmp_path / "climb.py" if name == "own-method" else None:
        method.write_text(as_json("method", name)["source"])
    assert_conforms(name, method)

    model.script = script
    given = {"model.base_url": model.url} | PRICES if then["models"] else {}
    given |= {"method": str(method)} if method else {}
    now = heuristry.resume(name, budget=budget, settings=given).status()
    assert (now["state"], now["evaluations"]) == ("finished", budget)
    assert_conforms(name, method)


def test_the_real_replies_of_the_shipped_run_pass_under_todays_parser():
    report = as_json("audit", RUNS.parents[2] / "examples/local-pathwise.zip")
    assert (report["findings"], report["conformance"]) == ([], "ok")


def test_old_runs_get_no_false_warning_and_compare_with_new_ones_in_either_order(cli, model):
    cli("import", RUNS / "ed58414-openevolve.zip", "--name", "old")
    assert as_json("status", "old")["warning"] is None
    model.script = script
    folder = RUNS.parents[2] / "examples/circle_spread"
    for name, timeout in ("new", 20), ("slow", 30):
        cli(
            "run",
            folder,
            *model.flags,
            "--budget",
            1,
            "--name",
            name,
            f"--set=task.timeout={timeout}",
        )
    for names in ("old", "new"), ("new", "old"):
        assert as_json("compare", *names)
    assert "task.timeout=30" in cli("compare", "new", "slow").stdout
