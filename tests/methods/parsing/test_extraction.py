import contextlib
import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from heuristry.core.messages import Reply
from heuristry.methods.parsing.extraction import extract, extract_program
from heuristry.methods.parsing.programs import fingerprint, parse
from heuristry.methods.parsing.replies import UnusableError, json_object, prose

FINAL = "def heuristics(d):\n    return d * 2\n"
DRAFT = "```python\ndef heuristics(d):\n    return d * 9\n```"
BLOCK = f"```python\n{FINAL}```"
RENAMED = FINAL.replace("heuristics", "idea")
INTERFACES = {"tsp": ("select_next_node", 4), "aco": ("heuristics", 1), "bpp": ("priority", 2)}


def code_of(text, cut_off=False):
    return extract(Reply(text, cut_off), "heuristics", 1)[0]


def result_of(text, cut_off=False):
    namespace = {}
    exec(code_of(text, cut_off), namespace)
    return namespace["heuristics"](1)


@pytest.mark.parametrize(
    "text",
    [
        f"<think>{DRAFT}</think>{BLOCK}",
        f"{DRAFT}\n</think>\n{BLOCK}",
        f"{BLOCK}\n<think>Or rather {DRAFT}",
        f"{BLOCK}\n<think>Or rather {DRAFT}</think>",
        f"[THINK]{DRAFT}[/THINK]{BLOCK}",
        f"{DRAFT}\nOn second thought:\n{BLOCK}",
        f"{BLOCK}\nUse it so:\n```python\nprint(heuristics(undefined))\n```",
        f"{BLOCK}\nA test:\n```python\ndef test(d):\n    assert heuristics(d)\n```",
        f'{BLOCK}\n```python\ndef heuristics(d):\n    """The signature again."""\n```',
        f"```\n{FINAL}```",
        f"~~~py\n{FINAL}~~~",
        f"Here it is: ```Python\n{FINAL.rstrip()}```",
        f"```python\n{FINAL}",
        f"An idea.\n\n{FINAL}\nThat's all, isn't it?",
        FINAL,
        BLOCK.replace("\n", "\r\n"),
        "1. The code:\n   ```python\n   def heuristics(d):\n       return d * 2\n   ```",
        f"{BLOCK}\nFor comparison:\n```python\ndef heuristics_naive(d):\n    return d\n```",
        f"```python\n{RENAMED}\n# Example\nm = load()\nout = idea(m)\nprint(out)\n```",
        f"```python\n{RENAMED}\nif __name__ == '__main__':\n    main()\n```",
        f"```python\n{RENAMED}\nd = load()\n```",
        BLOCK.replace("heuristics", "heuristics_v2"),
        BLOCK.replace("heuristics", "my_idea"),
    ],
)
def test_the_final_function_is_found_and_nothing_else(text):
    assert code_of(text) == FINAL


@pytest.mark.parametrize(
    "code",
    [
        "def idea(d):\n    return np.sqrt(4 * d) * math.cos(0)",
        "def heuristics(d):\n    return d * FACTOR\n\nBASE = 1\nFACTOR = BASE + 1",
        "def idea(d):\n    return twice(d)\n\ndef twice(d):\n    return 2 * d",
        "def idea(d):\n    return d * idea.factor\nidea.factor = 2",
        "def twice(d):\n    return abs(2 * d)\n```\nThen:\n```\n"
        "def heuristics(d):\n    return twice(d)",
        "from __future__ import annotations\ndef idea(d):\n    return np.abs(2 * d)",
        "def heuristics(d):\n    return T[0]\nT = [0]\nT[0] = 2",
    ],
)
def test_what_the_function_needs_is_kept_or_added(code):
    assert result_of(f"```python\n{code}\n```") == 2


