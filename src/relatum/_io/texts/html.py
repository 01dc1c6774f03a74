"""HTML: the text that a browser shows, with a blank line between blocks."""

import re
from collections.abc import Iterator, Mapping

from relatum._core.extras import require
from relatum._io.lines import decode
from relatum._io.texts.paragraphs import Paragraphs, check_depth
from relatum._io.texts.source import CHUNK, Item, Source

_UNSEEN = frozenset("title script style template noscript svg iframe select rp rt".split())
_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary
    table td th tr ul""".split()
)
_SPACES = re.compile(r"[ \t\r\n\f]+")
_ENTITY_DEFINITION = re.compile(r"<!DOCTYPE[^>\[]{0,1000}\[\s*<!", re.I)
_OFTEN_MISDECLARED = ("ascii", "latin_1", "cp1252", "utf_8", "utf_16")


def read_html(source: Source) -> Iterator[Item]:
    require("formats", "reading HTML", "lxml")
    from lxml import etree

    markup = _decoded(source.markup(), source.name)
    if _ENTITY_DEFINITION.search(markup, 0, CHUNK):
        raise source.error("defines XML entities, which are not expanded; save it as plain HTML")
    page = _Page(source)
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    data = markup.encode() or b" "
    for start in range(0, len(data), CHUNK):
        parser.feed(data[start : start + CHUNK])
    parser.close()
    yield page.paragraphs.text()


def _decoded(data: bytes, name: str) -> str:
    from charset_normalizer.utils import any_specified_encoding

    declared = any_specified_encoding(data)
    return (
        decode(data, name)
        if declared in (None, *_OFTEN_MISDECLARED)
        else data.decode(declared or "", "replace")
    )


class _Page:
    """Receives the parser's events, so that no tree is built."""

    def __init__(self, source: Source) -> None:
        self.paragraphs = Paragraphs(source)
        self._source = source
        self._open: list[tuple[bool, bool]] = [(False, False)]
        """For each open element, whether it is unseen and whether it keeps its white space."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        unseen, preformatted = self._open[-1]
        self._open.append((unseen or tag in _UNSEEN or "hidden" in attributes, preformatted or tag == "pre"))
        check_depth(self._source, len(self._open))
        if tag in _BLOCKS and not self._open[-1][0]:
            self.paragraphs.end()
        elif tag == "br" and not unseen:
            self.paragraphs.add("\n")

    def end(self, tag: str) -> None:
        unseen, _ = self._open.pop()
        if tag in _BLOCKS and not unseen:
            self.paragraphs.end()

    def data(self, text: str) -> None:
        unseen, preformatted = self._open[-1]
        if not unseen:
            text = text if preformatted else _SPACES.sub(" ", text)
            self.paragraphs.add(text.lstrip(" ") if self.paragraphs.at_space and not preformatted else text)

    def close(self) -> None:
        """The parser requires this."""
