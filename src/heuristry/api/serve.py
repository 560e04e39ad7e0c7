"""Working on submitted runs in this process."""

from typing import Any

from heuristry.actors.team import TeamSettings
from heuristry.events.store import Store
from heuristry.llm.models import Ceiling
from heuristry.service import process

_STOPPED = "Its service stopped, and the next will go on with it."


async def serve(port: int, runs: int, drain: float, dask: str | None, **ceiling: Any) -> None:
    """Until SIGINT or SIGTERM, logging JSON. `ceiling` is each endpoint's concurrency and rate."""
    process.log_as_json()
    dask = None if dask == "off" else dask
    settings = TeamSettings(
        shared=True,
        ending="queued",
        reason=_STOPPED,
        grace=drain,
        ceiling=Ceiling(**ceiling),
        dask=dask,
    )
    with Store() as store:
        await process.serve(store, port, runs, settings)
