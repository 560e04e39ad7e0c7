"""Auditing a stored run, or an exported one."""

from pathlib import Path

from heuristry.api import sources
from heuristry.audit import auditor
from heuristry.report.documents import Document
from heuristry.runs import own_methods


async def audit(
    run: str | Path,
    rerun: bool = False,
    head: str | None = None,
    trusted: bool = False,
    method: object = None,
) -> Document:
    """`run` is a stored run's name, or the path of an exported one."""
    head, own = head and head.lower(), own_methods.find(method)[1] if method else None
    with sources.source(run) as (log, is_trusted):
        return await auditor.audit(log, head, rerun, trusted or is_trusted, own)
