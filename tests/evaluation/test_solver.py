"""Running whole solvers. Every file that one tries to reach is the test's own."""

import pytest
from solvers import PROBLEM, cpp, python, write_problem

import heuristry
from heuristry.evaluation.arrivals import Arrivals
from heuristry.sandbox.confinement import mechanism
from heuristry.tasks import layout

GOOD, SPIN = 'printf("[%f]\\n", target);', "for (volatile int n = 0;; n = 1);"


@pytest.fixture
def run(evaluate, tmp_path):
    file = write_problem(tmp_path, PROBLEM.replace("range(1, 7)", "range(1, 3)"))
    return lambda code, **settings: evaluate(file, code, **settings)


@pytest.mark.parametrize("code", [cpp(), python(), python().replace("yield", "return")])
@pytest.mark.compiled
def test_a_solver_is_scored_by_the_checker(run, code):
    assert run(code).per_instance == (15, 150)


@pytest.mark.parametrize(
    "code",
    [
        cpp(f'puts("[0]"); while (clock() < 1e5); {GOOD} printf("[1"); fflush(stdout); {SPIN}'),
        cpp(f'{GOOD} while (clock() < 6e5); puts("[0]");'),
        cpp('printf("[%f]", target);'),
        "def solve(instance, seconds, seed):\n    yield [instance['target']]\n    while True: pass",
    ],
)
@pytest.mark.compiled
def test_the_last_whole_solution_before_the_limit_counts(run, code):
    assert run(code).per_instance == (10, 100)


@pytest.mark.compiled
def test_the_trace_the_crash_and_the_end_of_standard_error_are_kept(run):
    body = f'puts("[0]"); while (clock() < 1e5); {GOOD} fputs("7 moves", stderr); abort();'
    result = run(cpp(body))
    (early, first), (late, last) = result.traces[0]
    assert (first, last, early < 0.1 <= late) == (20, 10, True)
    assert "On train-1: its last solution counts" in result.feedback
    assert "7 moves" in result.observations


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        (cpp("int x = nothing;"), "error", "int x = nothing;"),
        (cpp("*(volatile int*) 0 = 1;"), "error", "Segmentation fault"),
        (cpp(SPIN), "timeout", "0.3 s of CPU time"),
        (cpp(""), "invalid", "without handing in"),
        (cpp('puts("[-1]");'), "invalid", "On train-1: It is negative."),
        (cpp('puts("{}");'), "invalid", "broke the checker, in near.py, line"),
        (cpp('puts("[NaN]");'), "invalid", "not JSON"),
        (cpp('for (;;) printf("%999d", 1);'), "error", "printed over"),
        (cpp('for (;;) fprintf(stderr, "%9999d", 1);'), "error", "more than 16 MB"),
        (
            "def solve(instance, seconds, seed):\n    return [instance['_secret']]",
            "error",
            "KeyError",
        ),
    ],
)
@pytest.mark.compiled
def test_a_bad_solver_gets_a_reason(run, code, status, words):
    result = run(code)
    assert (result.status, words in result.error) == (status, True), result.error


@pytest.mark.usefixtures("confined")
@pytest.mark.compiled
def test_a_solver_has_one_thread_no_child_and_no_file(run, tmp_path):
    (secret := tmp_path / "secret.h").write_text("hush hush")
    thread = "!pthread_create(&t, 0, [](void* p) { return p; }, 0)"
    tries = f'fork() >= 0 || {thread} || fopen("{secret}", "r")'
    assert (
        run(cpp(f"pthread_t t; if ({tries}) return 1; {GOOD}", head="#include <pthread.h>")).status
        == "ok"
    )
    error = run(cpp(head=f'#include "{secret}"')).error
    refusal = "Permission denied" if mechanism() == "landlock" else "No such file"
    assert (refusal in error, "hush" in error) == (True, False)


@pytest.mark.compiled
def test_a_compile_that_never_ends_is_stopped(run):
    doubling = "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40))
    assert (
        "Compiling did not finish"
        in run(cpp("A40", head=f"#define A0\n{doubling}"), timeout=0.5).error
    )


def test_with_no_compiler_python_is_offered(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    file = write_problem(tmp_path)
    with pytest.raises(heuristry.InputError, match=r"apt install g\+\+.*task.language=python"):
        heuristry.evaluate(file, cpp())
    assert heuristry.evaluate(file, python())["status"] == "ok"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("solution[0] < 0", "solutoin[0] < 0", "line 13: NameError"),
        ('return instance["target"]', 'return instance["goal"]', "goal"),
        ("if solution[0]", "return 1\n        if solution[0]", "accepts anything"),
        ('{"target": 10**n + shift, "_secret": "hush"}', "n", "must be a dict"),
        ('"_secret": "hush"', '"other": object()', "holds a object"),
        ('"_secret": "hush"', 'f"key{n}": 1', "same keys"),
        ("def score", "def scores", "lacks: score"),
    ],
)
def test_a_mistake_in_the_problem_costs_no_call(model, tmp_path, old, new, words):
    file = write_problem(tmp_path, PROBLEM.replace(old, new))
    with pytest.raises(heuristry.InputError, match=words):
        heuristry.run(file, model="m", base_url=model.url)
    assert not model.requests


def test_the_layout_is_stated_as_it_is_written():
    instance = {"n": True, "name": "a b", "jobs": [[1, [2.5]], [3, []]], "at": {"x": 1.0}, "_no": 1}
    assert layout.tokens(instance) == "1\na_b\n2 2 1 1 2.5 2 3 0\n1\n"
    assert [*map(layout.in_words, layout.kinds([instance]).values())][2:] == [
        "list of list of (whole number, list of real number)",
        "record of (x: real number)",
    ]


def test_lines_arrive_in_pieces_and_a_repeated_one_is_no_news():
    times = iter([0.1, 0.5, 2])
    arrivals = Arrivals(1, 1, lambda: next(times))
    for piece in b"[1", b"]\r\n\n[", b"2]\n", b"[2]\n", b"[3]\n":
        arrivals.receive(piece)
    assert [*arrivals.kept.values()] == [(0.1, b"[1]"), (0.5, b"[2]")]
