"""A report's time beside that of `status`, how soon Chromium answers, and a live update's cost.

In the run `short`, the scripted model writes new programs of 50 lines, with prose that hardly
compresses. In the run `long`, it edits three places in a program of 1,000 lines.
"""

import json
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import instant
from playwright.sync_api import sync_playwright

import heuristry

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from scripted import ScriptedModel, fenced, prompt_of

CANDIDATES = 400
SLIDE = "() => { slider.value = Math.round(slider.max / 2); return render().then(() => null) }"
CHOOSE = "() => choose(100).then(() => null)"


def words(draw, count):
    return " ".join("".join(draw.choices("etaoinshrdlu", k=6)) for _ in range(count))


def statement(draw):
    return f"    x += {draw.random():.4f} * len('{words(draw, 4)}')"


def writing(lines, edits):
    def script(request):
        draw, prompt = random.Random(request["seed"]), prompt_of(request)
        if "working notes of a search" in prompt:
            return words(draw, 300)
        shown = [line for line in prompt.splitlines() if line.startswith("    x += ")][-lines:]
        if edits and shown:
            block = "<<<<<<< SEARCH\n{}\n=======\n{}\n>>>>>>> REPLACE\n"
            blocks = "".join(
                block.format(old, statement(draw)) for old in draw.sample(shown, edits)
            )
            return f"{words(draw, 250)}\n{fenced(blocks, words(draw, 50))}"
        body = "".join(f"{statement(draw)}\n" for _ in range(lines))
        code = f"def guess():\n    x = 0\n{body}    return x\n"
        return f"{words(draw, 250)}\n{fenced(code, words(draw, 50))}"

    return script


def timed(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def command(*arguments):
    """The least of five times."""
    line = sys.executable, "-m", "heuristry", *arguments
    return min(
        timed(lambda: subprocess.run(line, check=True, capture_output=True)) for _ in range(5)
    )


def update(name):
    """Milliseconds and bytes for a live page: of the whole run, and of one more candidate."""
    from heuristry.report.html.views import View
    from heuristry.runs import records

    def fetch(view, seen):
        start, data = time.perf_counter(), view.data(seen)
        return data, f"{1e3 * (time.perf_counter() - start):.0f} ms and {len(json.dumps(data)):,} B"

    with records.opened(name) as log:
        data, whole = fetch(view := View(log), "")
        heuristry.resume(name, budget=CANDIDATES + 1)
        return f"all of it {whole}; one more candidate {fetch(view, data['version'])[1]}"


def measure(page, name, file):
    status, report = command("status", name), command("report", name, "--output", file)
    print(f"{name}: status {status:.2f} s, report {report:.2f} s, {report / status:.1f} times")
    opening = timed(lambda: (page.goto(file.as_uri()), page.wait_for_selector("body[data-ready]")))
    choosing, sliding = (timed(page.evaluate, script) for script in (CHOOSE, SLIDE))
    print(f"  {file.stat().st_size / 1e6:.1f} MB, open in {opening:.2f} s", end=", ")
    print(f"a candidate in {choosing:.2f} s, the slider in {sliding:.2f} s", flush=True)


if __name__ == "__main__":
    with instant.setting() as (task, _, _), ScriptedModel() as model:
        for name, lines, edits in ("short", 48, 0), ("long", 998, 3):
            model.script = writing(lines, edits)
            heuristry.run(task, model="scripted", base_url=model.url, budget=CANDIDATES, name=name)
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                measure(browser.new_page(), name, task.with_name(f"{name}.html"))
            print(f"  live: {update(name)}", flush=True)
