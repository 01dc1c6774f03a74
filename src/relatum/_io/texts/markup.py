"""HTML as blocks. Web pages, mail, EPUB and Word documents all come this way."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from charset_normalizer.utils import any_specified_encoding
from lxml import etree, html

from relatum._io.lines import decode
from relatum._io.texts.source import CHUNK, Source
from relatum._io.texts.visibility import remove_unseen
from relatum._text.blocks import Block, BlockKind, table

Element = Any

_OFTEN_MISDECLARED = ("ascii", "latin_1", "cp1252", "utf_8", "utf_16")
_ENTITY_DEFINITION = re.compile(r"<!DOCTYPE[^>\[]{0,1000}\[\s*<!", re.I)
# Among the tags are trafilatura's own: head, list, item, quote, row, cell and lb.
_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "head", "caption"), "heading"),
    **dict.fromkeys(("li", "item"), "item"),
}
_BLOCKS = frozenset(_KINDS).union(
    """address article aside blockquote body button cell center dd details dialog div dl dt fieldset
    figcaption figure footer form header hr legend list main nav ol p pre quote row section summary table
    td th tr ul""".split()
)
_NOTE = "relatum-note"
_SPACES = re.compile(r"[ \t\r\n\f]+")
_SENTENCE_END = re.compile(r"""[.!?]["'”’)]*\s*\Z""")
_WIDEST_SPAN = 20
_MOST_PARAGRAPHS_IN_A_CELL = 3


def decode_html(source: Source, data: bytes) -> str:
    declared = any_specified_encoding(data)
    if declared is None or declared in _OFTEN_MISDECLARED:
        return decode(data, source.name)
    return data.decode(declared, "replace")


def parse_html(source: Source, markup: str) -> Element:
    """The page without what a browser would not show."""
    if _ENTITY_DEFINITION.search(markup, 0, CHUNK):
        raise source.error("defines XML entities, which are not expanded; save it as plain HTML")
    source.count_tags(markup.count("<"))
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    page = etree.fromstring(markup.encode(errors="replace") or b" ", parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise source.error("its elements are nested too deep; save it as text")
    if page is None:
        return html.Element("html")
    remove_unseen(page)
    return page


def anchor_note(reference: Element, note: Element) -> None:
    """Put a note in the place of the link to it."""
    if reference.getparent().tag == "sup":
        reference = reference.getparent()
    if note is not reference and note not in reference.iterancestors():
        note.drop_tree()
        reference.clear(keep_tail=True)
        reference.tag, note.tail = _NOTE, None
        reference.append(note)


def blocks_of(root: Element, *, preformatted: bool = False) -> Iterator[Block]:
    paragraph, depth_in_pre = _Paragraph(), int(preformatted)
    kinds: list[BlockKind] = ["paragraph"]
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag, starts = element.tag, event == "start"
        if tag in _BLOCKS:
            yield from paragraph.finish(kinds[-1])
            if starts:
                kinds.append(_KINDS.get(tag, kinds[-1]))
            else:
                kinds.pop()
            depth_in_pre += (tag == "pre") * (1 if starts else -1)
        if not starts:
            paragraph.add(None if element is root else element.tail, keep_spaces=depth_in_pre > 0)
        elif tag == _NOTE:
            walker.skip_subtree()
            paragraph.notes += [replace(block, kind="note") for block in blocks_of(element[0])]
            if paragraph.is_at_sentence_end(element.tail or ""):
                yield from paragraph.finish(kinds[-1])
        elif tag == "table" and _holds_data(element):
            walker.skip_subtree()
            yield from _table_blocks(element)
        else:
            paragraph.add("\n" if tag in ("br", "lb") else None, keep_spaces=True)
            paragraph.add(element.text, keep_spaces=depth_in_pre > 0)
    yield from paragraph.finish(kinds[-1])


class _Paragraph:
    """The text since the last block, and the notes that wait for its sentence to end."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self.notes: list[Block] = []

    def add(self, text: str | None, *, keep_spaces: bool) -> None:
        if text and not keep_spaces:
            text = _SPACES.sub(" ", text)
            text = text.lstrip(" ") if self._pieces and self._pieces[-1][-1] in " \n" else text
        if text:
            self._pieces.append(text)

    def is_at_sentence_end(self, following: str) -> bool:
        return bool(_SENTENCE_END.search("".join(self._pieces[-3:]))) and not following.lstrip()[:1].islower()

    def finish(self, kind: BlockKind) -> list[Block]:
        text, notes = "".join(self._pieces).strip(), self.notes
        self._pieces, self.notes = [], []
        return [Block(kind, text), *notes] if text else notes


def _holds_data(element: Element) -> bool:
    """Other tables only lay out a page."""
    return (
        element.get("role") != "presentation"
        and element.find(".//table") is None
        and sum(len(_cells(row)) > 1 for row in element.iter("tr", "row")) > 1
        and all(
            len(cell.findall(".//p")) <= _MOST_PARAGRAPHS_IN_A_CELL for cell in element.iter("td", "cell")
        )
    )


def _cells(row: Element) -> list[Element]:
    return list(row.iterchildren("td", "th", "cell"))


def _table_blocks(element: Element) -> Iterator[Block]:
    notes: list[Block] = []
    for caption in element.iterchildren("caption"):
        yield from blocks_of(caption)
    yield from table(_grid(element.iter("tr", "row"), notes))
    yield from notes


def _grid(rows: Iterable[Element], notes: list[Block]) -> Iterator[list[str]]:
    """A cell that spans rows is repeated in each, and one that spans columns is followed by empty ones."""
    from_above: dict[tuple[int, int], str] = {}
    for number, row in enumerate(rows):
        texts: list[str] = []
        for cell in [*_cells(row), None]:
            while (number, len(texts)) in from_above:
                texts.append(from_above.pop((number, len(texts))))
            if cell is not None:
                blocks = list(blocks_of(cell))
                notes += (block for block in blocks if block.kind == "note")
                text = " ".join(block.text for block in blocks if block.kind != "note")
                for piece in [text, *[""] * (_span(cell, "colspan") - 1)]:
                    for below in range(1, _span(cell, "rowspan")):
                        from_above[number + below, len(texts)] = piece
                    texts.append(piece)
        yield texts


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "")[:4]
    return min(int(value), _WIDEST_SPAN) if value.isdecimal() else 1
