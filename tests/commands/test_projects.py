"""A program of several files, from its folder to the folder of its best version."""

import subprocess
from dataclasses import replace

import pytest
from scripted import prompt_of

import heuristry
from heuristry.core import bundles
from heuristry.core.messages import Reply
from heuristry.evaluation.worker import evaluator_for
from heuristry.methods.parsing import extraction
from heuristry.methods.parsing.replies import UnusableError
from heuristry.runs.plan import plan_evaluation

FILES = {
    "heuristry.toml": '[task]\neditable = ["src/*.c", "scale.py", "notes.txt"]\n',
    "Makefile": "prog: src/main.c\n\tcc src/main.c -o prog\n",
    "src/main.c": '#include <stdio.h>\nint main() {\n    printf("%d", 2);\n}\n',
    "scale.py": "\ufeffFACTOR = 3\r\nSHIFT = 0",
    "notes.txt": "FACTOR = 3\r\n",
    "evaluator.py": """import subprocess
import scale
def evaluate(path):
    built = subprocess.run("make -s && ./prog", shell=True, check=True, capture_output=True)
    return {"combined_score": int(built.stdout) * scale.FACTOR, "factor": scale.FACTOR}
""",
}
C = '<<<<<<< SEARCH\n    printf("%d", 2);\n=======\n    printf("%d", 5);\n>>>>>>> REPLACE'
PY = "<<<<<<< SEARCH\nFACTOR = 3\n=======\nFACTOR = 4\n>>>>>>> REPLACE"


@pytest.fixture
def project(tmp_path):
    for name, text in FILES.items():
        (tmp_path / "p" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "p" / name).write_bytes(text.encode())
    return tmp_path / "p"


@pytest.mark.compiled
def test_several_files_are_edited_built_shown_exported_and_written_out(cli, model, project):
    subprocess.run(["make", "-s"], cwd=project, check=True)  # An old build must not be what runs.
    outside = "evaluator.py\n" + PY
    model.upcoming = [outside, f"Description: Both.\n\nsrc/main.c\n{C}\n\nscale.py\n{PY}"]
    status = cli.json("run", project, *model.flags, "--budget", 1, "--name", "r")
    assert (status["baseline"], status["best"]["objective"]) == (6, 20)
    assert "scale.py\n```python\nFACTOR = 3" in prompt_of(model.requests[0])
    assert "evaluator.py may not be changed" in prompt_of(model.requests[1])
    shown = cli.json("show", "r", 1)
    assert (list(shown["files"]), shown["measures"]) == (
        ["src/main.c", "scale.py", "notes.txt"],
        {"factor": 4},
    )
    assert all(f"+++ #1 {name}" in shown["diff"] for name in ("src/main.c", "scale.py"))
    assert "==> scale.py <==\nFACTOR = 4" in cli("show", "r", 1).stdout
    cli("export", "r", archive := project.parent / "r.zip")
    report = cli.json("audit", archive, "--rerun", "--trust-task")
    assert [report[key] for key in ("conformance", "rerun")] == ["ok", "ok"]

    cli("best", "r", "--output", out := project.parent / "out")
    assert subprocess.check_output("make -s && ./prog", shell=True, cwd=out) == b"5"
    assert (out / "notes.txt").read_bytes() == FILES["notes.txt"].encode()
    assert [cli.json("evaluate", task, out)["objective"] for task in (project, out)] == [20, 20]
    assert "--force" in cli("best", "r", "--output", project, status=2).stderr
    assert (project / "src/main.c").read_text() == FILES["src/main.c"]
    cli("best", "r", "--output", project, "--force")
    assert (project / "scale.py").read_bytes() == "\ufeffFACTOR = 4\r\nSHIFT = 0\r\n".encode()


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (f"```\nscale.py\n{PY}\n{PY.replace('4', '6').replace('3', '4')}\n```", "FACTOR = 6"),
        (f"**File: `./scale.py`**\n```python\n{PY}\n```", "FACTOR = 4"),
        (f"### scale.py\n\n```python\nFACTOR = 7\n```\nsrc/main.c:\n{C}", "FACTOR = 7"),
        (f"I change the number.\n{C}", "FACTOR = 3"),
        (PY, "Put the file's path"),
        (f"src/main.c\n{PY}", "In src/main.c: .* matches nowhere"),
        (f"Makefile\n{PY}", "Makefile may not be changed"),
        ("../x.py\n```\nx = 1\n```", "x.py may not be changed"),
        ("```python\nFACTOR = 7\n```", "no code block below a file's path"),
        ("scale.py\n```\n==> notes.txt <==\n```", "No file may hold"),
    ],
)
def test_a_reply_names_the_file_of_each_change(project, answer, outcome):
    task = evaluator_for(plan_evaluation(str(project), {})[0]).describe()
    if outcome.startswith("FACTOR"):
        code, *_ = extraction.program(Reply(answer), task, [task.baseline])
        assert task.files_of(code)["scale.py"].startswith(outcome)
        assert task.files_of(code)["notes.txt"] == "FACTOR = 3\n"
    else:
        with pytest.raises(UnusableError, match=outcome):
            extraction.program(Reply(answer), task, [task.baseline])


