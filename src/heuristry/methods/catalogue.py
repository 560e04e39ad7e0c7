"""The search methods by name."""

from typing import Any

from heuristry.events.types import RoundProposed
from heuristry.methods import rounds
from heuristry.methods.automip import AUTOMIP
from heuristry.methods.engine.method import MethodSpec, ModelStructure
from heuristry.methods.engine.step import Step
from heuristry.methods.eoh import EoH
from heuristry.methods.funsearch import FunSearch
from heuristry.methods.pathwise import PATHWISE
from heuristry.methods.reevo import ReEvo
from heuristry.methods.rounds.calling import Shared
from heuristry.methods.sample import SAMPLE
from heuristry.methods.simpleevol import SIMPLEEVOL
from heuristry.methods.tune import TUNE
from heuristry.projections.record import Record
from heuristry.projections.state import State

_OLDER = (
    rounds.built_in(EoH, lambda it: ModelStructure(1, 4 + it.simplify, 1)),
    rounds.built_in(
        ReEvo,
        lambda it: ModelStructure(2, 4, 1 + (it.population + 1) / (it.population + it.mutations)),
    ),
    rounds.built_in(FunSearch, lambda it: ModelStructure(2, 1, 1)),
)
METHODS: dict[str, MethodSpec[Any]] = {
    each.name: each for each in (SIMPLEEVOL, PATHWISE, AUTOMIP, SAMPLE, TUNE, *_OLDER)
}


class _AsStored(Shared, extra="allow"):
    """The settings of a user's method, whose class is not loaded just to read them."""


def _not_loaded(state: State) -> RoundProposed:
    raise AssertionError("A step that decides needs the user's method.")


def method_of(state: State, propose: rounds.Proposer = _not_loaded) -> MethodSpec[Any]:
    """A run's method. A user's own runs only through `propose`, which the caller must vouch for."""
    if state.settings.own_method:
        return rounds.spec(state.method, _AsStored, propose)
    return METHODS[state.method]


def next_step(record: Record, elapsed: float, propose: rounds.Proposer = _not_loaded) -> Step:
    return Step(method_of(record.state, propose), record, elapsed)
