"""Reaching a run from another terminal, whether it is live, queued or stopped."""

import contextlib
import time
from collections.abc import Callable, Iterator

from heuristry.core.logs import log as _log
from heuristry.core.options import Options
from heuristry.errors import FencedError, InputError
from heuristry.events import inbox, queue
from heuristry.events.lease import has_writer
from heuristry.events.log import Log
from heuristry.events.writer import Writer
from heuristry.methods.engine import limits
from heuristry.projections.record import Record
from heuristry.runs import records, settings
from heuristry.runs.stopping import stop_idle

LONGEST_HINT = 4000
_LIMITS = "budget", "max_cost", "max_time", "patience"
_PATIENCE_SECONDS = 5.0


def hint(name: str, text: str) -> None:
    text = text.strip().encode(errors="replace").decode()
    if not 0 < len(text) <= LONGEST_HINT:
        raise InputError(f"A hint must have from 1 to {LONGEST_HINT:,} characters.")
    with records.opened(name) as log:
        inbox.post(log, "hint", {"text": text})


def pause(name: str) -> records.Snapshot:
    """A live run may still be awaiting its last results when this returns."""
    with records.opened(name) as log:
        request = inbox.post(log, "pause", {})
        _wait(lambda: not has_writer(log))
        with contextlib.suppress(FencedError), contextlib.closing(Writer(log)) as writer:
            record = Record.of(log.commits())
            if not record.stopped or record.stopped.state in ("queued", "interrupted"):
                stop_idle(writer, record, "paused", "It was paused.")
            queue.drop(log)
            inbox.discard(log, request)
        return records.load(log)


@contextlib.contextmanager
def hand_over(name: str, options: Options, adopt: bool) -> Iterator[str | None]:
    """Resume a run that is another process's to work on, and say what was done. Else None."""
    with records.opened(name) as log:
        yield _hand_over(log, options, adopt)


def _hand_over(log: Log, options: Options, adopt: bool) -> str | None:
    for request in inbox.waiting(log):
        if request.kind == "pause":
            inbox.discard(log, request)
    if has_writer(log):
        record = Record.of(log.commits())
        if record.state.work.draining and not record.stopped:
            _log.warning(f"Run {log.name} is stopping. Waiting for its last results.")
            _wait(lambda: not has_writer(log), seconds=float("inf"))
        elif options and _amend_live(log, record, options):
            return f"Run {log.name} is live, and goes on with the new limits."
    if not (queue.was_submitted(log) and queue.has_service(log.store)):
        return None
    if adopt:
        raise InputError("A service uses a run's own copy of its task. To adopt edits, fork it.")
    return f"Run {log.name} is queued for the service." if enqueue(log, options) else None


def enqueue(log: Log, options: Options) -> bool:
    """Put a stopped run into the queue, unless it has finished and nothing changes."""
    with contextlib.closing(Writer(log)) as writer:
        record = Record.of(log.commits())
        if not options and record.stopped and record.stopped.state == "finished":
            return False
        changes = settings.amendment(record.state, settings.amended(record.state, options))
        queue.add(log)
        stop_idle(writer, record, "queued", "It awaits a service.", *changes)
    return True


def _amend_live(log: Log, record: Record, options: Options) -> bool:
    """False if the writer stopped before it saw the request."""
    if others := sorted(options.keys() - set(_LIMITS)):
        raise InputError(f"{log.name} is live. To change {others[0]}, `heuristry pause` it first.")
    settings.require_prices(new := settings.amended(record.state, options))
    if (owed := record.state.settings.budget - limits.room(record.state)) > new.budget:
        raise InputError(f"Run {log.name} has spent or requested {owed} already.")
    request = inbox.post(log, "amend", new.model_dump(include=set(options)))
    _wait(lambda: request not in inbox.waiting(log) or not has_writer(log))
    if request in inbox.waiting(log) and not has_writer(log):
        inbox.discard(log, request)
        return False
    return True


def _wait(is_done: Callable[[], bool], seconds: float = _PATIENCE_SECONDS) -> None:
    deadline = time.monotonic() + seconds
    while not is_done() and time.monotonic() < deadline:
        time.sleep(0.05)
