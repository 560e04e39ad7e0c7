"""Choosing among whole solvers, whose scores are noisy and differ by little.

Candidates meet the best one at a time, by number, so that the order of replies cannot matter. All
have the same training instances and seeds, and a clear loser is dropped early. One that leads
there, or nearly does, must lead over fresh seeds and the validation set together, and over all
three, and clearly lose on none.
"""

import statistics

from heuristry.core.races import deficits, is_clear, margin, standard_error
from heuristry.events.types import ChallengeDecided
from heuristry.methods.engine.method import REMATCH, SCORE, VALIDATE, Decisions, Request, seed_for
from heuristry.projections.graph import Candidate
from heuristry.projections.state import State
from heuristry.projections.work import writes_candidate

_NEAR = 0.75  # In standard errors.


def next_in_line(state: State) -> Candidate | None:
    """The candidate to score now, unless a challenge is under way or an earlier reply is due."""
    if state.challenges.due or not state.graph.unscored:
        return None
    first = min(state.graph.unscored)
    writing = (sent.candidate or 0 for sent in state.work.in_flight() if writes_candidate(sent))
    return None if any(number < first for number in writing) else state.graph.unscored[first]


def entry(state: State, candidate: Candidate) -> Request:
    rival = _rival(state)
    return Request(
        f"{SCORE}/{candidate.id}", SCORE, {"rival": rival.id if rival else None}, candidate.id
    )


def challenge(state: State) -> Decisions:
    """The next step of the challenge that is under way, if one is."""
    if not state.challenges.due:
        return []
    ours, rival = state.graph.candidates[state.challenges.due[0]], _rival(state)
    assert ours.result
    maximise, validated = state.task.maximise, state.validation.scores

    first: list[float] = []
    again: list[float] = []

    def decided(won: bool, grounds: str) -> Decisions:
        return [ChallengeDecided(ours.id, state.best.id, won, grounds, tuple(again))]

    if ours.result.copy_of is not None:
        return decided(False, f"it repeats #{ours.result.copy_of}")
    lead = "it is the first that works"
    if rival and rival.result:
        first = deficits(ours.result, rival.result, maximise)
        lead = f"it was {margin(first)} #{rival.id} in training"
        if ours.result.dropped:
            return decided(
                False, f"{lead}, and was dropped after {len(ours.result.per_instance)} instances"
            )
        # The best was chosen partly for its luck in training, so a near miss gets a second look.
        if statistics.mean(first) >= _NEAR * standard_error(first):
            return decided(False, lead)

    unseen: list[float] = []
    if state.task.val.count:
        if ours.id not in validated:
            return [Request(f"{VALIDATE}/{ours.id}", VALIDATE, {}, ours.id)]
        if (failure := validated[ours.id].error) and state.best.id is not None:
            return decided(
                False,
                f"{lead + ', but ' if rival else ''}it failed on the validation set: {failure}",
            )
        lead += f", but it failed on the validation set: {failure}" if failure else ""
        if rival and is_clear(
            unseen := deficits(validated[ours.id], validated[rival.id], maximise)
        ):
            return decided(False, f"{lead}, but worse on the validation set")
    if rival is None:
        return decided(True, lead)

    rematches, seed = state.challenges.rematches, seed_for(state, REMATCH, ours.id)
    if missing := [number for number in (ours.id, rival.id) if number not in rematches]:
        return [Request(f"{REMATCH}/{ours.id}.{n}", REMATCH, {"seed": seed}, n) for n in missing]
    if failure := rematches[ours.id].error:
        return decided(False, f"it failed on fresh seeds: {failure}")
    if rematches[rival.id].error:
        return decided(True, f"{lead}, which failed on fresh seeds")
    again = deficits(rematches[ours.id], rematches[rival.id], maximise)
    if is_clear(again):
        return decided(False, f"{lead}, but worse on fresh seeds")
    fresh, where = [*again, *unseen], " and in validation" * bool(unseen)
    won = sum(fresh) < 0 and sum(fresh) + sum(first) < 0
    return decided(won, f"{lead}, and {margin(fresh)} it on fresh seeds{where}")


def _rival(state: State) -> Candidate | None:
    """The best, unless it failed its validation, and so yields to any that passes."""
    best = state.best_candidate
    has_failed = best and state.task.val.count and state.best.validation is None
    return None if has_failed else best
