"""Choosing among a run's events."""

from collections.abc import Sequence

from heuristry.events.types import Event, WorkOrdered

# The roles behind the events that name no order.
_VERDICTS = (
    "BaselineScored",
    "CandidateEvaluated",
    "HeldOutScored",
    "TuningEnded",
    "SolutionFound",
    "ExperimentObserved",
)
_AUTHORS = dict.fromkeys(_VERDICTS, "verifier") | {"IdeaRecorded": "policy"}


class EventFilter:
    """Call it with every event in order. An empty list of choices lets everything through."""

    def __init__(
        self, kinds: Sequence[str], roles: Sequence[str], candidates: Sequence[int]
    ) -> None:
        self._kinds, self._roles, self._candidates = set(kinds), set(roles), set(candidates)
        self._orders: dict[str, WorkOrdered] = {}

    def __call__(self, event: Event) -> bool:
        if isinstance(event, WorkOrdered):
            self._orders[event.key] = event
        order = self._orders.get(getattr(event, "key", ""))
        kind = type(event).__name__
        role = order.role if order else _AUTHORS.get(kind)
        numbers = {getattr(event, name, None) for name in ("candidate", "child")}
        return (
            (not self._kinds or kind in self._kinds)
            and (not self._roles or role in self._roles)
            and (
                not self._candidates
                or bool(self._candidates & {*numbers, order and order.candidate})
            )
        )
