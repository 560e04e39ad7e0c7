"""20,000 candidates through one service: its throughput, and what it holds once runs finish."""

import asyncio
import subprocess
import sys
import time

import instant
import psutil

from heuristry import copying, launching, runs, steering
from heuristry.events import queue
from heuristry.events.log import Log
from heuristry.events.store import Store

# Runs at once, and candidates in all. The repeats show whether anything piles up.
PHASES = (1, 2000), (10, 4000), (100, 5000), (100, 5000), (10, 4000)


def prepare(store, task, url, phase, count, candidates):
    """Forks of one submission, which spares loading the task for each."""
    options = {"model.name": "scripted", "model.base_url": url, "budget": candidates // count}
    first = asyncio.run(launching.submit(store, str(task), options, f"phase{phase}", None))[0]
    steering.pause(Log(store, first))
    names = [f"{first}-{n}" for n in range(count)]
    for seed, name in enumerate(names):
        copying.fork(store, first, None, name, {"seed": seed})
    return names


if __name__ == "__main__":
    with instant.setting() as (task, url, _), Store() as store:
        phases = [prepare(store, task, url, n, *phase) for n, phase in enumerate(PHASES)]
        command = sys.executable, "-m", "heuristry", "serve", "--port", "0"
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            service = psutil.Process(process.pid)
            while not queue.has_service(store):
                time.sleep(0.05)
            print("runs  candidates a second  then: MB  descriptors  threads  processes")
            for names, (count, candidates) in zip(phases, PHASES, strict=True):
                start = time.perf_counter()
                for name in names:
                    steering.enqueue(Log(store, name), {})
                while queue.names(store):
                    time.sleep(0.05)
                rate = candidates / (time.perf_counter() - start)
                assert all(runs.load(Log(store, name))[1] == "finished" for name in names)
                time.sleep(1)
                held = (
                    service.num_fds(),
                    service.num_threads(),
                    len(service.children(recursive=True)),
                )
                megabytes = service.memory_info().rss / 1e6
                others = "{:12} {:8} {:10}".format(*held)
                print(f"{count:4} {rate:20.0f} {megabytes:9.0f} {others}", flush=True)
            process.terminate()
