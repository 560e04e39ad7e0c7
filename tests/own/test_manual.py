"""The manual's tutorial and its Python example, word for word, outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

from scripted import fenced

PAGE = (Path(__file__).parents[2] / "docs/own-problems.md").read_text()


def test_the_page_on_own_problems_works_as_written(model, tmp_path, monkeypatch):
    model.script = lambda request: fenced(
        f"def priority(p, d, w, t):\n    return w / p ** {request['seed'] % 3}\n"
    )
    monkeypatch.setenv("HEURISTRY_MODEL", "scripted")
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    blocks = re.findall(r"```(console|python)\n(.*?)```", PAGE, re.DOTALL)
    assert len(blocks) == 4
    for kind, text in blocks:
        command = ["sh", "-ec", text] if kind == "console" else [sys.executable, "-c", text]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("finished 3\n")
