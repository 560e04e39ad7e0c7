"""Stopping a run that no coordinator holds."""

from heuristry.events.types import Ending, Event
from heuristry.events.writer import Writer
from heuristry.methods.catalogue import next_step
from heuristry.projections.record import Record


def stop_idle(writer: Writer, record: Record, ending: Ending, reason: str, *more: Event) -> None:
    step = next_step(record, record.elapsed)
    step.halt(ending, reason, more)
    record.mark(writer.commit(step.events, {}, step.elapsed, record.commits, record.head))
