"""PDF: the lines of its text layer, and where they stand."""

import math
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

import pypdfium2
from pypdfium2 import raw

from relatum._io.texts.pdf_layout import Box, Line, Word, body_lines, header_and_footer
from relatum._io.texts.pdf_paragraphs import pdf_blocks
from relatum._io.texts.source import CHUNK, Item, Source
from relatum._io.texts.visibility import SUPERSCRIPTS

# PDFium joins the lines round a hyphen, and writes the hyphen as U+0002.
_WORD_OR_LINE_END = re.compile(r"[^\s\x02]+\x02?|[\x02\n]")
_FINAL_NUMBER = re.compile(r"\d+(?:,\d+)*$")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNMAPPED_GLYPH = re.compile("[\0-\x08\x0e-\x1b\ud800-\udfff\ufffd]")
_RAISED_SIZE = 0.85
_FULL_PAGE = 10_000
_SHARE_OF_BODY = 0.9
"""The rest of a page's characters are line ends and running headers, which the limit does not count."""


def read_pdf(source: Source) -> Iterator[Item]:
    pages = list(_pages(source))
    if not any(pages):
        raise source.error("has no text layer; if it is a scan, run it through OCR first")
    if blank := pages.count([]):
        source.warn(f"{blank} of its {len(pages)} pages have no text layer")
    yield source.document(pdf_blocks(body_lines(pages)))


def _pages(source: Source) -> Iterator[list[Line]]:
    stream = source.seekable()
    stream.seek(max(stream.seek(0, 2) - CHUNK, 0))
    if b"%%EOF" not in stream.read():  # PDFium would read what is left without a word
        raise source.error("not a PDF, or one that is cut off")
    try:
        with closing(pypdfium2.PdfDocument(stream)) as document:
            # Counting is several times faster than placing words, so a long file is counted first.
            if len(document) * _FULL_PAGE > source.options.max_characters:
                deque(_layers(source, document), maxlen=0)
            for number, layer in enumerate(_layers(source, document)):
                lines = list(_lines(source, layer, number))
                yield _without_margins(source, layer, lines) if len(document) == 1 and lines else lines
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise source.error("needs a password; save a copy without one") from error
        raise source.error(f"not a PDF that can be read ({error}); save it again, or as text") from error


def _without_margins(source: Source, layer: Any, lines: list[Line]) -> list[Line]:
    """A header that cannot recur is told only by its place, so the user hears of it."""
    left, bottom, right, top = layer.page.get_bbox()
    outside = header_and_footer(lines, _turned((left, -top, right, -bottom), _quarter_turns(layer)))
    if outside:
        texts = ", ".join(f'"{line.text}"' for line in outside)
        source.warn(f"not read, as a header or footer: {texts}")
    return [line for line in lines if line not in outside]


def _layers(source: Source, document: Any) -> Iterator[Any]:
    length = 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as layer:
            length += layer.count_chars()
            if length * _SHARE_OF_BODY > source.options.max_characters:
                raise source.too_long()
            yield layer


def _lines(source: Source, layer: Any, page: int) -> Iterator[Line]:
    handle = layer.raw
    text = "".join(
        chr(min(raw.FPDFText_GetUnicode(handle, at), 0x10FFFF)) for at in range(layer.count_chars())
    )
    box_at = _upright_boxes(layer)
    words: list[Word] = []
    line_ended = False
    for match in _WORD_OR_LINE_END.finditer(text):
        if match[0] != "\n":
            word = _word(source, match, box_at)
            if words and line_ended and not word.continues(words[-1]):
                yield Line.of(words, page)
                words = []
            words.append(word)
        line_ended = match[0][-1] in "\n\x02"
    if words:
        yield Line.of(words, page)


def _word(source: Source, match: re.Match[str], box_at: Callable[[int], Box]) -> Word:
    (left, top, _, bottom), last = box_at(match.start()), box_at(match.end() - 1)
    text = match[0].replace("\x02", "-")
    if (
        (number := _FINAL_NUMBER.search(text[-20:]))
        and last[3] - last[1] < _RAISED_SIZE * (bottom - top)
        and last[3] < bottom - (bottom - top) / 5
    ):
        text = text.removesuffix(number[0]) + number[0].translate(SUPERSCRIPTS)
    if not (text.isascii() and text.isprintable()):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins surrogate pairs
        text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
        text, unmapped = _UNMAPPED_GLYPH.subn("\ufffd", text)
        if unmapped:
            source.warn("some glyphs stand for no character, and are read as U+FFFD")
    return Word(text, left, top, last[2], bottom)


def _upright_boxes(layer: Any) -> Callable[[int], Box]:
    """Each character's box, on the page turned so that most of its text runs from left to right."""
    handle, box, turns = layer.raw, raw.FS_RECTF(), _quarter_turns(layer)

    def box_at(index: int) -> Box:
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        return _turned((box.left, -box.top, box.right, -box.bottom), turns)

    return box_at


def _quarter_turns(layer: Any) -> int:
    count = layer.count_chars()
    angles = [raw.FPDFText_GetCharAngle(layer.raw, at) for at in range(0, count, count // 20 + 1)]
    quarters = [round(angle / (math.pi / 2)) % 4 for angle in angles]
    return max(range(4), key=quarters.count)


def _turned(box: Box, turns: int) -> Box:
    left, top, right, bottom = box
    for _ in range(turns):
        left, top, right, bottom = top, -right, bottom, -left
    return left, top, right, bottom
