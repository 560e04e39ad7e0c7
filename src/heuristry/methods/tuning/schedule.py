"""Which candidate is tuned next, with which batch of trials, and what comes of it.

A tuning tries each knob alone, and then lets the optimiser search. On a noisy task its best
trials meet the untuned program again on fresh solver seeds, and the best there is the result.
"""

import math

from heuristry.events.types import (
    CandidateProposed,
    EdgeAdded,
    Event,
    TrialsScored,
    TuningEnded,
    WorkOrdered,
)
from heuristry.messages import GENERATION, Batch, Point, Sweep
from heuristry.methods.method import Decisions, Request, seed_for
from heuristry.methods.programs import fingerprint
from heuristry.methods.tuning import knobs
from heuristry.methods.tuning.exposure import MOST_KNOBS, expose
from heuristry.projections.state import State
from heuristry.projections.tuning import Tuning

TRY, CONFIRM, RETEST = JOBS = "try", "confirm", "retest"

_FINALISTS = 3
_FRESH_SEEDS = 4


def decide(state: State) -> Decisions:
    """The share of `--tune`. It comes between a method's steps, when nothing is in flight."""
    trials, tuning = state.settings["tune"], state.tuning.current
    if state.is_busy or (tuning and tuning.charged):
        return []
    if tuning:
        return proceed(state, trials)
    for number in state.tuning.promising() if trials else ():
        if begun := begin(state, number, trials):
            return begun
    return []


def holds_the_floor(state: State) -> bool:
    """Whether the method must wait for a tuning, or for the verdict on its result."""
    is_ordered = any(order.ordered.job in JOBS for order in state.work.open.values())
    is_unscored = any(each.origin == "tune" for each in state.graph.unscored.values())
    return is_ordered or is_unscored or bool(decide(state))


def begin(state: State, number: int, trials: int, charged: bool = False) -> list[Request]:
    """Nothing, if the candidate has no knob. Few trials get few knobs: the last in the text."""
    found = expose(state.graph.candidates[number].code, state.task["language"])
    found = found[-min(MOST_KNOBS, max(2, trials // 3)) :]
    return [_trials(state, Tuning(number, found, charged), trials)] if found else []


def proceed(state: State, trials: int) -> Decisions:
    tuning = state.tuning.current
    assert tuning
    has_goal = any(state.meets_goal(objective) for _, objective in tuning.trials)
    if len(tuning.trials) < trials and tuning.confirmed is None and not has_goal:
        return [_trials(state, tuning, trials)]
    return conclude(state)


def conclude(state: State) -> Decisions:
    """End the tuning that is under way, if one is, with the trials that it has had."""
    if (tuning := state.tuning.current) is None:
        return []
    parent, loss = state.graph.candidates[tuning.candidate], state.best.loss
    better = {point: o for point, o in tuning.trials if loss(o) < loss(parent.objective)}
    finalists = sorted(better, key=lambda point: loss(better[point]))[:_FINALISTS]
    untuned = knobs.neutral(knobs.stored(tuning.knobs))
    ended = TuningEnded(parent.id, len(tuning.trials), None)
    if not finalists:
        return [ended]
    if not state.is_noisy:
        return _result(state, tuning, finalists[0])
    if tuning.confirmed is None:
        key = f"{CONFIRM}/{state.tuning.ended + 1}"
        brief = {"knobs": tuning.knobs, "points": (untuned, *finalists)}
        return [Request(key, CONFIRM, brief | {"seeds": _fresh(state, key)}, parent.id)]
    winner, _ = min(tuning.confirmed, key=lambda trial: loss(trial[1]))
    return [ended] if winner == untuned else _result(state, tuning, winner)


def retest(state: State, number: int | None) -> Request:
    """Score a candidate, or the baseline, on the training set with seeds that chose nothing."""
    key = f"{RETEST}/{'baseline' if number is None else number}"
    return Request(
        key, RETEST, {"knobs": (), "points": ((),), "seeds": _fresh(state, RETEST)}, number
    )


def batch(state: State, request: Request) -> Batch:
    brief, tuning = request.brief, state.tuning.current
    code = state.code_of(request.candidate)
    if request.job != TRY:
        return Batch(code, brief["knobs"], brief["seeds"], brief["points"])
    history = tuple((point, state.best.loss(o)) for point, o in tuning.trials) if tuning else ()
    assert request.candidate is not None
    start = state.best.loss(state.graph.candidates[request.candidate].objective)
    search = brief["count"], start, history, seed_for(state, request.key)
    return Batch(code, brief["knobs"], brief["seeds"], (), *search)


def read(order: WorkOrdered, sweep: Sweep | None) -> list[Event]:
    """There is no sweep if the batch killed its evaluator each time. Then every trial failed."""
    brief = order.brief
    if sweep is None:
        points = (
            brief.get("points") or (knobs.neutral(knobs.stored(brief["knobs"])),) * brief["count"]
        )
        sweep = Sweep(points, (None,) * len(points), cut_short=True)
    scores = sweep.points, sweep.objectives, sweep.cut_short
    return [
        TrialsScored(order.key, order.job, order.candidate, *scores, brief.get("charged", False))
    ]


def _trials(state: State, tuning: Tuning, trials: int) -> Request:
    done, probes = len(tuning.trials), len(tuning.knobs)
    whole = probes + GENERATION * math.ceil(max(0, done + 1 - probes) / GENERATION)
    count = min(trials, whole) - done
    brief = {
        "knobs": tuning.knobs,
        "seeds": (state.solver_seed,),
        "count": count,
        "charged": tuning.charged,
    }
    return Request(f"{TRY}/{state.tuning.ended + 1}.{done + 1}", TRY, brief, tuning.candidate)


def _fresh(state: State, key: str) -> tuple[int, ...]:
    return tuple(seed_for(state, key, number) for number in range(_FRESH_SEEDS))


def _result(state: State, tuning: Tuning, point: Point) -> list[Event]:
    parent, child = state.graph.candidates[tuning.candidate], state.work.next_candidate
    turnable, trials = knobs.stored(tuning.knobs), len(tuning.trials)
    code = knobs.turned(parent.code, turnable, point)
    changed = sum(value != knob.neutral for knob, value in zip(turnable, point, strict=True))
    text = f"#{parent.id}, with its numbers tuned by an optimiser."
    if parent.origin == "model":
        text += f" Before tuning: {parent.description}"
    key, twins = f"tune/{state.tuning.ended + 1}", fingerprint(code, state.task["language"])
    return [
        CandidateProposed(child, key, "tune", code, text, twins),
        EdgeAdded(
            (parent.id,), child, "tune", f"tune {changed} of its numbers, in {trials} trials"
        ),
        TuningEnded(parent.id, trials, child),
    ]