@pytest.mark.parametrize(
    ("editable", "words"), [("evaluator.py", "gives the score"), ("absent.c", "has none")]
)
def test_a_bad_list_is_refused(project, editable, words):
    with pytest.raises(heuristry.InputError, match=words):
        heuristry.evaluate(project, "", settings={"task.editable": editable})


@pytest.mark.compiled
def test_one_editable_file_is_replaced_where_it_stands(project):
    settings = {"task.editable": "scale.py"}
    assert heuristry.evaluate(project, "FACTOR = 10", settings=settings)["objective"] == 20


TOGETHER = """
import heuristry

def first(x):
    return x

def second(x, y=0):
    return x

class Pair(heuristry.Task):
    description = "Make both small."
    baseline = first, second
    solve_inside = {}

    def instances(self, split):
        return [1, 3]

    def solve(self, instance, heuristic):
        return [heuristic.first(instance), heuristic.second(instance, y=1)]

    def score(self, instance, solution):
        return sum(solution), "Fine.", {{"<first>": solution[0], "mood": "calm"}}
"""


@pytest.mark.parametrize("inside", [False, True])
def test_two_functions_are_designed_together_and_measures_are_shown(cli, model, tmp_path, inside):
    (file := tmp_path / "pair.py").write_text(TOGETHER.format(inside))
    half = "```python\ndef first(x):\n    return x / 4\n```"
    model.upcoming = [half, *[f"{half}\n```python\ndef second(x, y):\n    return y\n```"] * 2]
    status = cli.json("run", file, *model.flags, "--budget", 2, "--name", "r")
    assert (status["baseline"], status["best"]["objective"]) == (4, 1.5)
    first, again, last = map(prompt_of, model.requests)
    assert "def first(x):\n\n\ndef second(x, y=0):" in first
    assert "the function `second`" in again
    assert " with <first> 0.5 (Fine.; mood: calm)" in last
    assert "Measures: <first> 0.5" in cli("show", "r", 1).stdout
    assert cli.json("audit", "r", "--rerun")["findings"] == []
    cli("best", "r", "--output", tmp_path / "out")
    assert cli.json("evaluate", file, tmp_path / "out/heuristic.py")["measures"] == {"<first>": 0.5}


def test_the_copy_has_all_that_is_the_programs_own_and_says_what_it_lacks(tmp_path, caplog):
    files = {
        "solver.py": "VALUE = 1",
        "config_app.yaml": "colour: red",
        "config_old.yaml": "llm: {api_key: hush}",
        "config.yaml": "max_iterations: 3",
        "evaluator.py": "import os, solver\n"
        "def evaluate(p): return {'combined_score': solver.VALUE, 'has': sorted(os.listdir())}",
    }
    (folder := tmp_path / "p/build").mkdir(parents=True)
    for name, text in files.items():
        (folder.parent / name).write_text(text)
    (folder.parent / "data").symlink_to(tmp_path)
    result = heuristry.evaluate(folder.parent, "VALUE = 7")
    assert result["objective"] == 7
    assert "'build', 'config_app.yaml', 'evaluator.py'" in result["feedback"]
    assert "config_old" not in result["feedback"]
    assert "lacks data, config_old.yaml." in caplog.text


@pytest.mark.parametrize("said", ["'error_message': 'boom'", "'error': 1.0", "'Exception': 'x'"])
def test_a_score_of_zero_with_any_sign_of_a_crash_fails(tmp_path, said):
    (tmp_path / "initial_program.py").write_text("x = 1")
    (tmp_path / "evaluator.py").write_text(
        f"def evaluate(p): return {{'combined_score': 0, {said}}}"
    )
    assert heuristry.evaluate(tmp_path, "x = 2")["status"] == "error"


def test_of_several_files_with_broken_regions_the_first_is_named(project):
    region = "# EVOLVE-BLOCK-START\nx = 1\n# EVOLVE-BLOCK-END\n"
    files = {f"{n}.py": region * (n + 2) for n in range(9)}
    task = evaluator_for(plan_evaluation(str(project), {})[0]).describe()
    task = replace(task, editable=dict.fromkeys(files, "python"), baseline=bundles.joined(files))
    answer = "".join(f"{name}\n```\nx = 2\n```\n" for name in reversed(files))
    with pytest.raises(UnusableError, match="all 2 regions"):
        extraction.program(Reply(answer), task, [task.baseline])
