"""The page on which to explore documents. Its scripts draw them from their records."""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, starmap
from typing import TextIO

from relatum._core.document import Document, Explanation
from relatum._io.results.jsonl import json_line
from relatum._views.html import as_html, asset, framed

_VIEWER = (
    "dom.js",
    "spans.js",
    "facts.js",
    "record.js",
    "wrapping.js",
    "text.js",
    "search.js",
    "entities.js",
    "layout.js",
    "graph.js",
    "details.js",
    "viewer.js",
)
_STYLES = ("rows.css", "viewer.css")
_EXPLANATIONS_PER_PACK = 200


def write_page(documents: Iterable[Document], stream: TextIO) -> None:
    """One page for all the documents, each written as it comes."""
    body = chain([asset("viewer.html")], chain.from_iterable(starmap(_embedded, enumerate(documents))))
    stream.writelines(framed("relatum", body, styles=_STYLES, scripts=[*_VIEWER, "saved.js"]))


def paste_page() -> str:
    """The server's page, which shows the record that `POST /extract` gives for a pasted text."""
    body = [asset("paste.html"), asset("viewer.html")]
    styles, scripts = [*_STYLES, "paste.css"], [*_VIEWER, "api.js", "paste.js"]
    return "".join(framed("relatum", body, styles=styles, scripts=scripts, served=True))


def _embedded(index: int, document: Document) -> Iterator[str]:
    """The record, and then its explanations in packs: as plain JSON they would be ten times its size."""
    # Without "<", the data can neither close its element nor open a comment.
    record = json_line(replace(document, explanations=None).to_dict()).replace("<", r"\u003c")
    name = "" if document.id is None else as_html(str(document.id))
    explained = "" if document.explanations is None else " data-explained"
    yield f'<script type="application/json" data-name="{name}"{explained}>{record}</script>\n'
    explanations = document.explanations or ()
    for first in range(0, len(explanations), _EXPLANATIONS_PER_PACK):
        pack = explanation_records(explanations[first : first + _EXPLANATIONS_PER_PACK])
        data = b64encode(gzip.compress(json.dumps(pack).encode(), mtime=0)).decode()
        place = f'data-document="{index}" data-start="{explanations[first].pronoun.start}"'
        yield f'<script type="application/gzip" {place}>{data}</script>\n'


def explanation_records(explanations: tuple[Explanation, ...]) -> object:
    """As a record lists them."""
    holder = Document(id=None, text="", entities=(), relations=(), explanations=explanations, _resolved="")
    return holder.to_dict()["explanations"]