@pytest.mark.parametrize(
    ("text", "cut_off"),
    [
        ("", False),
        ("I cannot help with that.", False),
        (f"<think>{DRAFT}", True),
        (f"<think>{DRAFT}</think>", False),
        ("```python\nscores = 1 / d\n```", False),
        ("```python\ndef heuristics(d):\n    d = d + 1\n    return d", True),
        ("def heuristics(d):\n    d = d + 1\n    return (d", True),
        (f"{DRAFT}\nBetter:\n```python\ndef heuristics(d):\n    d = ", True),
        (f"Let me think. Perhaps\n{DRAFT}\nBut wait, that ignores", True),
        (f"Hmm, {DRAFT}", True),
        (f"```python\n{FINAL}\nm = [[1, 2],\n", True),
        ("x" * 300_000 + BLOCK, False),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_reply_without_a_whole_function_is_unusable(text, cut_off):
    with pytest.raises(UnusableError):
        code_of(text, cut_off)


def test_a_reply_cut_off_after_the_function_serves():
    assert result_of(f"Hm.</think>So:\n{BLOCK}\nThis works bec", cut_off=True) == 2
    assert result_of(f"{BLOCK}\nThis works bec", cut_off=True) == 2


def test_broken_code_is_a_candidate_so_that_the_model_hears_what_is_wrong():
    assert code_of("```python\ndef heuristics(d):\n    return (d\n```").endswith("(d\n")


@pytest.mark.parametrize(
    "text",
    [
        f"Let me reflect.\n\n**Description:** Twice the\ndistance.\n\nThe code:\n{BLOCK}",
        f"### Description\nTwice the distance.\n{BLOCK}\nMore words.",
        f"Twice the distance. Here is the code:\n{BLOCK}",
        f"Here is the code:\n{BLOCK}\nTwice the distance.",
    ],
)
def test_the_description_is_found(text):
    assert extract(Reply(text), "heuristics", 1)[1] == "Twice the distance."


def test_real_replies_of_small_models():
    """From SmolLM3-3B and SmolLM2-1.7B. Three hold no function, and one breaks off in it."""
    lines = (Path(__file__).parents[2] / "data/small_model_replies.jsonl").read_text().splitlines()
    unusable = []
    for number, row in enumerate(map(json.loads, lines)):
        if row["task"] not in INTERFACES:
            continue
        function, arity = INTERFACES[row["task"]]
        reply = Reply(row["reply"], cut_off=row["reply"].count("```") % 2 == 1)
        try:
            code, description, *_ = extract(reply, function, arity)
        except UnusableError:
            unusable.append(number)
            continue
        exec(code, namespace := {"np": np, "math": math})
        assert callable(namespace[function])
        assert "```" not in description
    assert unusable == [30, 34, 36, 38]


PIECES = ["```", "```python", "\n", "\n", "    ", "def heuristics(d):", "def f():", "return d", "("]
PIECES += ["<think>", "</think>", "x = 1", ";", "import a", "@", "\x00", "\x0c", "\\", "np", "'''"]


STATEMENTS = [
    "import numpy as np",
    "heuristics_calls = []",
    "heuristics.seen = []",
    "heuristics(1)",
    "print(heuristics.__name__)",
    "TABLE = {n: n * n for n in range(9)}",
    "if __name__ == '__main__':\n    print(heuristics(2))",
    "def heuristics_naive(d):\n    return d",
    "def heuristics_v2(d):\n    return -heuristics(d)",
    "class Cache:\n    pass",
    "heuristics = functools.cache(heuristics)",
    "def f(x):\n    '''For example:\n\n    ```\n    f(1)\n    ```\n    \n    '''\n    return x",
    "TAG = '</think>'",
    "def g():\n    # Models write <think> at times.\n    return 1  # as in ```g()```",
    "# Step 1 (unchanged)",
]
PROSE = ["", "Description: An idea.", "<think>def heuristics(d): 1</think>", DRAFT, "Use `def f(`."]
AFTER = ["", "That is all.", "```python\nprint(heuristics(3))\n```", "```\n[1, 2]\n```"]


@given(
    st.lists(st.sampled_from(STATEMENTS), max_size=3),
    st.lists(st.sampled_from(STATEMENTS), max_size=4),
    st.sampled_from(PROSE),
    st.sampled_from(AFTER),
)
def test_code_that_defines_the_function_is_taken_as_written(above, below, before, after):
    code = "\n\n".join([*above, FINAL.rstrip(), *below]) + "\n"
    found, _, repairs, *_ = extract(
        Reply(f"{before}\n```python\n{code}```\n{after}"), "heuristics", 1
    )
    assert (found, repairs) == (code, ())


def test_a_repair_is_recorded():
    reply = Reply("```\ndef idea(d):\n    return np.abs(d)\nprint(idea(1))\n```")
    assert extract(reply, "heuristics", 1)[2] == (
        "Example calls were dropped.",
        "`idea` was renamed `heuristics`.",
        "`import numpy as np` was added.",
    )


@pytest.mark.parametrize(
    "code",
    [
        "def heuristics(d):\n    # ... unchanged",
        "def heuristics(d):\n    ...  # unchanged",
        "def heuristics(d):\n    # same as before\n    pass",
        "def heuristics(d):\n    # ... existing code ...\n    return scores * 2",
        "def heuristics(d):\n    d = d * 2\n    # The rest of the function is the same.",
        f"def near(d):\n    '''Neighbours.'''\n    # ... (unchanged)\n\n{FINAL}",
        "# ... helpers as before\ndef heuristics(d):\n    return near(d)",
    ],
)
def test_a_comment_in_place_of_code_is_asked_for_again_even_after_a_draft(code):
    with pytest.raises(UnusableError, match="stands in for code"):
        code_of(f"{DRAFT}\nBetter:\n```python\n{code}\n```")


def test_a_comment_beside_whole_code_is_only_a_comment():
    code = "def heuristics(d):\n    # ... unchanged\n    d = abs(d)\n    return d  # as before\n"
    assert code_of(f"```python\n{code}```") == code


def test_a_comment_in_place_of_code_is_refused_in_any_language():
    initial = "int f() {\n  return 1;\n}\n"
    with pytest.raises(UnusableError, match="stands in for code"):
        extract_program(Reply("```cpp\nint f() {\n  // ... unchanged\n}\n```"), initial, "cpp")


def test_thoughts_that_were_cut_off_are_neither_notes_nor_a_plan():
    with pytest.raises(UnusableError, match="before the answer began"):
        prose(Reply("Let me see. " * 3000, cut_off=True), 100)
    with pytest.raises(UnusableError, match="before the answer began"):
        json_object(Reply('Perhaps {"move": "refine"}, but then', cut_off=True), "move")
    assert prose(Reply("Ranks work, and", cut_off=True), 100) == "Ranks work, and"


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25), st.booleans())
def test_no_reply_breaks_the_parser(pieces, cut_off):
    with contextlib.suppress(UnusableError):
        assert len(fingerprint(code_of("".join(pieces), cut_off))) == 32


def test_the_fingerprint_ignores_formatting_and_comments_alone():
    restyled = 'def heuristics( d ):\n  """Doubles."""\n\n  return (d*2)  # twice\n'
    assert fingerprint(restyled) == fingerprint(FINAL) != fingerprint(FINAL.replace("2", "3"))


def test_code_nested_too_deeply_to_parse_is_merely_broken():
    code = "def heuristics(d):\n    return " + "-" * 20_000 + "d"
    assert parse(code_of(f"```\n{code}\n```")) is None
