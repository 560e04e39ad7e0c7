import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import fenced, power_law
from simulation import Simulation
from solvers import edit

from heuristry.core.messages import Reply
from heuristry.events.types import RunStarted, WorkSettled
from heuristry.methods.parsing import edits, extraction
from heuristry.methods.parsing.replies import UnusableError
from heuristry.projections.state import State

PROGRAM = "def f(x):\n    if x:\n        a = 1\n\n        b = 2\n    a = 1\n    return x * 10\n"


def edited(*blocks, programs=(PROGRAM,)):
    return edits.applied(edits.read("\n".join(edit(*each) for each in blocks))[0], programs)


@pytest.mark.parametrize(
    ("old", "new", "was", "becomes"),
    [
        ("    a = 1", "    a = 3", "2\n    a = 1", "2\n    a = 3"),
        (
            "a=1\nb  = 2 ",
            "c = 3\nif c:\n    pass",
            "a = 1\n\n        b = 2",
            "c = 3\n        if c:\n            pass",
        ),
        ("x * 10", "x + 1", "x * 10", "x + 1"),
    ],
)
def test_white_space_need_not_agree(old, new, was, becomes):
    assert edited((old, new)) == PROGRAM.replace(was, becomes)


@pytest.mark.parametrize(
    ("old", "words"),
    [
        ("a = 1", "matches 2 places"),
        ("return x * 1", "The nearest is `return x \\* 10`"),
        ("b = 2\nif x:", "not together"),
        ("", "is empty"),
    ],
)
def test_a_block_is_never_guessed_at(old, words):
    with pytest.raises(UnusableError, match=words):
        edited(("b = 2", "b = 2"), (old, "pass"))


def test_blocks_apply_in_turn_to_the_first_program_that_they_all_fit():
    assert (
        edited(("b = 2", "b = 3"), ("b = 3", "b = 4"), programs=["z", "b = 2", "b = 2\nc"])
        == "b = 4"
    )


@given(st.lists(st.integers(0, 9), min_size=1, max_size=12), st.data())
def test_an_edit_changes_its_own_lines_or_is_refused(values, data):
    lines = [f"x = {value}" for value in values]
    start = data.draw(st.integers(0, len(lines) - 1))
    old = lines[start : start + data.draw(st.integers(1, 3))]
    if sum(lines[n : n + len(old)] == old for n in range(len(lines))) > 1:
        with pytest.raises(UnusableError):
            edited(("\n".join(old), "y"), programs=["\n".join(lines)])
    else:
        expected = [*lines[:start], "y", *lines[start + len(old) :]]
        assert edited(("\n".join(old), "y"), programs=["\n".join(lines)]).split("\n") == expected


@pytest.mark.parametrize("method", ["simpleevol", "pathwise", "sample"])
def test_every_method_takes_an_edit_and_asks_again_with_the_reason(method):
    def reply(prompt):
        if "Description:" not in prompt.text:
            return Reply("No plan.")
        if power_law(2) not in prompt.text:
            return Reply(fenced(power_law(2)))
        is_second_try = "The nearest is" in prompt.text
        return Reply(edit(f"return d ** -{2 if is_second_try else 7}", "return d ** -3"))

    run = Simulation({"method": method, "budget": 10}, reply, start=power_law(2)).run()
    made = [each for each in run.state.graph.in_order() if each.edits]
    assert {(each.code, each.description) for each in made} == {(power_law(3), "Changed.")}
    assert run.state.graph.in_order()[-1] in made  # In PathWise, it is a rollout.
    assert any("matches nowhere" in (each.reason or "") for each in run.events(WorkSettled))


def test_the_base_is_read_from_the_answer_and_not_from_the_thinking():
    task = State(Simulation().events(RunStarted)[0]).task
    reply = Reply(f"<think>\nBase: #2\n</think>\n{edit('a = 1', 'a = 2')}")
    assert extraction.program(reply, task, ["a = 1", "a = 1\nb = 1"], [1, 2]).code == "a = 2"
