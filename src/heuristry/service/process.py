"""The service as a process: its port, its signals and its log lines."""

import asyncio
import contextlib
import logging
import signal
import socket
from collections.abc import Iterator

import structlog
import uvicorn

from heuristry.actors.team import Team, TeamSettings
from heuristry.core.logs import log
from heuristry.errors import InputError
from heuristry.events.store import Store
from heuristry.service.host import Host
from heuristry.service.routes import application


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # They are the service's: its runs must drain first.


async def serve(store: Store, port: int, most_runs: int, settings: TeamSettings) -> None:
    stopping = asyncio.Event()
    for number in signal.SIGINT, signal.SIGTERM:
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {error.strerror}. Give another --port."
        ) from error
    store.call("PING")
    async with Team(settings) as team:
        await team.pool_at(None)
        host = Host(store, team, most_runs)
        routes = application(store, host.serving, stopping)
        server = _Server(
            uvicorn.Config(routes, log_config=None, lifespan="off", timeout_graceful_shutdown=1)
        )
        http = asyncio.create_task(server.serve([listener]))
        log.info("Serving.", url=f"http://127.0.0.1:{listener.getsockname()[1]}", store=store.place)
        await host.serve(stopping)
        server.should_exit = True
        await http
    log.info("Stopped.")


def log_as_json() -> None:
    """One JSON object a line on standard error, each with its `run` and `order`, or null."""
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processors=[
                structlog.stdlib.ExtraAdder(),
                structlog.stdlib.add_log_level,
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.TimeStamper("iso"),
                structlog.processors.format_exc_info,
                lambda logger, level, entry: {"run": None, "order": None, **entry},
                structlog.processors.JSONRenderer(),
            ]
        )
    )
    logging.getLogger().addHandler(handler)
    logging.getLogger("heuristry").setLevel(logging.INFO)
