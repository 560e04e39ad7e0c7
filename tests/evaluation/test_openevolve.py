import os
import textwrap
from pathlib import Path

import pytest
from machine import named, wait_for
from scripted import prompt_of

import heuristry
from heuristry.core.messages import Reply
from heuristry.methods.parsing.extraction import extract_program
from heuristry.methods.parsing.programs import fingerprint
from heuristry.methods.parsing.replies import UnusableError

EXAMPLES = Path(__file__).parents[2] / "examples"
FRAME = "import a\ndef f():\n    # EVOLVE-BLOCK-START\n{}    # EVOLVE-BLOCK-END\n    return x\n"


@pytest.fixture
def judged(evaluate, tmp_path):
    """The result of an evaluator with this body."""

    def judge(body, **settings):
        (tmp_path / "p").mkdir(exist_ok=True)
        (tmp_path / "p/initial_program.txt").write_text("text")
        lines = textwrap.indent(textwrap.dedent(body), "    ")
        head = "import os, subprocess, sys\ndef evaluate(path):\n"
        (tmp_path / "p/evaluator.py").write_text(f"{head}{lines}\n    return {{'score': 1}}\n")
        return evaluate(tmp_path / "p", "text", **settings)

    return judge


@pytest.mark.parametrize(
    ("result", "objective"),
    [
        ("{'combined_score': 2, 'other': 9}", 2),
        ("{'a': 1, 'b': __import__('numpy').float32(2), 'note': 'x', 'flag': True}", 1.5),
        ("{'combined_score': float('nan'), 'other': 9}", None),
        ("{'combined_score': '3'}", None),
        ("{'combined_score': None, 'other': 9}", None),
        ("{'a': 1, 'b': float('inf')}", None),
        ("{}", None),
        ("3", None),
    ],
)
def test_the_score_is_combined_score_or_else_the_mean_of_the_numbers(judged, result, objective):
    result = judged(f"return {result}")
    assert (result.objective, result.status) == (objective, "ok" if objective else "invalid")


def test_the_time_of_an_evaluators_children_counts(judged):
    result = judged("subprocess.run([sys.executable, '-c', 'while True: pass'])", timeout=0.5)
    assert (result.status, "0.5 s of CPU time" in result.error) == ("timeout", True)


def test_an_evaluator_may_use_processes_as_real_ones_do(judged):
    body = """
        import concurrent.futures, multiprocessing, shutil
        with concurrent.futures.ProcessPoolExecutor(2) as pool:
            assert list(pool.map(abs, [-1, -2])) == [1, 2]
        ours, theirs = multiprocessing.Pipe()
        multiprocessing.Process(target=theirs.send, args=[3]).start()
        assert ours.recv() == 3
        shutil.copy2(shutil.copy(path, "first"), "copy")
        assert subprocess.check_output("cat copy | wc -c", shell=True) == b"4\\n"
        subprocess.run([sys.executable, "-c", "import numpy"], check=True, start_new_session=True)
    """
    assert judged(body).error is None


def test_child_processes_are_confined_too(judged, tmp_path, confined):
    (secret := tmp_path / "secret").write_text("kept")
    secret.chmod(0o640)
    body = f"""
        for command in "cat {secret}", "rm {secret}", "kill -0 {os.getpid()}":
            assert subprocess.run(command, shell=True).returncode, command
        assert subprocess.run([sys.executable, "-c", "import socket; socket.socket()"]).returncode
        for mode in 0o777, 0o10700:
            subprocess.run(["chmod", f"{{mode:o}}", "{secret}"])
    """
    assert judged(body).error is None
    assert secret.stat().st_mode & 0o7777 == 0o640


def test_child_processes_are_all_killed_at_the_end(judged, tmp_path_factory):
    assert judged("subprocess.Popen('setsid sleep 987 &', shell=True).wait()").error is None
    wait_for(lambda: not named(tmp_path_factory.getbasetemp(), "sleep 987"), 5)
    crowd = "[subprocess.Popen(['sleep', '987']) for _ in range(150)][0].wait()"
    assert "more than 128 processes" in judged(crowd).error


@pytest.mark.parametrize(
    "written",
    [
        "x = 2\n",
        "    # EVOLVE-BLOCK-START\n    x = 2\n    # EVOLVE-BLOCK-END\n",
        FRAME.format("    x = 2\n")
        .replace("import a", "import evil")
        .replace("return x", "return 9"),
        "import a\ndef f():\n    x = 2\n    return x\n",
    ],
)
def test_text_outside_the_markers_never_changes(written):
    code, *_ = extract_program(
        Reply(f"```python\n{written}```"), FRAME.format("    x = 1\n"), "python"
    )
    assert code == FRAME.format("    x = 2\n")


