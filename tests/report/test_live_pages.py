"""The served pages, while things go wrong."""

import json
import re
import signal
import threading
from urllib.parse import urlsplit
from urllib.request import urlopen

from fleet import search, serve
from machine import QUICK, wait_for
from playwright.sync_api import expect
from report.test_pages import HOSTILE, hostile
from scripted import by_seed, error, fenced

import heuristry


def held(model, script=by_seed):
    """The model answers only as often as the semaphore is released."""
    calls = threading.Semaphore(0)
    model.script = lambda request: calls.acquire(timeout=120) and script(request)
    return calls


def submit(cli, model, name, budget, *more):
    cli("submit", "tsp-aco", *QUICK, *model.flags, "--name", name, "--budget", budget, *more)


def fetch(url):
    with urlopen(url) as response:
        return json.loads(response.read() or "null")


def test_a_served_run_is_seen_to_advance(cli, tmp_path, model, visit):
    calls = held(model, hostile)
    page = visit(serve(cli, tmp_path).url)
    expect(page.locator("#none")).to_be_visible()
    submit(cli, model, "live", 4)
    page.get_by_role("link", name="live").click()
    expect(page.locator("#evaluations dd")).to_have_text("0 of 4")
    cli("hint", "live", HOSTILE)
    expect(page.locator("#notes")).to_contain_text(HOSTILE)
    expect(page.locator("#progress")).to_contain_text("hint")
    calls.release(100)
    expect(page.locator("#audit .ok")).to_have_count(3, timeout=60_000)
    expect(page.locator("#evaluations dd")).to_have_text("4 of 4")
    expect(page.locator("#candidate")).to_contain_text(HOSTILE)


def test_an_update_holds_only_what_has_changed(cli, tmp_path, model):
    url = serve(cli, tmp_path).url
    for name in "still", "r":
        heuristry.run("tsp-aco", name=name, settings=search(model, budget=6)[1])
    old, rows = fetch(f"{url}/view/r/data"), fetch(f"{url}/rows")
    assert fetch(f"{url}/view/r/data?seen={old['version']}") is None
    assert fetch(f"{url}/rows?seen={rows['version']}") is None
    heuristry.resume("r", budget=7)
    news, whole = fetch(f"{url}/view/r/data?seen={old['version']}"), fetch(f"{url}/view/r/data")
    assert {row[1] for row in news["candidates"]} == {7}
    for key in "standings", "candidates", "notes", "figures":
        assert old[key] + news[key] == whole[key]
    assert list(fetch(f"{url}/rows?seen={rows['version']}")["rows"]) == ["r"]
    assert fetch(f"{url}/view/r/data?seen=-{'9' * 5000}")["after"] == 0


def test_an_outage_and_a_refused_key_are_explained(cli, tmp_path, model, visit):
    model.script = lambda request: error(503, f"Down. {HOSTILE}", {"Retry-After": 5})
    url = serve(cli, tmp_path).url
    submit(cli, model, "r", 2)
    pages = visit(url, phone=True), visit(f"{url}/view/r", phone=True)
    for page in pages:
        expect(page.locator(".delay")).to_contain_text(f"The server said 503: Down. {HOSTILE}")
        expect(page.locator(".delay")).to_contain_text(
            re.compile(r"Since \d.*next try is in \d", re.S)
        )
        expect(page.locator(".delay code").first).to_have_text("heuristry pause r")
    since, calls = pages[0].locator("[data-since]").get_attribute("data-since"), len(model.requests)
    wait_for(lambda: len(model.requests) > calls + 1)
    assert pages[1].locator("[data-since]").get_attribute("data-since") == since

    model.script = lambda request: error(401, "Incorrect API key.")
    for page in pages:
        expect(page.locator(".delay")).to_contain_text("The key in OPENAI_API_KEY")
        expect(page.locator(".delay")).to_contain_text("run heuristry resume r")
        assert page.locator("#pwned").count() == 0
    model.script = by_seed
    cli("resume", "r")
    for page in pages:
        expect(page.locator(".state.finished")).to_have_count(1)
        expect(page.locator(".delay")).to_have_count(0)


def test_a_wait_for_a_reply_a_core_or_a_turn_is_explained(cli, tmp_path, model, visit):
    calls = held(model, lambda request: fenced("def heuristics(d):\n    while True: pass\n"))
    page = visit(serve(cli, tmp_path, "--runs", 3).url)  # It has this test's one core.

    def delay(run):
        return page.locator(f"[data-name={run}] .delay")

    cli("submit", "tsp-aco", *QUICK, "--model", f"folder:{tmp_path}/chat", "--name", "chat")
    expect(delay("chat")).to_contain_text(re.compile(r"reply file /.*/chat/chat\..*\.reply\.md"))
    for name in "one", "two", "last":
        submit(cli, model, name, 1, "--set", "task.timeout=100")
    expect(delay("last")).to_contain_text("as number 1 in the queue")
    wait_for(lambda: len(model.requests) == 2)
    calls.release(2)
    expect(page.locator(".delay", has_text="It waits for a free core")).to_have_count(1)


