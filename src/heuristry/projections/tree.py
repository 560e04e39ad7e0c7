"""AutoMIP's algorithm tree: what each node left behind, and the moves between them."""

from dataclasses import dataclass, field

from heuristry.events.types import Event, ExperimentObserved, MoveChosen, SolutionFound


@dataclass(slots=True)
class Tree:
    nodes: dict[int, ExperimentObserved] = field(default_factory=dict)
    moves: list[MoveChosen] = field(default_factory=list)
    improvers: set[int] = field(default_factory=set)
    incumbent: SolutionFound | None = None

    @property
    def current(self) -> int:
        """The node that ran last."""
        return next(reversed(self.nodes))

    def apply(self, event: Event) -> None:
        match event:
            case ExperimentObserved():
                self.nodes[event.candidate] = event
            case MoveChosen():
                self.moves.append(event)
            case SolutionFound():
                self.incumbent = event
                self.improvers.add(event.candidate)
