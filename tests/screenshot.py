"""Draws docs/page.png and docs/graph.png from the examples. Run `python -m tests.screenshot`."""

import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image

import relatum
from relatum._views.page import write_page
from tests.browser import chromium, watched_tab

ROOT = Path(__file__).parent.parent


def draw_document(nlp, tab, path):
    text = (ROOT / "examples" / "article.txt").read_text(encoding="utf-8")
    with path.open("w", encoding="utf-8") as stream:
        write_page([nlp(text, id="article.txt")], stream)
    tab.goto(path.as_uri())
    tab.locator("#text").get_by_text("She", exact=True).click()
    tab.wait_for_selector(".chosen")


def draw_collection(nlp, tab, path):
    files = sorted((ROOT / "examples" / "news").glob("*.txt"))
    relatum.graph(nlp(file.read_text(encoding="utf-8"), id=file.name) for file in files).save(path)
    tab.goto(path.as_uri())
    tab.click(".fact")
    tab.wait_for_selector(".quote mark")
    tab.mouse.move(0, 0)


def main():
    nlp = relatum.load(explain=True)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for name, draw in (("page", draw_document), ("graph", draw_collection)):
            with watched_tab(browser) as tab:
                draw(nlp, tab, Path(folder, f"{name}.html"))
                picture = Image.open(BytesIO(tab.screenshot())).convert("RGB")
            # A palette keeps the file small.
            small = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1)
            small.save(ROOT / "docs" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
