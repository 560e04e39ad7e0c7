"""What a run is likely to take, from a rehearsal of its start."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from heuristry.core.messages import Experiment, Trial
from heuristry.core.settings import Settings
from heuristry.errors import InputError
from heuristry.events.types import Event, RunStarted
from heuristry.methods.engine.prompts import PROMPT_ADVICE
from heuristry.methods.engine.step import Dispatch
from heuristry.methods.rounds import METHOD_ADVICE
from heuristry.projections.state import State
from heuristry.runs import stand_ins
from heuristry.runs.rehearsal import Rehearsal

_LONGEST = 150  # Candidates that are rehearsed.
_TOKENS_A_SECOND = 50


def shortened(opening: Sequence[Event]) -> Rehearsal:
    """The run with a small budget, and no tuning or limit that made-up scores could meet."""
    started, *rest = opening
    assert isinstance(started, RunStarted)
    free = dict.fromkeys(["max_cost", "max_time", "target", "beat"]) | {"tune": 0, "patience": 0}
    settings = started.settings | free | {"budget": min(started.settings["budget"], _LONGEST)}
    return Rehearsal([replace(started, settings=settings), *rest], stand_ins.cast)


def require_sound_prompts(opening: Sequence[Event]) -> None:
    """Fill in the user's templates as a search would, before any call is paid for."""
    stopped = shortened(opening).run().record.stopped
    if stopped and stopped.reason.endswith(PROMPT_ADVICE):
        raise InputError(stopped.reason.removesuffix(PROMPT_ADVICE).strip())


def of(rehearsal: Rehearsal, settings: Settings, cores: int) -> dict[str, Any]:
    """The rehearsal stands just before its first call. All the work in flight is one wave."""
    state = rehearsal.state
    prompts = Counter((sent.role, prompt.text) for sent, prompt in rehearsal.calls)
    waiting = scoring = 0.0
    while rehearsal.calls and not rehearsal.record.stopped:
        wave, rehearsal.in_flight = rehearsal.in_flight, []
        written = [0]
        for dispatch in wave:
            before = state.budget.output_tokens
            rehearsal.deliver(dispatch)
            written.append(state.budget.output_tokens - before)
        lanes = min(1 if it.route == "local" else it.concurrency for it in settings.models.values())
        waiting += max(*written, sum(written) / lanes) / _TOKENS_A_SECOND
        times = [0.0, *(_seconds(state, dispatch) for dispatch in wave)]
        scoring += max(*times, sum(times) / cores)
    if (stopped := rehearsal.record.stopped) and stopped.state == "failed":
        raise InputError(stopped.reason.removesuffix(METHOD_ADVICE).strip())
    spent = state.budget
    scale = settings.budget / max(1, spent.evaluations)
    if not settings.models and state.baseline:
        scoring = state.baseline.seconds / cores
    is_priced = all(model.input_price is not None for model in settings.models.values())
    return {
        "task": state.task.name,
        "method": state.method,
        "budget": settings.budget,
        "baseline": state.best.baseline,
        "prompts": [{"role": role, "calls": n, "text": it} for (role, it), n in prompts.items()],
        "model_calls": round(spent.model_calls * scale),
        "input_tokens": round(spent.input_tokens * scale),
        "output_tokens": round(spent.output_tokens * scale),
        "cost_usd": spent.cost_usd * scale if is_priced else None,
        "max_cost": settings.max_cost,
        "seconds": round((waiting + scoring) * scale),
        "assumptions": (
            f"A program has {stand_ins.program_tokens(state.task):,} tokens and is written whole, "
            f"at {_TOKENS_A_SECOND} tokens a second. It takes as long to score as the baseline or, "
            "if it is a solver or an experiment, its whole limit. Thinking, repeated calls, probes "
            "and --tune come on top."
            if settings.models
            else "A trial takes as long as the baseline."
        ),
    }


def _seconds(state: State, dispatch: Dispatch) -> float:
    work, task = dispatch.work, state.task
    if isinstance(work, Experiment):
        return work.seconds
    if not isinstance(work, Trial):
        return 0.0
    if task.is_solver or not state.baseline:
        return (task.timeout or 0.0) * (work.count or 1)
    return state.baseline.seconds * (work.count or 1) / task.train.count
