"""Which candidate is tuned next, with which batch of trials, and what comes of it.

A tuning tries each parameter alone, and then lets the optimiser search. On a noisy task its
best trials meet the untuned program again on fresh solver seeds, and the best there is the result.
A whole solver that offers other values for its constants has those compared instead.
"""

import math
from dataclasses import replace

from heuristry.core.messages import GENERATION, Batch, Point, Sweep
from heuristry.events import types
from heuristry.methods.engine.candidates import proposal
from heuristry.methods.engine.method import RETEST, Decisions, Request, seed_for
from heuristry.methods.tuning import comparison, parameters
from heuristry.methods.tuning.exposure import MOST_PARAMETERS, expose, marked, offered
from heuristry.projections.state import State
from heuristry.projections.tuning import Tuning

TRY, CONFIRM = "try", "confirm"
JOBS = TRY, CONFIRM, RETEST

_FINALISTS = 3
_FRESH_SEEDS = 4


def decide(state: State) -> Decisions:
    """The share of `--tune`. It comes between a method's steps, when nothing is in flight."""
    trials, tuning = state.settings.tune, state.tuning.current
    if state.is_busy or (tuning and tuning.charged):
        return []
    if tuning:
        return proceed(state, trials)
    for number in state.tuning.promising() if trials else ():
        if begun := begin(state, number, trials):
            return begun
    return []


def is_tuning(state: State) -> bool:
    """Whether the method must wait for a tuning, or for the score of its result."""
    is_requested = any(request.sent.job in JOBS for request in state.work.open.values())
    is_unscored = any(each.origin == "tune" for each in state.graph.unscored.values())
    return is_requested or is_unscored or bool(decide(state))


