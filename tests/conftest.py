import asyncio
import contextlib
import functools
import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import forks
import hypothesis
import pytest
import redis
from machine import Cli, lacking, wait_for
from scripted import ScriptedModel

from heuristry import kernels
from heuristry.core.messages import Trial
from heuristry.core.options import flatten
from heuristry.errors import TaskError
from heuristry.evaluation import compiler
from heuristry.evaluation.pool import WorkerPool
from heuristry.events import server
from heuristry.events.store import Store
from heuristry.runs.plan import plan_evaluation
from heuristry.sandbox.host import Sandbox
from heuristry.sandbox.wire import Limits

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@functools.cache
def _obstacle_to_confinement():
    try:
        Sandbox(Limits()).close()
    except TaskError as error:
        return str(error)
    return None


def pytest_runtest_setup(item):
    if item.get_closest_marker("compiled") and (kernels.uncompiled() or not compiler.find()):
        lacking("there is no C++ compiler, or the kernels were installed without one")


@pytest.fixture(scope="session", autouse=True)
def _warm_forks():
    forks.warm_up()


@pytest.fixture(autouse=True)
def _own_environment(tmp_path, monkeypatch, request):
    """No test sees the user's runs, keys or models."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "HEURISTRY_")) and not name.startswith("HEURISTRY_TEST"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HEURISTRY_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    if not request.node.get_closest_marker("local_model"):  # One cache serves all other tests.
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path.parent / "cache"))
    if _obstacle_to_confinement():
        monkeypatch.setenv("HEURISTRY_SANDBOX", "off")


@pytest.fixture(autouse=True)
def _own_core(request):
    """A run starts a worker for each core that it has, which takes longer than a test's search."""
    cores = sorted(os.sched_getaffinity(0))
    if not request.node.get_closest_marker("all_cores"):
        number = int(os.environ.get("PYTEST_XDIST_WORKER", "0").removeprefix("gw"))
        os.sched_setaffinity(0, [cores[number % len(cores)]])
    yield
    os.sched_setaffinity(0, cores)


@pytest.fixture
def confined():
    if obstacle := _obstacle_to_confinement():
        lacking(obstacle)


@pytest.fixture
def cli():
    with contextlib.closing(Cli()) as runner:
        yield runner


@pytest.fixture
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def store():
    with Store() as opened:
        yield opened


@pytest.fixture
def use_server(monkeypatch):
    """Choose the private server's program: the wheel's, or the system's."""
    system = shutil.which("redis-server")

    def choose(make):
        if make == "system" and not system:
            lacking("redis-server is not installed")
        monkeypatch.setenv("PATH", str(Path(system).parent) if make == "system" else "/nowhere")

    return choose


@pytest.fixture
def external_redis(tmp_path, monkeypatch):
    """A server of the user's, with a password and no persistence."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = "--bind", "127.0.0.1", "--port", str(port), "--requirepass", "hush-hush", "--save", ""
    with subprocess.Popen(
        [server.binary(), *options], cwd=tmp_path, stdout=subprocess.DEVNULL
    ) as it:
        url = f"redis://:hush-hush@127.0.0.1:{port}/0"
        client = redis.Redis.from_url(url)

        def answers():
            try:
                return client.ping()
            except redis.ConnectionError:
                return False

        wait_for(answers)
        monkeypatch.setenv("HEURISTRY_REDIS_URL", url)
        yield client
        it.kill()


@pytest.fixture(scope="session")
def evaluate(tmp_path_factory):
    """Scores code on workers that all tests share, so that each also tests isolation."""
    with asyncio.Runner() as runner:
        pool, folder = WorkerPool(2), tmp_path_factory.mktemp("workers")

        def score(task, code, split="train", seed=0, sandbox=None, files=None, **settings):
            options = {f"task.{name}": value for name, value in settings.items()}
            options |= flatten({"sandbox": sandbox, "instances": files})
            spec, _ = plan_evaluation(str(task), options)
            with pytest.MonkeyPatch.context() as lasting:  # The workers outlive the test's folder.
                lasting.setenv("TMPDIR", str(folder))
                lasting.setenv("OPENAI_API_KEY", "sk-not-for-candidates")
                spec = runner.run(pool.completed(spec))
                return runner.run(pool.evaluate(spec, Trial(code, split, seed)))

        yield score
        runner.run(pool.aclose())
