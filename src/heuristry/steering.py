"""Reaching a run from another terminal, whether it is live, queued or stopped."""

import contextlib
import time
from collections.abc import Callable

from heuristry import planning
from heuristry.errors import FencedError, InputError
from heuristry.events import inbox, queue
from heuristry.events.lease import has_writer
from heuristry.events.log import Log
from heuristry.events.types import Ending, RunAmended
from heuristry.events.writer import Writer
from heuristry.logs import log as _log
from heuristry.methods import limits
from heuristry.methods.step import Step
from heuristry.options import Options
from heuristry.projections.state import Record

LONGEST_HINT = 4000
_LIMITS = "budget", "max_cost", "max_time"
_PATIENCE_SECONDS = 5.0


def hint(log: Log, text: str) -> None:
    text = text.strip().encode(errors="replace").decode()
    if not 0 < len(text) <= LONGEST_HINT:
        raise InputError(f"A hint must have from 1 to {LONGEST_HINT:,} characters.")
    inbox.post(log, "hint", {"text": text})


def pause(log: Log) -> None:
    """A live run may still be awaiting its last results when this returns."""
    request = inbox.post(log, "pause", {})
    _wait(lambda: not has_writer(log))
    with contextlib.suppress(FencedError), contextlib.closing(Writer(log)) as writer:
        record = Record.of(log.commits())
        if not record.stopped or record.stopped.state in ("queued", "interrupted"):
            set_aside(writer, record, "paused", "It was paused.")
        queue.drop(log)
        inbox.discard(log, request)


def hand_over(log: Log, options: Options, adopt: bool = False) -> str | None:
    """Resume a run that is another process's to work on, and say what was done. Else None."""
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
        raise InputError(
            "A service uses a run's own copy of its task. To adopt edits, fork the run."
        )
    return f"Run {log.name} is queued for the service." if enqueue(log, options) else None


def enqueue(log: Log, options: Options) -> bool:
    """Put a stopped run into the queue, unless it has finished and nothing changes."""
    with contextlib.closing(Writer(log)) as writer:
        record = Record.of(log.commits())
        if not options and record.stopped and record.stopped.state == "finished":
            return False
        queue.add(log)
        set_aside(
            writer,
            record,
            "queued",
            "It awaits a service.",
            planning.amendment(record.state, options),
        )
    return True


def set_aside(
    writer: Writer, record: Record, ending: Ending, reason: str, changes: Options | None = None
) -> None:
    """Stop a run that no coordinator holds."""
    step = Step(record, record.elapsed)
    step.halt(ending, reason, [RunAmended(changes)] if changes else [])
    record.mark(writer.commit(step.events, {}, step.elapsed, record.commits, record.head))


def _amend_live(log: Log, record: Record, options: Options) -> bool:
    """False if the writer stopped before it saw the request."""
    if others := sorted(options.keys() - set(_LIMITS)):
        raise InputError(
            f"Run {log.name} is live. To change {others[0]}, `heuristry pause` it first."
        )
    settings = record.state.settings | planning.amendment(record.state, options)
    planning.require_prices(settings)
    if (owed := record.state.settings["budget"] - limits.room(record.state)) > settings["budget"]:
        raise InputError(f"Run {log.name} has spent or ordered {owed} already.")
    request = inbox.post(log, "amend", {key: settings[key] for key in options})
    _wait(lambda: request not in inbox.waiting(log) or not has_writer(log))
    if request in inbox.waiting(log) and not has_writer(log):
        inbox.discard(log, request)
        return False
    return True


def _wait(is_done: Callable[[], bool], seconds: float = _PATIENCE_SECONDS) -> None:
    deadline = time.monotonic() + seconds
    while not is_done() and time.monotonic() < deadline:
        time.sleep(0.05)
