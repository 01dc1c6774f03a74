"""PDF: the text layer, page by page."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from relatum._core.extras import require
from relatum._io.texts.paragraphs import Paragraphs
from relatum._io.texts.source import Item, Source

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNMAPPED_GLYPH = re.compile("[\0\ud800-\udfff]")
_FULL_LINE = 0.8
"""The share of a page's usual width that a line would have passed if it had been wrapped."""


def read_pdf(source: Source) -> Iterator[Item]:
    require("formats", "reading PDF", "pypdf")
    paragraphs, pages, blank = Paragraphs(source), 0, 0
    for page in _pages(source):
        page, unmapped = _UNMAPPED_GLYPH.subn("\ufffd", page)
        if unmapped:
            source.warn("some glyphs stand for no character, and are read as U+FFFD")
        page = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), page)
        lines = [line.strip() for line in page.splitlines() if line.strip()]
        pages, blank = pages + 1, blank + (not lines)
        _add_lines(paragraphs, lines)
    if blank == pages:
        raise source.error("has no text layer; if it is a scan, run it through OCR first")
    if blank:
        source.warn(f"{blank} of its {pages} pages have no text layer")
    yield paragraphs.text()


def _add_lines(paragraphs: Paragraphs, lines: list[str]) -> None:
    """PDF marks no paragraphs. One ends where the next word would have fitted on the line."""
    width = sorted(map(len, lines))[len(lines) * 4 // 5] if lines else 0
    for line, following in pairwise([*lines, ""]):
        paragraphs.add(f"{line}\n")
        word = following.partition(" ")[0]
        if len(line) + len(word) < _FULL_LINE * width and not word[:1].islower():
            paragraphs.end()


def _pages(source: Source) -> Iterator[str]:
    import pypdf  # which limits how far each of a file's streams may expand

    stream = source.seekable()
    try:
        with _repairs_reported(source):
            for page in pypdf.PdfReader(stream).pages:
                yield page.extract_text()
    except pypdf.errors.FileNotDecryptedError as error:
        raise source.error("needs a password; save a copy without one") from error
    except Exception as error:  # a damaged file can raise nearly anything
        raise source.error(f"not a PDF that can be read ({error}); save it again, or as text") from error


@contextmanager
def _repairs_reported(source: Source) -> Iterator[None]:
    """Turns pypdf's many warnings into one that names the file."""
    handler = _FirstMessage()
    logging.getLogger("pypdf").addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger("pypdf").removeHandler(handler)
    if handler.message:
        source.warn(f"is irregular, so some of its text may be missing ({handler.message})")


class _FirstMessage(logging.Handler):
    message = ""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self.message = self.message or record.getMessage()
