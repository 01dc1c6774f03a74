"""Draws docs/page.png from examples/article.txt. Run `python -m tests.screenshot`."""

import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image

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
        tab.wait_for_selector(".chosen")
        picture = Image.open(BytesIO(tab.screenshot())).convert("RGB")
    # A palette keeps the file small.
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(
        ROOT / "docs" / "page.png", optimize=True
    )


if __name__ == "__main__":
    main()
