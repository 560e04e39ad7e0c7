"""The plans that the policy has made."""

from heuristry.events.types import Event, IdeaRecorded


class Ideas(dict[str, IdeaRecorded]):
    """Each idea as it was last recorded, by its id, in the order of their first recording."""

    def apply(self, event: Event) -> None:
        if isinstance(event, IdeaRecorded):
            self[event.idea] = event
