"""The usual languages build and run in the sandbox, and a refusal says what would allow it."""

import shutil

import pytest

PROGRAMS = {
    "java": (
        "javac Main.java && java Main",
        {
            "Main.java": "public class Main { public static void main(String[] a) throws Exception "
            "{ Thread t = new Thread(() -> System.out.println(7)); t.start(); t.join(); } }"
        },
    ),
    "cargo": (
        "cargo run --quiet --release",
        {
            "Cargo.toml": '[package]\nname = "p"\nversion = "0.1.0"\nedition = "2021"\n',
            "src/main.rs": 'fn main() { std::thread::spawn(|| println!("7")).join().unwrap(); }',
        },
    ),
    "go": (
        "go build -o p main.go && ./p 2>&1",
        {
            "main.go": "package main\nfunc main() { c := make(chan int)\n"
            "go func() { c <- 7 }()\nprintln(<-c) }"
        },
    ),
    "node": (
        "node main.js",
        {"main.js": "new (require('worker_threads').Worker)('console.log(7)', {eval: true})"},
    ),
    "Rscript": ("Rscript main.R", {"main.R": "cat(median(c(6, 7, 9)))\n"}),
}
EVALUATOR = """import subprocess
def evaluate(path):
    done = subprocess.run({!r}, shell=True, check=True, capture_output=True)
    return {{"combined_score": float(done.stdout)}}
"""


def folder_of(tmp_path, files):
    for name, text in ({"initial_program.txt": "text"} | files).items():
        (tmp_path / "p" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "p" / name).write_text(text)
    return tmp_path / "p"


@pytest.mark.parametrize("tool", PROGRAMS)
def test_a_toolchain_builds_and_runs_threads(evaluate, tmp_path, tool):
    for needed in [tool, "cc"] if tool == "cargo" else [tool]:  # Rust links with the C compiler.
        if not shutil.which(needed):
            pytest.skip(f"It needs {needed}.")
    command, files = PROGRAMS[tool]
    result = evaluate(folder_of(tmp_path, files | {"evaluator.py": EVALUATOR.format(command)}), "")
    assert (result.error, result.objective) == (None, 7)


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("open('{}/data.csv')", "--set task.read={} allows"),
        (
            "subprocess.run(['cat', '{}/data.csv'], check=True, capture_output=True)",
            "task.read={} ",
        ),
        ("os.environ['LICENCE_FILE']", "--set task.env=LICENCE_FILE"),
        ("socket.socket()", "Only --sandbox off"),
        ("bytearray(1 << 33)", "4096 MB, which task.memory sets"),
    ],
)
def test_a_refusal_is_named_with_the_setting_that_allows_it(
    evaluate, tmp_path, confined, line, cure
):
    (tmp_path / "data.csv").touch()
    body = f"import os, socket, subprocess\ndef evaluate(path):\n    {line.format(tmp_path)}\n"
    assert cure.format(tmp_path) in evaluate(folder_of(tmp_path, {"evaluator.py": body}), "").error
