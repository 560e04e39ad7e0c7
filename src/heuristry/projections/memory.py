"""The notes and reflections that the roles write for each other, and the operator's hints."""

from dataclasses import dataclass, field

from heuristry.events.types import Event, NoteWritten, WorkOrdered

OPERATOR = "operator"


@dataclass(slots=True)
class Memory:
    notes: dict[str, NoteWritten] = field(default_factory=dict)
    latest: dict[str, str] = field(default_factory=dict)  # A note's key, by its audience.
    hints: list[str] = field(default_factory=list)
    unread_hints: tuple[str, ...] = ()

    def apply(self, event: Event) -> None:
        match event:
            case NoteWritten():
                self.notes[event.key] = event
                self.latest[event.audience] = event.key
                if event.author == OPERATOR:
                    self.hints.append(event.key)
                    self.unread_hints += (event.key,)
            case WorkOrdered(brief={"hints": read}):
                self.unread_hints = tuple(key for key in self.unread_hints if key not in read)
