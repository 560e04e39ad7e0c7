"""EoH, ReEvo and FunSearch: each follows its paper, and can be cut at any commit."""

import collections
import copy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from simulation import Simulation

import heuristry
from heuristry.audit import conformance, invariants
from heuristry.events import codec
from heuristry.methods.catalogue import next_step
from heuristry.methods.eoh import EoH
from heuristry.methods.funsearch import FunSearch
from heuristry.methods.rounds.calling import settings_model
from heuristry.methods.rounds.history import history
from heuristry.projections.record import Record

SMALL = {
    "eoh": {"population": 2},
    "reevo": {"population": 2, "initial": 3, "mutations": 1},
    "funsearch": {"islands": 2, "batch": 2, "samples": 2, "reset": 5},
}


def search(method, budget, **more):
    return Simulation({"method": {"name": method, **SMALL[method]}, "budget": budget, **more})


def found(run):
    return run.outcome()[:4], run.state.rounds.asked


def made(kind, **settings):
    return kind(**dict(settings_model(kind)(**settings)))


def past(*losses, tags=None, codes=None):
    candidates = tuple(
        heuristry.Candidate(n, "model", code, "", "ok", loss, loss, (loss,), {}, None, (), 0, tag)
        for n, (loss, tag, code) in enumerate(
            zip(losses, tags or [None] * len(losses), codes or "x" * len(losses), strict=True), 1
        )
    )
    return heuristry.History(
        candidates, tuple(sorted(candidates, key=lambda it: it.loss)), (), 1, 0
    )


@pytest.mark.parametrize("method", SMALL)
@pytest.mark.parametrize("forked", [False, True])
def test_resumed_or_forked_at_any_commit_it_is_the_same_search_and_audits(method, forked):
    whole = search(method, 12).run(shuffle=3)
    for count in range(2, len(whole.entries)):
        run = copy.copy(whole)
        run.entries, run.calls = whole.entries[:count], []
        if forked:
            step = next_step(Record.of(codec.decode(run.entries)), 0.0)
            step.fork("parent", [])
            run._store(step.events)
        run.crash()
        assert found(run.run(count)) == found(whole)
        commits = list(codec.decode(run.entries))
        source = SimpleNamespace(blob=run.blobs.__getitem__)
        assert conformance.examine(source, commits).verdict == "ok"
        assert invariants.examine(commits).verdict == "ok"


@pytest.mark.parametrize("method", SMALL)
def test_a_budget_that_is_raised_in_mid_round_changes_nothing(method):
    run = search(method, 1).run()
    for budget in range(2, 17):
        run.crash({"budget": budget})
        run.run()
    assert found(run) == found(search(method, 16).run())


@pytest.mark.parametrize("method", SMALL)
def test_tuned_children_and_a_start_join_the_history(method):
    options = {"method": {"name": method, **SMALL[method]}, "budget": 12, "tune": 6}
    run = Simulation(options, start="def heuristics(d):\n    return d ** -1.5\n").run()
    assert "d ** -1.5" in run.prompts("write")[0]
    seen = history(run.state).candidates
    tuned = [it for it in seen if it.origin == "tune"]
    by_id = {it.id: it for it in seen}
    assert tuned
    assert all(it.tag == by_id[it.parents[0]].tag for it in tuned)


@pytest.mark.parametrize("method", SMALL)
def test_a_copy_of_its_file_is_a_method_of_ones_own(method):
    file = Path(heuristry.__file__).parent / f"methods/{method}.py"
    own = Simulation({"method": {"name": file, **SMALL[method]}, "budget": 12}).run()
    assert own.state.settings.own_method.source == file.read_text()
    assert found(own) == found(search(method, 12).run())


def test_eoh_applies_each_operator_in_turn_to_the_best_distinct_ones():
    run = search("eoh", 30).run()
    rounds, seen = run.state.rounds.asked, history(run.state)
    assert [each[0].tag for each in rounds[:7]] == ["i1", "e1", "e2", "m1", "m2", "m3", "e1"]
    assert [len(each) for each in rounds[:3]] == [4, 2, 2]
    for child in (it for it in seen.candidates if it.round):
        best = sorted({it.loss for it in seen.ranked if it.round < child.round})[:2]
        parents = [it for it in seen.ranked if it.id in child.parents]
        assert parents
        assert {it.loss for it in parents} <= set(best)
        assert len(parents) == 1 or child.tag[0] == "e"


def test_eoh_draws_a_parent_by_one_over_its_rank_plus_the_size():
    requests = made(EoH, population=500).propose(past(3, 1, 1), np.random.default_rng(0))
    drawn = collections.Counter(parent.id for each in requests for parent in each.parents)
    assert set(drawn) == {1, 2}
    assert drawn[2] / 1000 == pytest.approx((1 / 3) / (1 / 3 + 1 / 4), abs=0.04)


def test_reevo_reflects_on_each_pair_crosses_it_and_mutates_the_elite():
    run = search("reevo", 20).run()
    rounds, seen = run.state.rounds.asked, history(run.state)
    tags = [each[0].tag for each in rounds[1:6]]
    assert tags == ["short", "crossover", "long", "mutation", "short"]
    loss = {it.id: it.loss for it in seen.candidates}
    short, long = ([it for it in seen.notes if it.round == n] for n in (1, 3))
    for note, crossover in zip(short, rounds[2], strict=True):
        worse, better = crossover.parents
        assert (note.parents, loss[worse] > loss[better]) == (crossover.parents, True)
        assert note.text in crossover.instruction
        assert note.text in rounds[3][0].instruction
    elite = next(it.id for it in seen.ranked if it.round < 4)
    assert rounds[4][0].parents == (elite,)
    assert long[0].text in rounds[4][0].instruction
    assert long[0].text in rounds[7][0].instruction
    assert short[0].text not in rounds[7][0].instruction


def test_funsearch_restarts_the_worse_islands_from_the_best_of_the_others():
    seen = past(9, 5, 7, 4, tags=[None, 0, 1, 0])

    def islands(reset):
        method = made(FunSearch, islands=2, reset=reset)
        return [[it.id for it in island] for island in method.populated(seen)]

    assert islands(100) == [[1, 2, 4], [1, 3]]
    assert islands(3) == [[1, 2, 4], [2]]


def test_funsearch_favours_good_clusters_and_short_programs_and_shows_the_worse_first():
    island = list(past(1.0, 1.0, 1.1, codes=["x" * 100, "x", "x"]).candidates)
    method, rng = made(FunSearch), np.random.default_rng(0)
    pairs = [method.versions(island, rng) for _ in range(2000)]
    assert all(first.loss >= second.loss for first, second in pairs)
    drawn = collections.Counter(it.id for pair in pairs for it in pair)
    assert drawn[3] / 4000 == pytest.approx(1 / (1 + np.e), abs=0.03)
    assert drawn[2] / drawn[1] == pytest.approx(np.exp(0.99), rel=0.15)