def test_an_import_above_the_marker_moves_into_the_region_that_needs_it():
    initial = FRAME.format("    x = 1\n") + "# The end.\n"
    written = "import a\nimport math\ndef f():\n    x = math.pi\n    return x\n"
    code, *_ = extract_program(Reply(f"```python\n{written}```"), initial, "python")
    assert code == initial.replace("x = 1", "import math\n    x = math.pi")


def test_a_reply_that_leaves_out_a_region_is_asked_for_again():
    with pytest.raises(UnusableError, match="all 2 regions"):
        extract_program(Reply("```\nx = 2\n```"), FRAME.format("") * 2, "python")


def test_cpp_twins_differ_only_in_comments_and_spacing():
    plain, restyled = 'int f(){return g("a b");}', 'int f() {\n  return g("a b");  // So.\n}'
    assert fingerprint(plain, "cpp") == fingerprint(restyled, "cpp")
    assert fingerprint(plain, "cpp") != fingerprint(plain.replace("a b", "ab"), "cpp")


@pytest.mark.parametrize(
    ("name", "better", "words"),
    [
        (
            "circle_spread",
            "def spread(n):\n    return [(i % 5 * .4 - .8, i // 5 * .4 - .6) for i in range(n)]",
            "closest pair",
        ),
        pytest.param(
            "cache_eviction",
            "double worth(const Entry& e, long now) { return e.used; }",
            "hit_rate",
            marks=pytest.mark.compiled,
        ),
    ],
)
def test_the_examples_improve_on_their_initial_programs(model, name, better, words):
    model.upcoming = ["```\nbroken (\n```", f"```\n{better}\n```"]
    run = heuristry.run(EXAMPLES / name, model="scripted", base_url=model.url, budget=2)
    assert [each["status"] for each in run.candidates()] == ["ok", "error", "ok"]
    assert run.best()["id"] == 2
    task_text = (EXAMPLES / name / "config.yaml").read_text().splitlines()[2].strip()
    assert all(each in prompt_of(model.requests[0]) for each in (task_text, words))


@pytest.mark.parametrize("line", ["sandbox = 'off'", "task.read = ['.']", "model.key_env = 'A'"])
def test_a_problems_own_settings_cannot_loosen_its_confinement(tmp_path, line):
    for name, text in {
        "initial_program.py": "",
        "evaluator.py": "",
        "heuristry.toml": line,
    }.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(heuristry.InputError, match="may not set"):
        heuristry.run(tmp_path, method="tune")


@pytest.mark.parametrize(
    "result",
    [
        "{'combined_score': 0.0, 'error': 'It broke.'}",
        "{'combined_score': -5, 'error': ValueError('It broke.')}",
        "EvaluationResult({'combined_score': 0}, {'error_message': 'It broke.'})",
        "{'combined_score': 0, 'timeout': True, 'why': 'It broke.'}",
    ],
)
def test_a_crash_that_the_evaluator_reports_as_a_score_is_a_failure(judged, result):
    body = f"from openevolve.evaluation_result import EvaluationResult\nreturn {result}"
    assert judged(body).error == "The evaluator reports: It broke."
    assert judged(body, error_fails=False).status == "ok"


@pytest.mark.parametrize("error", [None, "", False, 0.25])
def test_an_empty_error_or_a_number_of_that_name_is_none(judged, error):
    assert judged(f"return {{'combined_score': -2, 'error': {error!r}}}").objective == -2


def folder(path, files):
    for name, text in files.items():
        (path / name).write_text(textwrap.dedent(text))
    return path


READER = "def evaluate(path):\n    return {'combined_score': float(open(path).read())}\n"


def test_an_initial_program_that_fails_stops_the_run_before_any_call(cli, model, tmp_path):
    reporter = "def evaluate(path):\n    return {'combined_score': 0, 'error': 'No module jax'}\n"
    place = folder(tmp_path, {"initial_program.py": "1", "evaluator.py": reporter})
    assert "No module jax" in cli("run", place, *model.flags, status=2).stderr
    assert model.requests == []


