import base64

import pytest
from fleet import search
from machine import wait_for
from mip_script import model_file
from playwright.sync_api import expect
from scripted import by_seed, fenced
from solvers import PROBLEM, edit, python, write_problem

import heuristry
from heuristry import api
from heuristry.methods.catalogue import METHODS
from heuristry.report import documents, text

HOSTILE = "</script><img src=x onerror=window.pwned=1><b id=pwned>"


TWO_FILES = """
import runpy

def evaluate(path):
    a, b = (runpy.run_path(f"{n}.py")[n.upper()] for n in "ab")
    return {"combined_score": a + b, "b": b}
"""
CLIMB = """
import heuristry

class Climb(heuristry.Method):
    def propose(self, history, rng):
        return [heuristry.Write("Raise one number.", parents=[history.best])]
"""
ON_SHOW = """async (commit) => {
    slider.value = commit;
    await render();
    const texts = (query) => [...document.querySelectorAll(query)].map((it) => it.textContent);
    const drawn = (id, keep) =>
        byId(id).data.filter(keep).flatMap((it) => it.customdata ?? []).sort((a, b) => a - b);
    const isDot = (trace) => trace.marker?.symbol !== "circle-open";
    const isEdge = (it) => it.mode === "lines" && it.showlegend && it.name !== "not kept";
    const edges = byId("lineage").data.filter(isEdge), figures = [...byId("figures").children];
    return {
        figures: Object.fromEntries(figures.map((it) => [it.id, it.lastChild.textContent])),
        code: byId("choice").textContent === "The best candidate" ? texts("#code pre") : null,
        nodes: drawn("lineage", isDot),
        scored: drawn("progress", (trace) => isDot(trace) && trace.name !== "best"),
        edges: edges.reduce((sum, it) => sum + it.x.length / 3, 0),
        notes: [...byId("notes").children].map((it) => it.childNodes[1]?.data ?? "").sort(),
        ideas: texts("#ideas b").sort(),
        final: document.querySelector(".final").checkVisibility(),
    };
}"""


def agrees_with_the_replay(page, run):
    last = run.status()["commits"]
    for commit in range(1, last + 1):
        then = api.read.load(run.name, commit)
        replay, status = documents.replay(then.record), documents.status(then)
        shown, best = page.evaluate(ON_SHOW, commit), replay["best"]
        figures = {
            "best": f"#{best['id']}: {text.number(best['objective'])}" if best else "none yet",
            "evaluations": f"{status['evaluations']} of {status['budget']}",
            "model-calls": str(status["model_calls"]),
            "cost": text.dollars(status["cost_usd"]).removeprefix("cost "),
        }
        tokens = status["input_tokens"] + status["output_tokens"]
        assert figures.items() <= shown["figures"].items()
        assert shown.pop("figures")["tokens"].removeprefix("about ") == f"{tokens:,}"
        found = {each["id"]: each for each in replay["candidates"]}
        listings = best and then.state.task.listings(found[best["id"]]["code"])
        assert shown == {
            "code": listings and [code for _, _, code in listings],
            "nodes": list(found),
            "scored": [number for number, each in found.items() if each["status"] != "pending"],
            "edges": sum(len(edge["parents"]) for edge in replay["edges"]),
            "notes": sorted(note["text"] for note in replay["notes"]),
            "ideas": sorted(
                f"{it['id']}: {it['status']}".replace("_", " ") for it in replay["ideas"]
            ),
            "final": commit < last,
        }, commit


def hostile(request):
    reply = by_seed(request).replace("\n```python\n", f"{HOSTILE}\n\n```python\n# {HOSTILE}\n")
    return reply.replace("Notes", HOSTILE).replace("Text", HOSTILE)


def report(cli, tmp_path, model, method, /, **more):
    task, options = search(model, method, **more)
    run = heuristry.run(task, name="r", settings=options)
    cli("report", "r", "--output", tmp_path / "r.html")
    return run, tmp_path / "r.html"


def click_node(page, number):
    """With the mouse, where the chart has drawn it."""
    page.locator("#lineage").scroll_into_view_if_needed()
    place = page.evaluate(
        """number => {
            const chart = document.getElementById("lineage"), box = chart.getBoundingClientRect();
            const [x, y] = run.places.get(number);
            const { xaxis, yaxis } = chart._fullLayout;
            return [box.x + xaxis._offset + xaxis.l2p(x), box.y + yaxis._offset + yaxis.l2p(y)];
        }""",
        number,
    )
    page.mouse.move(*place)
    page.wait_for_selector("#lineage .hovertext")
    page.mouse.click(*place)


