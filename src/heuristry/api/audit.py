"""Auditing a stored run, or an exported one."""

import contextlib
from pathlib import Path

from heuristry.audit import auditor
from heuristry.audit.archive import Archive
from heuristry.report.documents import Document
from heuristry.runs import own_methods, records


async def audit(
    run: str | Path,
    rerun: bool = False,
    head: str | None = None,
    trusted: bool = False,
    method: object = None,
) -> Document:
    """`run` is a stored run's name, or the path of an exported one."""
    head, own = head and head.lower(), own_methods.find(method)[1] if method else None
    if isinstance(run, Path):
        with contextlib.closing(Archive(run)) as file:
            return await auditor.audit(file, head, rerun, trusted, own)
    with records.opened(run) as log:
        return await auditor.audit(log, head, rerun, trusted or log.provenance().trusted, own)
