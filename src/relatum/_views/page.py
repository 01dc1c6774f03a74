"""The page on which to explore documents. Its scripts draw them from their records."""

from collections.abc import Iterable
from itertools import chain
from string import Template
from typing import TextIO

from relatum._core.document import Document
from relatum._io.results.jsonl import json_line
from relatum._views.html import as_html, asset, framed

_VIEWER = (
    "dom.js",
    "record.js",
    "text.js",
    "entities.js",
    "layout.js",
    "graph.js",
    "details.js",
    "viewer.js",
)


def write_page(documents: Iterable[Document], stream: TextIO) -> None:
    """One page for all the documents, each written as it comes."""
    body = chain([asset("viewer.html")], map(_embedded, documents))
    stream.writelines(framed("relatum", body, styles=["viewer.css"], scripts=[*_VIEWER, "saved.js"]))


def paste_page(*, explain: bool) -> str:
    """The server's page, which shows the record that `POST /extract` gives for a pasted text."""
    body = [Template(asset("paste.html")).substitute(explain=str(explain).lower()), asset("viewer.html")]
    styles, scripts = ["viewer.css", "paste.css"], [*_VIEWER, "paste.js"]
    return "".join(framed("relatum", body, styles=styles, scripts=scripts, served=True))


def _embedded(document: Document) -> str:
    # Without "<", the data can neither close its element nor open a comment.
    record = json_line(document.to_dict()).replace("<", r"\u003c")
    name = "" if document.id is None else as_html(str(document.id))
    return f'<script type="application/json" data-name="{name}">{record}</script>\n'