def test_an_open_page_says_when_it_is_old_and_recovers(cli, tmp_path, model, visit):
    calls, service = held(model), serve(cli, tmp_path)
    runner = cli.start("run", "tsp-aco", *QUICK, *model.flags, "--budget", 1, "--name", "r")
    wait_for(lambda: model.requests)
    listing, page = visit(service.url), visit(f"{service.url}/view/r", phone=True)

    def says(words, is_old=True, on=page):
        expect(on.locator("#alert")).to_contain_text(words)
        expect(on.locator("body.old")).to_have_count(int(is_old))
        assert ("is old" in on.locator("#alert").text_content()) == is_old

    expect(page.locator("#summary .state").first).to_have_text("running")
    for stop in signal.SIGSTOP, signal.SIGKILL:
        service.send_signal(stop)
        for each in listing, page:
            says("The service does not answer.", on=each)
        if stop == signal.SIGSTOP:
            service.send_signal(signal.SIGCONT)
        else:
            serve(cli, tmp_path, "--port", urlsplit(service.url).port)
        for each in listing, page:
            expect(each.locator("#alert")).to_be_hidden()
            expect(each.locator("body.old")).to_have_count(0)

    runner.kill()
    says("The run was interrupted.")
    expect(listing.locator(".delay")).to_contain_text("Run heuristry resume r")
    calls.release(100)
    cli("resume", "r")
    expect(page.locator("#alert")).to_be_hidden()
    expect(page.locator("#evaluations dd")).to_have_text("1 of 1")

    cli("rm", "r")
    says("This run was deleted.")
    expect(listing.locator("#none")).to_be_visible()
    cli("run", "tsp-aco", *QUICK, *model.flags, "--budget", 2, "--name", "r", "--method", "sample")
    says("was replaced", is_old=False)
    expect(page.locator("#summary")).to_contain_text("sample on tsp-aco")
    expect(page.locator("#evaluations dd")).to_have_text("2 of 2")


def test_runs_are_searched_filtered_and_sorted_by_the_address(cli, tmp_path, model, visit):
    for name, method, budget in ("b-10", "sample", 1), ("b-9", "sample", 3), ("c", "automip", 2):
        task, options = search(model, method, budget=budget)
        heuristry.run(task, name=name, settings=options)
    page = visit(serve(cli, tmp_path).url, phone=True)
    names = page.locator("tbody a")
    expect(names).to_have_text(["c", "b-9", "b-10"])
    page.get_by_label("sort").select_option("-evaluations")
    expect(names).to_have_text(["b-9", "c", "b-10"])
    page.get_by_label("task", exact=True).select_option("pick.lp")
    expect(names).to_have_text(["c"])
    page.get_by_label("task", exact=True).select_option("")
    page.get_by_label("method").select_option("sample")
    page.get_by_label("state").select_option("finished")
    page.get_by_label("Search").fill("B-1 tsp")
    expect(names).to_have_text(["b-10"])

    cli("fork", "b-9", "--name", "b-11")
    cli("resume", "b-11", "--budget", 4)
    for each in page, visit(page.url):
        expect(each.locator("tbody a")).to_have_text(["b-11", "b-10"])
        expect(each.locator("#count")).to_have_text("2 of 4 runs")
        expect(each.get_by_label("Search")).to_have_value("B-1 tsp")
        expect(each.get_by_label("method")).to_have_value("sample")


def test_a_silent_model_a_pause_and_a_turn_after_a_crash_are_explained(cli, tmp_path, model, visit):
    calls, first = held(model), serve(cli, tmp_path)
    for name in "one", "two":
        submit(cli, model, name, 2)
    wait_for(lambda: len(model.requests) == 2)
    first.kill()
    url = serve(cli, tmp_path, "--runs", 1).url
    listing, page = visit(url), visit(f"{url}/view/two")
    expect(page.locator(".delay")).to_contain_text("number 1 in the queue")
    expect(page.locator("#summary .state")).to_have_text("queued")
    expect(page.locator("#alert")).to_be_hidden()
    expect(listing.locator("[data-name=two] .state")).to_have_text("queued")
    expect(listing.locator("[data-name=one] .delay")).to_contain_text("has not answered yet")
    cli.start("pause", "one")
    expect(listing.locator("[data-name=one] .delay").first).to_contain_text("It is stopping")
    calls.release(100)
    listing.goto(f"{url}/view/absent")
    expect(listing.locator("main")).to_contain_text("There is no run named absent")
