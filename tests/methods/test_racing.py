"""Which whole solver becomes the best."""

import re

import pytest
from simulation import Simulation
from solvers import cpp

from heuristry.audit import invariants
from heuristry.core.messages import EvaluationResult, Reply
from heuristry.core.races import Rival
from heuristry.events import codec
from heuristry.events.types import ChallengeDecided, RematchScored
from heuristry.report import documents

pytestmark = pytest.mark.compiled

SCALES = (10.0, 1e4) * 6


def search(factors, shuffle=0, crashes=0.0):
    """Row n has candidate n's factors in training, in validation and on fresh seeds."""

    def reply(prompt):
        request = next(request for request, asked in reversed(run.calls) if asked is prompt)
        return Reply(f"```cpp\n{cpp(miss=request.candidate)}```")

    def result(trial):
        number = re.search(r"MISS = (\d+)", trial.code)
        row = factors[int(number[1]) - 1] if number else (9, 9, 9)
        factor = row[2 if trial.seed else trial.split == "val"]
        if factor is None:
            return EvaluationResult("error", error="It crashed.")
        pair = factor if isinstance(factor, tuple) else (factor, factor)
        found = tuple(scale * pair[n % 2] for n, scale in enumerate(SCALES[: trial.count]))
        return EvaluationResult("ok", sum(found) / len(found), found, solutions=found)

    run = Simulation({"method": "sample", "budget": len(factors)}, reply, result, task="cvrp")
    return run.run(shuffle, crashes)


@pytest.mark.parametrize(
    ("challenger", "grounds", "wins"),
    [
        ((0.99, 0.99, 0.99), "1.000% better than it on fresh seeds", True),
        ((1.01, 0.5, 0.5), "worse than #1 in training", False),
        ((0.99, 1.01, 0.5), "worse on the validation set", False),
        ((0.99, None, 0.5), "failed on the validation set", False),
        ((0.99, 0.5, 1.01), "but worse on fresh seeds", False),
        ((0.99, (0.99, 1.011), 0.99), "better than it on fresh seeds and in validation", True),
        (
            (0.99, (0.99, 1.011), (0.99, 1.011)),
            "worse than it on fresh seeds and in validation",
            False,
        ),
        (((0.5, 1.01),) * 3, "better than it on fresh seeds", True),
        (((2, 0.99),) * 3, "worse than #1 in training", False),
    ],
)
def test_a_challenger_must_lead_in_percent_and_hold_its_lead(challenger, grounds, wins):
    run = search([(1, 1, 1), challenger])
    decision = run.events(ChallengeDecided)[-1]
    assert (decision.won, grounds in decision.grounds, run.state.best.id) == (wins, True, 1 + wins)


def test_a_best_that_failed_its_validation_yields_to_any_that_passes():
    run = search([(1, None, 1), (2, 2, 2)])
    assert (run.state.best.id, run.events(RematchScored)) == (2, [])


def test_the_decisions_do_not_depend_on_crashes_or_on_the_order_of_replies():
    factors = [(each, each, each) for each in (5, 4, 6, 4, 3, None, 3.5, 2, 7, 1)]
    runs = [search(factors, shuffle, 0.04 * shuffle) for shuffle in range(4)]
    assert len({tuple(run.events(ChallengeDecided)) for run in runs}) == 1
    assert [each.candidate for each in runs[0].events(ChallengeDecided) if each.won] == [
        1,
        2,
        5,
        8,
        10,
    ]
    assert not invariants.examine(list(codec.decode(runs[3].entries))).findings


@pytest.mark.parametrize(
    ("ours", "is_clear"), [((102, 103, 102), True), ((104, 99, 101), False), ((100,) * 3, False)]
)
def test_only_a_clear_loser_is_dropped(ours, is_clear):
    rival = Rival(100, (100,) * 12, (), maximise=False)
    assert rival.clearly_beats(EvaluationResult("ok", per_instance=ours)) == is_clear


def test_the_gain_over_the_baseline_weighs_small_and_large_instances_alike():
    run = search([((4.5, 9),) * 3])
    assert documents.held_out(run.record)["gain_percent"]["mean"] == 25
