"""Runs that a release has stored must open, audit and resume under every later one."""

import asyncio
import contextlib
from pathlib import Path

import pytest
from simulation import Simulation

from heuristry.audit import auditor, invariants
from heuristry.audit.archive import Archive
from heuristry.events import codec
from heuristry.methods import METHODS

FILES = sorted((Path(__file__).parents[1] / "data/runs").glob("*.zip"))


@pytest.fixture(params=FILES, ids=lambda file: file.stem)
def stored(request):
    with contextlib.closing(Archive(request.param)) as archive:
        yield archive


def test_each_method_has_one():
    assert {file.stem.rpartition("-")[2] for file in FILES} == set(METHODS)


def test_it_passes_its_audit(stored):
    """If conformance fails, a method has changed and its `revision` must be raised."""
    report = asyncio.run(auditor.audit(stored, None, again=False, trusted=False))
    started = next(codec.decode(stored.entries())).events[0]
    is_current = started.revision == METHODS[started.method].revision
    assert (report["findings"], report["integrity"], report["invariants"]) == ([], "ok", "ok")
    assert report["conformance"] == ("ok" if is_current else "not checked")


def test_it_resumes_from_every_prefix(stored):
    entries, run = list(stored.entries()), Simulation()
    for length in range(1, len(entries) + 1):
        run.entries = entries[:length]
        run.crash()
        assert run.run().record.stopped.state == "finished"
        assert run.state.budget.evaluations == 12
        assert invariants.examine(list(codec.decode(run.entries))).findings == []
