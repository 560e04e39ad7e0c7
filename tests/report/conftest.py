import os
import shutil

import pytest
from machine import lacking
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture
def visit():
    """Opens pages in Chromium, each in a tab of its own, as on a phone in the dark if asked.

    A fault of a script, a request to another host, or a page wider than the screen fails the test.
    """
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        lacking("Chromium is not installed")
    with sync_playwright() as playwright:
        short = os.environ | {"TMPDIR": "/tmp"}  # Chromium makes a socket there.
        browser = playwright.chromium.launch(executable_path=program, env=short)
        pages, complaints, requests = [], [], []

        def open_page(place, phone=False):
            screen = {"viewport": {"width": 375, "height": 700}, "color_scheme": "dark"}
            pages.append(page := browser.new_page(**screen if phone else {}))
            page.on("console", lambda said: said.type == "error" and complaints.append(said.text))
            page.on("pageerror", lambda error: complaints.append(str(error)))
            page.on("request", lambda request: requests.append(request.url))
            page.goto(place if isinstance(place, str) else place.as_uri())
            page.wait_for_selector("body[data-ready]")
            return page

        yield open_page
        spills = [
            page.evaluate("document.documentElement.scrollWidth > innerWidth") for page in pages
        ]
        browser.close()
    assert not any(spills)
    assert [it for it in complaints if not it.startswith("Failed to load resource")] == []
    assert all(url.startswith(("file:", "data:", "http://127.0.0.1:")) for url in requests)