def begin(state: State, number: int, trials: int, charged: bool = False) -> list[Request]:
    """The first batch, if it has parameters. With few trials, only its last few are tuned."""
    code = state.graph.candidates[number].code
    is_measured = state.task.is_solver and not charged
    if is_measured and (offers := offered(code)[: comparison.room(trials)]):
        context = {
            "knobs": tuple(parameter for parameter, _ in offers),
            "seeds": (seed_for(state, TRY, number),),
            "points": comparison.design(offers, trials),
            "charged": False,
        }
        return [Request(f"{TRY}/{state.tuning.ended + 1}.1", TRY, context, number, True)]
    found = (state.task.is_solver and marked(code)) or expose(code, state.task.language_of(code))
    found = found[-min(MOST_PARAMETERS, max(2, trials // 3)) :]
    return [_trials(state, Tuning(number, found, charged), trials)] if found else []


def proceed(state: State, trials: int) -> Decisions:
    tuning = state.tuning.current
    assert tuning
    has_goal = any(state.meets_goal(objective) for _, objective in tuning.trials)
    is_over = has_goal or tuning.deficits or tuning.confirmed is not None
    if len(tuning.trials) < trials and not is_over:
        return [_trials(state, tuning, trials)]
    return conclude(state)


def conclude(state: State) -> Decisions:
    """End the tuning that is under way, if one is, with the trials that it has had."""
    if (tuning := state.tuning.current) is None:
        return []
    parent, loss = state.graph.candidates[tuning.candidate], state.best.loss
    better = {point: o for point, o in tuning.trials if loss(o) < loss(parent.objective)}
    finalists = sorted(better, key=lambda point: loss(better[point]))[:_FINALISTS]
    untuned = parameters.neutral(parameters.stored(tuning.parameters))
    ended = types.TuningEnded(parent.id, len(tuning.trials), None)
    if tuning.deficits:
        points = [point for point, _ in tuning.trials]
        tunable = parameters.stored(tuning.parameters)
        effects = comparison.effects(parent.code, tunable, points, tuning.deficits)
        point = comparison.choice(effects)
        *made, last = [ended] if point == untuned else _result(state, tuning, point)
        assert isinstance(last, types.TuningEnded)
        return [*made, replace(last, effects=effects)]
    if not finalists:
        return [ended]
    if not state.task.is_noisy:
        return _result(state, tuning, finalists[0])
    if tuning.confirmed is None:
        key = f"{CONFIRM}/{state.tuning.ended + 1}"
        context = {"knobs": tuning.parameters, "points": (untuned, *finalists)}
        return [Request(key, CONFIRM, context | {"seeds": _fresh(state, key)}, parent.id)]
    winner, _ = min(tuning.confirmed, key=lambda trial: loss(trial[1]))
    return [ended] if winner == untuned else _result(state, tuning, winner)


def retest(state: State, number: int | None) -> Request:
    """Score a candidate, or the baseline, on the training set with seeds that chose nothing."""
    key = f"{RETEST}/{'baseline' if number is None else number}"
    seeds = _fresh(state, RETEST)
    return Request(key, RETEST, {"knobs": (), "points": ((),), "seeds": seeds}, number)


def batch(state: State, request: Request) -> Batch:
    context, tuning = request.context, state.tuning.current
    code = state.code_of(request.candidate)
    if request.job != TRY:
        return Batch(code, context["knobs"], context["seeds"], context["points"])
    if points := context.get("points"):
        rival = state.rival(request.candidate)
        return Batch(code, context["knobs"], context["seeds"], points, rival=rival)
    history = tuple((point, state.best.loss(o)) for point, o in tuning.trials) if tuning else ()
    assert request.candidate is not None
    start = state.best.loss(state.graph.candidates[request.candidate].objective)
    search = (
        context["count"],
        start,
        history,
        seed_for(state, request.key),
        state.rival(request.candidate),
    )
    return Batch(code, context["knobs"], context["seeds"], (), *search)


def record(request: types.WorkOrdered, sweep: Sweep | None) -> list[types.Event]:
    """There is no sweep if the batch killed its evaluator each time. Then every trial failed."""
    context = request.context
    if sweep is None:
        points = (
            context.get("points")
            or (parameters.neutral(parameters.stored(context["knobs"])),) * context["count"]
        )
        sweep = Sweep(points, (None,) * len(points), cut_short=True)
    scores = sweep.points, sweep.objectives, sweep.cut_short, context.get("charged", False)
    is_comparison = request.job == TRY and "points" in context
    deficits = (sweep.deficits or ((),) * len(sweep.points)) if is_comparison else ()
    return [types.TrialsScored(request.key, request.job, request.candidate, *scores, deficits)]


def _trials(state: State, tuning: Tuning, trials: int) -> Request:
    done, probes = len(tuning.trials), len(tuning.parameters)
    whole = probes + GENERATION * math.ceil(max(0, done + 1 - probes) / GENERATION)
    count = min(trials, whole) - done
    context = {
        "knobs": tuning.parameters,
        "seeds": (state.solver_seed,),
        "count": count,
        "charged": tuning.charged,
    }
    key = f"{TRY}/{state.tuning.ended + 1}.{done + 1}"
    return Request(key, TRY, context, tuning.candidate, is_optional=True)


def _fresh(state: State, key: str) -> tuple[int, ...]:
    return tuple(seed_for(state, key, number) for number in range(_FRESH_SEEDS))


def _result(state: State, tuning: Tuning, point: Point) -> list[types.Event]:
    parent, child = state.graph.candidates[tuning.candidate], state.work.next_candidate
    tunable, trials = parameters.stored(tuning.parameters), len(tuning.trials)
    code = parameters.with_values(parent.code, tunable, point)
    changed = sum(value != each.neutral for each, value in zip(tunable, point, strict=True))
    text = f"#{parent.id}, with its numbers tuned by an optimiser."
    if parent.origin == "model":
        text += f" Before tuning: {parent.description}"
    rationale = f"tune {changed} of its numbers, in {trials} trials"
    return [
        proposal(state, child, f"tune/{state.tuning.ended + 1}", "tune", code, text),
        types.EdgeAdded((parent.id,), child, "tune", rationale),
        types.TuningEnded(parent.id, trials, child),
    ]