@pytest.mark.parametrize("method", METHODS)
def test_a_report_is_explored_and_agrees_with_the_replay_at_every_commit(
    cli, tmp_path, model, visit, method
):
    model.script = hostile
    prices = {"model.input_price": 3, "model.output_price": 15}
    run, file = report(cli, tmp_path, model, method, budget=12, model=HOSTILE, **prices)
    page = visit(file, phone=method in ("automip", "pathwise"))
    expect(page.locator("#code pre")).to_have_text(run.best()["code"])
    expect(page.locator("#summary")).to_contain_text(run.status()["head"])
    expect(page.locator("#audit .ok")).to_have_count(3)
    expect(page.locator("figure img")).to_have_count(0 if method == "automip" else 2)
    agrees_with_the_replay(page, run)

    other = next(each for each in run.candidates()[::-1] if each["id"] != run.best()["id"])
    click_node(page, other["id"])
    expect(page.locator("#number")).to_have_value(str(other["id"]))
    expect(page.locator("#code pre")).to_have_text(other["code"])
    if method != "tune":
        call = cli.json("show", "r", other["id"], "--prompt")["exchanges"][-1]
        expect(page.locator("#candidate")).to_contain_text(call["prompt"])
        expect(page.locator("#candidate")).to_contain_text(call["reply"])
        assert HOSTILE in call["reply"]
        assert page.locator("#pwned, img[src=x]").count() == 0
        assert page.evaluate("window.pwned") is None

        proposed, scored = (
            next(e["commit"] for e in run.events() if (e["type"], e.get("candidate")) == wanted)
            for wanted in [(f"Candidate{it}", other["id"]) for it in ("Proposed", "Evaluated")]
        )
        page.locator("#slider").fill(str(proposed - 1))
        expect(page.locator("#absent")).to_have_text(f"There is no #{other['id']} at this commit.")
        expect(page.locator("#candidate")).to_be_hidden()
        page.locator("#slider").fill(str(proposed))
        expect(page.locator("#candidate")).to_be_visible()
        assert ("pending" in page.locator("#score").inner_text()) == (scored > proposed)


def test_automip_explains_its_moves_incumbents_probes_and_bound(cli, tmp_path, model, visit):
    model.script = hostile
    run, file = report(cli, tmp_path, model, "automip", budget=14)
    page, events = visit(file), list(run.events())
    notes = {e["key"]: e for e in events if e["type"] == "NoteWritten"}
    moves, found, probes = (
        [e for e in events if e["type"] == kind]
        for kind in ("MoveChosen", "SolutionFound", "ProbeWritten")
    )
    assert probes
    assert {move["kind"] for move in moves} == {"refine", "switch"}
    for move, shown in zip(moves[::-1], page.locator("#moves article").all(), strict=True):
        said = [notes.get(f"{job}/{move['after']}") for job in ("review", "propose", "rank")]
        for words in move["kind"], move["grounds"][1:], *(it["text"] for it in said if it):
            assert words in shown.inner_text()
    rows = [row.split("\t")[:2] for row in page.locator("#incumbents tr").all_inner_texts()]
    assert rows == [[f"{it['objective']:g}", f"#{it['candidate']}"] for it in found[::-1]]
    for probe in probes:
        expect(page.locator("#probes")).to_contain_text(probe["purpose"])

    run = heuristry.run(model_file(), name="proved", model="scripted", base_url=model.url)
    cli("report", "proved", "--output", file)
    page = visit(file)
    expect(page.locator("#dual-bound dd")).to_have_text(f"{run.status()['bound']:g}")
    expect(page.locator("#progress")).to_contain_text("dual bound")
    expect(page.locator("#incumbents")).to_contain_text("#0, the root")


def test_whole_solvers_show_their_edits_fates_gaps_traces_and_own_picture(
    cli, tmp_path, model, visit
):
    first = python(0.2).replace("    yield", "    yield [0]\n    yield")
    model.upcoming = [
        fenced(first, HOSTILE),
        edit("MISS = 0.2  # tune", "MISS = 0.9  # tune"),
        "Base: #1\n" + edit("MISS = 0.2  # tune", "MISS = 0.1  # tune"),
        fenced(first.replace("MISS)", "(0.4 if instance['target'] % 10 else 0.05))")),
    ]
    picture = "    def picture(self, instance, solution, axes):\n        axes.set_title(solution)\n"
    problem = write_problem(tmp_path, PROBLEM + picture)
    settings = {"task.language": "python", "tune": 0}
    run = heuristry.run(
        problem, name="r", model="scripted", base_url=model.url, budget=4, settings=settings
    )
    cli("report", "r", "--output", tmp_path / "r.html")
    page = visit(tmp_path / "r.html", phone=True)
    fates = ["not confirmed", "new best", "dropped early", "new best"]
    expect(page.locator("#contest .state")).to_have_text(fates)
    expect(page.locator("#contest tr").nth(1).locator(".ahead")).to_have_count(6)
    expect(page.locator("#contest tr").nth(2).locator(".behind")).to_have_count(3)
    expect(page.locator("#score")).to_contain_text("8.333% better than its parent #1")
    expect(page.locator("#candidate .added").last).to_have_text("+MISS = 0.1  # tune")
    page.locator("#traced").select_option(index=1)
    wait_for(lambda: round(page.evaluate("byId('trace').data.at(-1).y.at(-1)")) == 110)
    source = page.locator("figure img").get_attribute("src")
    assert "[13.2" in base64.b64decode(source.partition(",")[2]).decode()
    agrees_with_the_replay(page, run)


