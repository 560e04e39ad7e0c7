"""The best heuristic's solution of one instance, and the baseline's."""

import contextlib

from heuristry import stored_tasks
from heuristry.errors import HeuristryError
from heuristry.events.log import Log
from heuristry.messages import Setback, Trial
from heuristry.projections.state import State
from heuristry.report.documents import Document
from heuristry.tasks.evaluator import Evaluator


async def pair(log: Log, state: State) -> list[Document]:
    """The log keeps no solutions, so they are made again. There are none if that fails."""
    if state.task["kind"] != "builtin" or state.best.id is None:
        return []
    split = "test" if state.task["instances"]["test"]["count"] else "train"
    provenance, found = log.provenance(), []
    async with contextlib.aclosing(Evaluator(1)) as evaluator:
        with contextlib.suppress(HeuristryError, Setback):
            confined = stored_tasks.is_confined() or provenance.foreign > 0
            task = stored_tasks.load(log, state, confined, provenance.trusted)
            for title, number in (
                (f"The best, #{state.best.id}", state.best.id),
                ("The baseline", None),
            ):
                trial = Trial(state.code_of(number), split, state.solver_seed, 1, None, True, True)
                rows = (await evaluator.evaluate(task, trial)).rows
                found += [row | {"title": title} for row in rows if row["sketch"]]
    return found if len(found) == 2 else []
