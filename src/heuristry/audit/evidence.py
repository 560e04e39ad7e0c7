"""What a run's page shows beyond its log: the audit, and pictures of its stored solutions."""

import asyncio
from typing import Any

from heuristry.core.children import Child, ChildDiedError
from heuristry.errors import HeuristryError


def gather(run: str) -> dict[str, Any]:
    """A process of its own does the work, so that a report or a service can go on beside it."""
    if isinstance(found := asyncio.run(_ask(run)), str):
        raise HeuristryError(found)
    return dict(found)


async def _ask(run: str) -> Any:
    worker = Child("heuristry.audit.evidence_worker")
    try:
        return await worker.ask(run)
    except ChildDiedError as death:
        return f"The process that audits {run} {death}."
    finally:
        await worker.stop()
