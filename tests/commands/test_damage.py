"""Frozen writers, full disks and torn files."""

import signal
import subprocess
import sys
import threading

import pytest
from machine import QUICK, lacking, wait_for
from scripted import by_seed

import heuristry
from heuristry.events import lease
from heuristry.events.log import Log


def test_a_writer_frozen_past_its_lease_is_replaced_and_commits_nothing_more(cli, model, store):
    released = threading.Event()
    model.script = lambda request: released.wait(60) and by_seed(request)
    frozen = cli.start("run", "tsp-aco", *model.flags, *QUICK, "--budget", 3, "--name", "r")
    wait_for(lambda: model.requests)
    frozen.send_signal(signal.SIGSTOP)
    released.set()  # Its reply now waits in its socket.
    wait_for(lambda: not lease.has_writer(Log(store, "r")))
    status = heuristry.resume("r").status()
    frozen.send_signal(signal.SIGCONT)
    assert "no longer holds run r" in frozen.communicate()[1]
    assert (frozen.returncode, heuristry.open_run("r").status()) == (1, status)


@pytest.mark.parametrize("make", ["wheel", "system"])
@pytest.mark.parametrize("damage", ["cut", "zeroed"])
def test_after_damage_to_the_files_tail_the_rest_verifies_and_resumes(
    cli, model, tmp_path, use_server, make, damage
):
    use_server(make)
    run = heuristry.open_run(
        cli.json("run", "tsp-aco", *model.flags, *QUICK, "--budget", 6)["name"]
    )
    expected, commits = [each["code"] for each in run.candidates()], run.status()["commits"]
    (file,) = (tmp_path / "home/store").glob("*/*.incr.aof")
    torn = file.read_bytes()[:-9000] + bytes(9000 * (damage == "zeroed"))
    file.write_bytes(torn)
    if damage == "zeroed":
        assert "heuristry doctor" in cli("runs", status=1).stderr
        assert "The original is in" in cli("doctor").stdout
        assert [kept.read_bytes() for kept in file.parents[1].glob("damaged-*/*.incr.aof")] == [
            torn
        ]
    assert 1 < run.status()["commits"] < commits
    assert [each["code"] for each in heuristry.resume(run.name).candidates()] == expected
    assert cli.json("audit", run.name)["findings"] == []


def test_a_full_disk_stops_the_run_with_the_cure_and_loses_nothing(model, tmp_path):
    unshared = ["unshare", "--user", "--map-root-user", "--mount"]
    if subprocess.run([*unshared, "true"], capture_output=True).returncode:
        lacking("a small disk needs user namespaces")
    heuristry = f"{sys.executable} -m heuristry"
    script = f"""
        mkdir $HEURISTRY_HOME; mount -t tmpfs -o size=48k none $HEURISTRY_HOME
        {heuristry} run tsp-aco {" ".join(model.flags + QUICK)} --budget 30 --name r; echo "gave $?"
        mount -o remount,size=9m $HEURISTRY_HOME
        {heuristry} resume r && {heuristry} audit r
    """
    done = subprocess.run([*unshared, "sh", "-c", script], capture_output=True, text=True)
    assert (done.returncode, "gave 1" in done.stdout) == (0, True), done.stderr
    assert "is full" in done.stderr
    assert len(model.requests) - len({request["seed"] for request in model.requests}) <= 1
