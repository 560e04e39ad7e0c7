"""The manual's examples, word for word, outside the checkout."""

import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest
import typer
from scripted import fenced

import heuristry.api
from heuristry.cli import app
from heuristry.evaluation import compiler
from heuristry.study import grid

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands


def blocks(page, kinds="console|python"):
    return re.findall(rf"```({kinds})\n(.*?)```", page.read_text(), re.DOTALL)


def parse(example):
    _, name, *arguments = shlex.split(re.split(r" [>&] ?", example)[0], comments=True)
    COMMANDS[name].make_context(name, arguments)


def one_van_each(seed):
    if not compiler.find():
        return fenced(
            "def solve(day, *_):\n    return [[n] for n in range(1, len(day['places']))]\n"
        )
    return fenced(
        "#include <stdio.h>\nint main() {\n"
        f'    int seed = {seed}, count; scanf("%*f %d", &count);\n'
        '    for (int n = 1; n < count; n++) printf("%s[%d]", n > 1 ? ", " : "[", n);\n'
        '    puts("]");\n}\n'
    )


@pytest.mark.parametrize(
    ("page", "last"),
    [
        ("own-problems", "baseline"),
        ("python", "finished 3\n"),
        ("tutorial", "[[1], [2], "),
        pytest.param("audit", "Forked", marks=pytest.mark.compiled),
        ("reports", "Wrote run.html"),
        pytest.param("research", "climb, NAME", marks=pytest.mark.compiled),
    ],
)
def test_a_page_works_as_written(page, last, model, tmp_path, monkeypatch):
    if page == "tutorial":
        model.script = lambda request: one_van_each(request["seed"])
    elif page != "research":
        model.script = lambda request: fenced(
            f"def priority(p, d, w, t):\n    return w / p ** {request['seed'] % 3}\n"
        )
    monkeypatch.setenv("HEURISTRY_MODEL", "scripted")
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    file = ROOT / f"docs/{page}.md"
    saved = re.findall(r"Save \w+ as `(.*?)`.*?```\w+\n(.*?)```", file.read_text(), re.DOTALL)
    for name, text in saved:
        (tmp_path / name).write_text(text)
    for kind, text in blocks(file):
        command = ["sh", "-ec", text] if kind == "console" else [sys.executable, "-c", text]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert last in done.stdout
    if page == "tutorial":
        for table in "plans/monday.solution.csv", "plan.csv":
            assert "1,1,Mill Bakery" in (tmp_path / table).read_text()
        assert "Mill Bakery" in (tmp_path / "plans/monday.svg").read_text()
    assert all(
        (tmp_path / name).exists() for name in re.findall(r"--(?:output|also) (\w+\.\w+)", text)
    )


def test_the_demo_solves_searches_crashes_resumes_audits_and_reports(model, tmp_path, monkeypatch):
    model.script = lambda request: (
        time.sleep(2) or fenced(f"def f(*_):\n    return {request['seed']}\n")
    )
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    for part in ["solve"], ["search", "scripted"]:
        command = [ROOT / "examples/demo.sh", *part]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert "conformance  ok" in done.stdout
    assert {"stops.svg", "report.html"} <= {file.name for file in (tmp_path / "demo").rglob("*")}
    monkeypatch.setenv("HEURISTRY_HOME", str(tmp_path / "demo/store"))
    (status,) = heuristry.api.read.statuses()
    events = [event["type"] for event in heuristry.Run(status["name"]).events()]
    assert (status["evaluations"], events.count("RunResumed"), events.count("RunStopped")) == (
        4,
        2,
        1,
    )


def test_every_command_in_the_manual_parses():
    lines = [line for page in PAGES for _, text in blocks(page) for line in text.splitlines()]
    examples = [line for line in lines if line.startswith("heuristry ")]
    assert len(examples) > 20
    for example in examples:
        parse(example)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_commands_help_has_an_example_that_parses(name):
    example = COMMANDS[name].epilog.removeprefix("Example: ")
    assert example.startswith(f"heuristry {name}")
    parse(example)


def test_the_study_file_plans(tmp_path):
    ((_, text),) = blocks(ROOT / "docs/studies.md", "toml")
    (tmp_path / "study.toml").write_text(text)
    assert len(grid.read(tmp_path / "study.toml", None)[1]) == 24


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_the_help_lists_every_command_once_under_a_purpose(cli):
    purposes = cli("--help").stdout.partition("Solve your instances:")[2]
    assert sorted(re.findall(r"^  (\w+)  ", purposes, re.MULTILINE)) == sorted(COMMANDS)
