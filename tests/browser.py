"""Headless Chromium, for the tests of pages and for the picture in the docs."""

import shutil
from contextlib import contextmanager

import pytest

_OFFLINE = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync""".split()
PATIENCE = 180
"""Seconds to wait for anything. A busy machine must not fail a test."""


@contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright: install the dev extra")
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=executable, args=_OFFLINE)


@contextmanager
def watched_tab(browser, **options):
    """A tab that must log no error, which covers breaches of the page's policy."""
    problems = []
    with browser.new_context(**{"viewport": {"width": 1400, "height": 820}, **options}) as context:
        context.set_default_timeout(1000 * PATIENCE)
        tab = context.new_page()
        tab.on("pageerror", lambda error: problems.append(error.stack))
        tab.on("console", lambda message: problems.append(message.text))
        yield tab
    # The browser also logs each refusal from a server, which the page handles.
    assert [problem for problem in problems if "the server responded with" not in problem] == []
