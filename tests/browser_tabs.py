"""The same few actions in Chromium and Firefox. Playwright cannot drive Debian's Firefox; Marionette can."""

import shutil
import socket
import time
from contextlib import contextmanager
from functools import wraps

import pytest

from tests.browser import PATIENCE, chromium, watched_tab

DESKTOP, PHONE = (1400, 820), (500, 760)  # Firefox has no narrower window
_AFTER_FRAMES = """async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}"""


def _settling(action):
    """Returns when the page has drawn the action's effects, so no test depends on where a frame falls."""

    @wraps(action)
    def settling(tab, *arguments):
        action(tab, *arguments)
        tab.evaluate(_AFTER_FRAMES)

    return settling


class Tab:
    def texts(self, selector):
        return self.evaluate("(s) => [...document.querySelectorAll(s)].map((n) => n.textContent)", selector)

    @_settling
    def run(self, script, argument=None):
        self.evaluate(script, argument)

    def set_value(self, selector, value):
        script = """([selector, value]) => {
            const control = document.querySelector(selector);
            control.value = value;
            for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
        }"""
        self.run(script, [selector, str(value)])

    def wait_for(self, script, argument=None):
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(script, argument):
            assert time.monotonic() < deadline, script
            time.sleep(0.05)

    def wait_for_texts(self, selector, expected):
        deadline = time.monotonic() + PATIENCE
        while (found := self.texts(selector)) != expected:
            assert time.monotonic() < deadline, found
            time.sleep(0.05)


class ChromiumTab(Tab):
    def __init__(self, page):
        self._page, self.evaluate = page, page.evaluate

    @_settling
    def open(self, address):
        self._page.goto(address)

    @_settling
    def back(self):
        self._page.go_back()

    @_settling
    def reload(self):
        self._page.reload()

    @_settling
    def click(self, selector):
        self._page.click(selector)

    @_settling
    def press(self, key):
        self._page.keyboard.press(key)

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})


class FirefoxTab(Tab):
    def __init__(self, marionette):
        self._driver = marionette
        marionette.timeout.script = PATIENCE

    def evaluate(self, script, argument=None):
        # Without a sandbox the script runs as the page's own, and may await the page's promises.
        return self._driver.execute_script(f"return ({script})(arguments[0])", [argument], sandbox=None)

    @_settling
    def open(self, address):
        self._driver.navigate(address)

    @_settling
    def back(self):
        self._driver.go_back()

    @_settling
    def reload(self):
        self._driver.refresh()

    @_settling
    def click(self, selector):
        self._driver.find_element("css selector", selector).click()

    @_settling
    def press(self, key):
        from marionette_driver.keys import Keys

        self._driver.actions.sequence("key", "keyboard").send_keys(getattr(Keys, key.upper())).perform()

    def resize(self, width, height):
        size = self._driver.set_window_rect(width=width, height=height)
        # The page learns of its new size later, and would move what a test has just scrolled to.
        self.wait_for("(width) => Math.abs(innerWidth - width) < 40", size["width"])


@contextmanager
def chromium_tab(_):
    with chromium() as browser, watched_tab(browser) as page:
        yield ChromiumTab(page)


@contextmanager
def firefox_tab(folder):
    driver = pytest.importorskip("marionette_driver.marionette", reason="install the dev extra")
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if not executable:
        pytest.skip("needs firefox-esr or firefox on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    marionette = driver.Marionette(
        bin=executable,
        port=port,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
        startup_timeout=PATIENCE,
    )
    try:
        marionette.start_session()
        yield FirefoxTab(marionette)
    finally:
        marionette.cleanup()