def test_a_picture_that_fails_is_explained_and_spoils_nothing_else(cli, tmp_path, model, visit):
    model.script = lambda request: fenced(python())
    problem = write_problem(tmp_path, PROBLEM + "    def picture(self, *_):\n        1 / 0\n")
    cli("run", problem, *model.flags, "--budget", 1, "--name", "r", "--set", "task.language=python")
    cli("report", "r", "--output", tmp_path / "r.html")
    expect(visit(tmp_path / "r.html").locator("#summary")).to_contain_text("ZeroDivisionError")
    (file := tmp_path / "one.json").write_text('{"target": 5}')
    said = cli("solve", "r", file, "--output", tmp_path / "out").stderr
    assert "There is no picture of one.json" in said
    assert (tmp_path / "out/one.solution.json").exists()


def test_a_method_of_the_users_and_a_program_of_two_files_are_shown(cli, tmp_path, model, visit):
    (folder := tmp_path / "two").mkdir()
    (folder / "a.py").write_text("A = 1\n")
    (folder / "b.py").write_text("B = 1\n")
    (folder / "evaluator.py").write_text(TWO_FILES)
    (folder / "heuristry.toml").write_text('[task]\neditable = ["a.py", "b.py"]\n')
    (method := tmp_path / "climb.py").write_text(CLIMB)
    model.script = lambda request: edit("B = 1", "B = 3").replace("<<<", "b.py\n<<<", 1)
    cli("run", folder, "--method", method, *model.flags, "--budget", 1, "--name", "r")
    cli("report", "r", "--output", tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    expect(page.locator("#candidate .added")).to_have_text(["+++ #1 b.py", "+B = 3"])
    expect(page.locator("#code p")).to_have_text(["a.py", "b.py"])
    expect(page.locator("#candidate")).to_contain_text("Directive: Raise one number.")
    expect(page.locator("#score")).to_contain_text("100.00% better than its parent #0")
    page.locator("#measure").select_option("b")
    wait_for(lambda: page.evaluate("byId('progress').data[0].y") == [1, 3])
    agrees_with_the_replay(page, heuristry.Run("r"))


def test_a_run_with_no_valid_candidate_shows_its_errors(cli, tmp_path, model, visit):
    model.script = lambda request: fenced("def heuristics(d):\n    return nonsense\n")
    page = visit(report(cli, tmp_path, model, "sample", budget=2)[1])
    expect(page.locator("#summary")).to_contain_text("There is no valid result")
    expect(page.locator("#candidate")).to_contain_text("NameError")


def test_a_comparison_is_a_page_too(cli, tmp_path, model, visit):
    for method in "sample", "simpleevol":
        task, options = search(model, method, budget=3, model=f"<a href='//x'>{HOSTILE}</a>")
        heuristry.run(task, name=method, settings=options)
    cli("compare", "sample", "simpleevol", "--output", tmp_path / "both.html")
    page = visit(tmp_path / "both.html")
    expect(page.locator(".legendtext")).to_have_count(2)
    expect(page.locator(".legendtext").first).to_contain_text(HOSTILE)
    assert page.locator("#pwned, img, a").count() == 0


def test_a_report_shows_validation_each_instance_and_each_model(cli, tmp_path, model, visit):
    ensemble = {f"model.ensemble.{name}.name": name for name in ("one", "two")}
    settings = {"method.select": "val", "task.iterations": 2, **ensemble}
    heuristry.run("tsp-aco", base_url=model.url, budget=6, name="r", settings=settings)
    cli("report", "r", "--output", tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    expect(page.locator("#summary")).to_contain_text("validation (64)")
    expect(page.locator("#summary figure")).to_have_count(2)
    expect(page.locator("#models tbody tr")).to_have_count(2)
    expect(
        page.locator("details", has_text="Each training instance").locator("tbody tr")
    ).to_have_count(5)
