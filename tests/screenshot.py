"""Draws docs/page.png from examples/article.txt. Run `python -m tests.screenshot`."""

import tempfile
from pathlib import Path

import relatum
from relatum._views.page import write_page
from tests.browser import chromium, watched_tab

ROOT = Path(__file__).parent.parent


def main():
    text = (ROOT / "examples" / "article.txt").read_text(encoding="utf-8")
    document = relatum.load(explain=True)(text, id="article.txt")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, watched_tab(browser) as tab:
        path = Path(folder, "page.html")
        with path.open("w", encoding="utf-8") as stream:
            write_page([document], stream)
        tab.goto(path.as_uri())
        tab.locator("#text").get_by_text("She", exact=True).click()
        tab.screenshot(path=ROOT / "docs" / "page.png")


if __name__ == "__main__":
    main()
