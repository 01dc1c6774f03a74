"""The unlabelled texts, from their repositories' own files to the rows that the recipes read.

Model-made labels point into these texts by number and offset. So `documents/` lists which are taken, in
order, and leaves out those that overlap a scored corpus.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from recipes.source import Row, csv_rows, listed_documents, plain_brackets

_WIKIPEDIA_ARTICLE = re.compile(r'<doc id="(\d+)"[^\n]*\n[^\n]*\n(.*?)</doc>', re.DOTALL)
_TOKENISED_ARTICLE = re.compile(r":SNT_LIST\n(.*?)\nEDGE_LIST", re.DOTALL)
_LEAST_PARAGRAPH_WORDS = 6
"""A shorter line of Wikipedia is a heading or an item of a list."""
_WORD_JOINER = "\u2060"


def recent_news(originals: Path) -> Iterator[Row]:
    rows = (row for path in originals.glob("*.csv") for row in csv_rows(path))
    by_title = {row["url"].partition("//wiki/")[2]: row for row in rows}
    for row in map(by_title.__getitem__, listed_documents("wikinews")):
        lines = (line.strip() for line in row["text"].split("\n"))
        yield {"url": row["url"], "text": "\n".join(filter(None, lines))}


def tokenised_news(originals: Path) -> Iterator[Row]:
    for split in ("train", "dev", "test"):
        content = (originals / f"{split}.txt").read_text(encoding="utf-8")
        yield from ({"text": plain_brackets(text)} for text in _TOKENISED_ARTICLE.findall(content))


def wikipedia(originals: Path) -> Iterator[Row]:
    contents = (path.read_text(encoding="utf-8") for path in originals.iterdir())
    bodies = dict(article for content in contents for article in _WIKIPEDIA_ARTICLE.findall(content))
    for page in listed_documents("wikipedia"):
        lines = (line for line in bodies[page].split("\n") if len(line.split()) >= _LEAST_PARAGRAPH_WORDS)
        yield {"id": int(page), "text": "\n".join(lines).strip()}


def non_fiction(originals: Path) -> Iterator[Row]:
    for path in listed_documents("oanc"):
        content = (originals / path).read_text(encoding="utf-8", errors="replace")
        paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", content))
        corpus = "MASC" if path.startswith("written/") else "OANC"
        yield {"corpus": corpus, "path": path, "text": "\n".join(filter(None, paragraphs))}


def fiction(originals: Path) -> Iterator[Row]:
    for name in listed_documents("fiction"):
        elements = ElementTree.parse(originals / f"{name}.xhtml").iterfind(".//{*}p")
        paragraphs = (
            " ".join("".join(each.itertext()).split()).replace(_WORD_JOINER, "") for each in elements
        )
        book, _, part = name.partition("/")
        yield {"book": book, "part": part, "text": "\n".join(filter(None, paragraphs))}
