import socket
import subprocess
import sys

import psutil
import pytest
from fleet import outcome, search
from machine import named, wait_for
from solvers import cpp, write_problem

import heuristry


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two workers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    quiet = "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    commands = [["scheduler", "--host", address, *quiet]]
    commands += 2 * [
        ["worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", *quiet]
    ]
    with (tmp_path / "dask.log").open("w") as log:
        started = [
            subprocess.Popen([sys.executable, "-m", "dask", *c], stderr=log, cwd=tmp_path)
            for c in commands
        ]
    try:
        wait_for(lambda: (tmp_path / "dask.log").read_text().count("Registered to") == 2)
        yield address, [psutil.Process(worker.pid) for worker in started[1:]]
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_scores_on_a_cluster_equal_local_ones_even_if_a_worker_is_killed(cluster, model, tmp_path):
    (address, workers), victims = cluster, []

    def kill_a_busy_worker(event):
        if (
            event["type"] == "WorkOrdered"
            and event["job"] == "score"
            and event["candidate"] > 6
            and not victims
        ):
            victims.append(next(worker for worker in workers if worker.children()))
            victims[0].kill()

    for method in "pathwise", "automip":
        task, options = search(model, method, **({"task.count": 4} if method == "pathwise" else {}))
        remote = heuristry.run(
            task, settings=options | {"dask": address}, on_event=kill_a_busy_worker
        )
        assert outcome(remote) == outcome(heuristry.run(task, settings=options))
        assert remote.status()["best"]
    assert [worker.status() == "zombie" for worker in workers].count(True) == 1
    assert named(tmp_path, "sandbox.server"), "The surviving worker keeps a sandbox of its own."


@pytest.mark.compiled
def test_a_compiled_solver_is_raced_on_a_cluster(cluster, model, tmp_path):
    model.upcoming = [f"```cpp\n{cpp(miss=miss)}```" for miss in (0.5, 0.25, 0.75)]
    options = {"model": "m", "base_url": model.url, "settings": {"dask": cluster[0]}}
    run = heuristry.run(write_problem(tmp_path), budget=3, **options)
    assert [(each["challenge"]["won"], each["dropped"]) for each in run.candidates()] == [
        (True, False),
        (True, False),
        (False, True),
    ]
