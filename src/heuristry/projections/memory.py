"""The notes and reflections that the roles write for each other."""

from dataclasses import dataclass, field

from heuristry.events.types import Event, NoteWritten


@dataclass(slots=True)
class Memory:
    notes: dict[str, NoteWritten] = field(default_factory=dict)
    latest: dict[str, str] = field(default_factory=dict)  # A note's key, by its audience.

    def apply(self, event: Event) -> None:
        if isinstance(event, NoteWritten):
            self.notes[event.key] = event
            self.latest[event.audience] = event.key