def test_evaluate_may_be_a_coroutine_and_take_the_configs_arguments(evaluate, tmp_path):
    evaluator = """
        import asyncio
        async def evaluate(path, scale):
            await asyncio.sleep(0)
            return {"a": scale, "b": 1, "size": 99}
    """
    config = "evaluator: {evaluator_args: {scale: 5}}\ndatabase: {feature_dimensions: [size]}"
    files = {"initial_program.py": "", "evaluator.py": evaluator, "config.yaml": config}
    result = evaluate(folder(tmp_path, files), "")
    assert (result.objective, result.measures) == (3, {"a": 5, "b": 1, "size": 99})


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"init_program.py": "2", "plot.py": "3", "best_program.py": "4"}, 2),
        ({"sorter.rs": "2", "README.md": "3"}, 2),
        ({"a.py": "2", "b.py": "3"}, "could be any of a.py, b.py.*task.editable"),
        ({"initial_program.py": "2", "initial_program.c": "3"}, "task.editable"),
        ({}, "is missing"),
    ],
)
def test_the_one_obvious_file_is_the_initial_program(tmp_path, files, found):
    (place := tmp_path / "p").mkdir()
    folder(place, files | {"evaluator.py": READER})
    if isinstance(found, str):
        with pytest.raises(heuristry.InputError, match=found):
            heuristry.evaluate(place, "5")
    else:
        assert heuristry.evaluate(place, "5")["rows"][0]["baseline"] == found


@pytest.mark.parametrize(
    ("config", "score", "stages"),
    [
        ("", 0.4, "1"),
        ("", 0.6, "12"),
        ("", 0.8, "123"),
        ("evaluator: {cascade_thresholds: [0.1]}", 0.8, "12"),
        ("evaluator: {cascade_evaluation: false}", 0.8, ""),
    ],
)
def test_a_cascade_spares_the_later_stages_and_gives_each_its_own_time(
    evaluate, tmp_path, config, score, stages
):
    evaluator = """
        import time
        def stage(n):
            def run(path):
                end = time.process_time() + 0.3
                while time.process_time() < end: pass
                return {"combined_score": float(open(path).read()), str(n): 1}
            return run
        evaluate_stage1, evaluate_stage2, evaluate_stage3 = map(stage, (1, 2, 3))
        def evaluate(path): return {"combined_score": 9}
    """
    files = {"initial_program.py": "", "evaluator.py": evaluator, "config.yaml": config}
    result = evaluate(folder(tmp_path, files), str(score), timeout=0.7)
    assert (result.objective, "".join(result.measures)) == (score if stages else 9, stages)


CONFIG = """
    max_iterations: 6
    checkpoint_interval: 2
    llm:
      api_base: {}
      api_key: hush-hush
      temperature: 0.3
      models: [{{name: big, weight: 1}}, {{name: idle, weight: 0}}]
    database: {{num_islands: 3}}
"""


def test_the_config_chooses_the_models_and_what_is_not_used_is_listed_once(cli, model, tmp_path):
    (place := tmp_path / "p").mkdir()
    config = CONFIG.format(model.url)
    folder(place, {"initial_program.py": "1", "evaluator.py": READER, "config.yaml": config})
    model.script = lambda request: f"```\n{request['seed']}\n```"
    assert "give it with --base-url" in cli("run", place, status=2).stderr
    done = cli("run", place, "--base-url", model.url, "--method", "sample")
    assert [(it["model"], it["temperature"]) for it in model.requests] == [("big", 0.3)] * 6
    unused = "Not used from config.yaml: checkpoint_interval, database.num_islands, llm.api_key."
    assert (done.stderr.count(unused), "hush" in done.stderr) == (1, False)
    assert "its models" in cli("run", place, *model.flags, "--budget", 1).stderr
    assert (len(model.requests), model.requests[-1]["model"]) == (7, "scripted")


def test_a_config_may_name_no_command(tmp_path):
    config = "llm: {primary_model: 'command:true'}"
    folder(tmp_path, {"initial_program.py": "1", "evaluator.py": READER, "config.yaml": config})
    with pytest.raises(heuristry.InputError, match="may not name command:true"):
        heuristry.run(tmp_path)


def test_an_evaluator_that_ignores_the_candidate_is_suspected(cli, model, tmp_path):
    (place := tmp_path / "p").mkdir()
    stale = READER.replace("open(path)", "open('initial_program.py')")
    folder(place, {"initial_program.py": "1", "evaluator.py": stale})
    model.script = lambda request: f"```\n{request['seed']}\n```"
    done = cli("run", place, *model.flags, "--budget", 5)
    assert done.stderr.count("may not be running the candidate") == 1
    assert "may not be running the candidate" in done.stdout
