"""Drives the real local model. Run with `make test-local`."""

import pytest
from machine import processes_under, wait_for

pytestmark = [pytest.mark.local_model, pytest.mark.timeout(3600)]


def test_the_local_model_writes_a_heuristic_that_runs_and_then_stops(cli, tmp_path):
    status = cli.json("run", "tsp-aco", "--model", "local", "--budget", 4)
    assert (status["state"], status["evaluations"], status["cost_usd"]) == ("finished", 4, 0)
    assert status["best"] is not None
    assert status["output_tokens"] > 0
    wait_for(lambda: not processes_under(tmp_path))


def test_a_folder_without_a_model_is_refused_by_name(cli, tmp_path):
    result = cli("run", "tsp-aco", "--model", f"local:{tmp_path}", status=2)
    assert f"Cannot use {tmp_path}" in result.stderr
