"""What a search for a whole solver measures, and what it tells the model."""

import pytest
from scripted import fenced, prompt_of
from solvers import PROBLEM, cpp, edit, write_problem

import heuristry
from heuristry.evaluation.processor import processor

SOLVER = """import sys
HELPS = 4  # tune 2
HURTS = 0  # tune 1
IDLE = 0.5  # tune 0.25
def solve(instance, seconds, seed):
    print("target", instance["target"], file=sys.stderr)
    yield [instance["target"] * (1 + HELPS / 10 + HURTS / 20)]
"""
EXTREMES = """
    def extremes(self):
        return [{"target": 0, "_character": "nothing to aim at"}]
"""


@pytest.fixture
def search(model, tmp_path):
    def run(replies, problem=PROBLEM, **options):
        model.upcoming = list(replies)
        options |= {"model": "m", "base_url": model.url, "settings": {"task.language": "python"}}
        found = heuristry.run(write_problem(tmp_path, problem), budget=len(replies), **options)
        assert found.audit(rerun=True)["findings"] == []
        return found, [prompt_of(request) for request in model.requests]

    return run


def test_the_values_that_a_solver_offers_are_compared_and_the_model_hears_their_effects(search):
    run, prompts = search([fenced(SOLVER), edit("import sys", "import os, sys")], tune=4)
    tuned = run.candidates()[1]
    assert (run.best()["id"], run.status()["tuning_trials"]) == (2, 4)
    assert "HELPS = 2  # tune 2\nHURTS = 0  # tune 1" in tuned["code"]
    assert "HELPS, 4 to 2: -14.2" in prompts[1]
    assert "HURTS, 0 to 1: +3.5" in prompts[1]
    assert "1: target 10\n2: target 100\n" in prompts[1]
    assert "% worse than #1 | the same on a fresh seed" in prompts[1]


def test_a_value_that_breaks_the_solver_is_reported_and_never_kept(search):
    fragile = SOLVER.replace("HURTS / 20", "0 / (1 - HURTS)").replace("  # tune 0.25", "")
    run, prompts = search([fenced(fragile), edit("IDLE = 0.5", "# idle")], tune=8)
    assert "HURTS, 0 to 1: the solver failed" in prompts[1]
    assert "HELPS = 2  # tune 2\nHURTS = 0" in run.best()["code"]


@pytest.mark.parametrize(("base", "hurts"), [("", 0), ("Base: #1\n", 0), ("**Base: #2**\n", 1)])
def test_the_last_loser_is_shown_and_an_edit_may_build_on_it(search, base, hurts):
    solver = SOLVER + "".join(f"# line {n}\n" for n in range(50))
    worse = edit("HURTS = 0  # tune 1", "HURTS = 1")
    run, prompts = search([fenced(solver), worse, base + edit("HELPS = 4  # tune 2", "HELPS = 1")])
    assert "-HURTS = 0  # tune 1\n+HURTS = 1" in prompts[2]
    assert f"HELPS = 1\nHURTS = {hurts}" in run.best()["code"]


def test_a_solver_that_fails_on_an_extreme_is_told_so_and_yields_to_one_that_does_not(search):
    fragile = SOLVER.replace("HELPS / 10", "0 / instance['target']")
    run, prompts = search([fenced(fragile), fenced(SOLVER)], PROBLEM + EXTREMES, tune=4)
    assert "within 0.075 s on each of these extremes: nothing to aim at." in prompts[0]
    assert "On an extreme instance (nothing to aim at): " in prompts[1]
    assert [each["id"] for each in run.candidates()] == [1, 2, 3]
    assert run.best()["id"] == 3


@pytest.mark.skipif("avx" not in processor().split(), reason="It needs a processor with AVX.")
@pytest.mark.parametrize(
    ("branch", "complaint"), [("oops", "does not compile"), ("target = -9;", "It is negative.")]
)
@pytest.mark.compiled
def test_with_extremes_the_branches_for_other_processors_must_work_too(
    cli, tmp_path, branch, complaint
):
    body = f'\n#ifndef __AVX__\n{branch}\n#endif\nprintf("[%f]\\n", target);'
    (solver := tmp_path / "s.cpp").write_text(cpp(body, head="#include <xmmintrin.h>"))
    command = "evaluate", write_problem(tmp_path, PROBLEM + EXTREMES), solver
    assert cli.json(*command, "--split", "train")["status"] == "ok"
    error = cli.json(*command, "--split", "val", status=1)["error"]
    assert error.startswith("On a processor without AVX: ")
    assert complaint in error
