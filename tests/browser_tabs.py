"""The same few actions in Chromium and Firefox. Playwright cannot drive Debian's Firefox; Marionette can."""

import shutil
import socket
import time
from contextlib import contextmanager

import pytest

from tests.browser import chromium, watched_tab

DESKTOP, PHONE = (1400, 820), (500, 760)  # Firefox has no narrower window


class Tab:
    def texts(self, selector):
        return self.evaluate("(s) => [...document.querySelectorAll(s)].map((n) => n.textContent)", selector)

    def set_value(self, selector, value):
        script = """([selector, value]) => {
            const control = document.querySelector(selector);
            control.value = value;
            for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
        }"""
        self.evaluate(script, [selector, str(value)])

    def wait_for(self, script, argument=None):
        deadline = time.monotonic() + 60
        while not self.evaluate(script, argument):
            assert time.monotonic() < deadline, script
            time.sleep(0.05)


class ChromiumTab(Tab):
    def __init__(self, page):
        self._page = page
        self.open, self.back, self.reload = page.goto, page.go_back, page.reload
        self.evaluate, self.click, self.press = page.evaluate, page.click, page.keyboard.press

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})


class FirefoxTab(Tab):
    def __init__(self, marionette):
        self._driver = marionette
        self.open, self.back, self.reload = marionette.navigate, marionette.go_back, marionette.refresh

    def evaluate(self, script, argument=None):
        return self._driver.execute_script(f"return ({script})(arguments[0])", [argument])

    def click(self, selector):
        self._driver.find_element("css selector", selector).click()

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
        bin=executable, port=port, headless=True, workspace=str(folder), gecko_log=str(folder / "gecko.log")
    )
    try:
        marionette.start_session()
        yield FirefoxTab(marionette)
    finally:
        marionette.cleanup()
