"""The blocks of plain text, from its own lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_high
from typing import NamedTuple

from relatum._core.document import Span
from relatum._text.blocks import BlockKind, PlacedBlock
from relatum._text.markup import BREAK, QUOTE, shown
from relatum._text.tables import find_tables
from relatum._text.turns import TIMESTAMP, find_label

_LINE = re.compile(rf"([^\r\n\v\f\x85\u2028{BREAK}]*+)(\r\n|[\r\n\v\x85\u2028]|[\f{BREAK}]++|\Z)")
_INDENT = re.compile(rf"[\s\ufeff{QUOTE}]*+")
_MARKER = re.compile(
    r"(?P<heading>#{1,6}[ \t]+)"
    r"|(?:[-+*–][ \t]+|[•◦▪▫‣●○■·\uf0b7][ \t]*|(?:\d{1,3}[.)]|\(\d{1,3}\)|\(?[a-z]\))[ \t]+)(?:\[[ X]\] )?"
)
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]*(?:\s|\Z)")
_LAST_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]*\Z")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Gen|Sgt|Rev)\.\Z")
_ADDRESS = re.compile(r"https?://|www\.|[\w.+-]{1,64}@\w")
_NEVER_LAST = frozenset(
    """a an and are as at be been between but by for from had has have into is its my of on or our than that
    the their to was were which whose will with would your & - – — /""".split()
)
_NAME_PARTICLES = frozenset("al bin da de del della den der di du el ibn la le ten ter van von".split())

_WIDTHS = range(16, 160)
"""Of wrapped text. Longer lines are paragraphs."""
_USUAL_WIDTHS = range(24, _WIDTHS.stop)
"""Shorter lines before a lower-case letter may be a list, and say nothing of the text's width."""
_FULL = 0.8
"""The share of the width that a wrapped line and the next word fill. Letters differ in width."""
_WRAPS_TO_MEASURE = 3


class _TextLine(NamedTuple):
    span: Span
    """Without its indent."""
    text: str
    """As it reads."""
    width: int
    """As it was written, with its markup."""
    depth: int
    """Of quoting."""
    opens: bool
    """Whether it follows an empty line or a break."""


def find_blocks(text: str, cleaned: str, within: Span) -> Iterator[tuple[PlacedBlock, bool]]:
    """Each block, and whether it is quoted with ">". What lies outside them, such as a bullet, is layout."""
    lines = list(_lines(text, cleaned, within))
    wraps = [line.width for line, following in pairwise(lines) if _plainly_wraps(line, following)]
    width = median_high(wraps) if len(wraps) >= _WRAPS_TO_MEASURE else None
    openings = [index for index, line in enumerate(lines) if line.opens]
    for start, end in pairwise([*openings, len(lines)]):
        rows = find_tables(cleaned, [line.span for line in lines[start:end]])
        for is_table, group in groupby(lines[start:end], key=lambda line: line.span in rows):
            run = list(group)
            blocks = (
                filter(None, (rows[line.span] for line in run))
                if is_table
                else _prose_blocks(cleaned, run, width)
            )
            yield from ((block, lines[start].depth > 0) for block in blocks)


def _lines(text: str, cleaned: str, within: Span) -> Iterator[_TextLine]:
    opens, depth = True, 0
    for line in _LINE.finditer(cleaned, *within):
        indent = _INDENT.match(cleaned, *line.span(1))
        assert indent  # it can be empty
        span, visible = Span(indent.end(), line.end(1)), shown(line[1])
        if visible:
            previous_depth, depth = depth, indent[0].count(QUOTE)
            width = len(text[slice(*line.span(1))].rstrip().rpartition("\n")[2])
            yield _TextLine(span, visible, width, depth, opens or depth != previous_depth)
            opens = False
        # A wrapped citation mark can have a line to itself, and that is no empty line.
        elif not any(map(str.isalnum, text[slice(*line.span(1))])):
            opens = True
        opens |= line[2][:1] in ("\f", BREAK)


def _prose_blocks(cleaned: str, lines: Sequence[_TextLine], usual_width: int | None) -> Iterator[PlacedBlock]:
    widest = max(line.width for line in lines)
    last_sentence = max(
        (index for index, line in enumerate(lines) if _SENTENCE_END.search(line.text)), default=-1
    )
    kind: BlockKind = "paragraph"
    start = 0
    labelled = False
    for index, line in enumerate(lines):
        marker = _MARKER.match(cleaned, *line.span)
        label = find_label(cleaned, line.span)
        if index:
            previous = lines[index - 1]
            # With no other wrapped lines to go by, only prose that reaches a full stop is taken as wrapped.
            is_prose = index <= last_sentence and (
                start < previous.span.start or not _is_title(previous.text)
            )
            is_full = _is_full(previous, line, usual_width or widest) and (is_prose or bool(usual_width))
            if kind == "heading" or (marker and marker["heading"]) or TIMESTAMP.match(line.text):
                joins = kind != "heading" and is_full and not label and line.text[0].isdigit()
            elif marker or label:
                in_series = kind == "item" if marker else labelled
                joins = is_full and not in_series and not _ends_clause(previous.text)
            else:
                joins = _continues(previous.text, line.text, is_full=is_full)
            if joins:
                continue
            yield PlacedBlock(kind, Span(start, previous.span.end))
        kind = "paragraph" if not marker else "heading" if marker["heading"] else "item"
        start, labelled = marker.end() if marker else line.span.start, bool(label)
    yield PlacedBlock(kind, Span(start, lines[-1].span.end))


def _continues(line: str, following: str, *, is_full: bool) -> bool:
    """Whether `following` belongs to the block of `line`. If so, the model finds the sentences."""
    if line.rpartition(" ")[2] in _NEVER_LAST or line.endswith(("\xad", "(")):
        return True
    if _ADDRESS.match(following) or _ADDRESS.match(line):
        return is_full
    if following[0] in ",.;:)&" or (following[0].islower() and not _opens_with_name(following)):
        return True
    # A few words and a comma greet someone.
    has_comma = line.endswith(",") and line.count(" ") > 2 and not _is_title(line)
    return is_full or has_comma or bool(_ABBREVIATION.search(line[-6:]))


def _plainly_wraps(line: _TextLine, following: _TextLine) -> bool:
    return (
        not following.opens
        and line.width in _USUAL_WIDTHS
        and following.text[0].islower()
        and not (_ADDRESS.match(following.text) or _opens_with_name(following.text))
    )


def _is_full(line: _TextLine, following: _TextLine, width: int) -> bool:
    needed = line.width + 1 + len(following.text.partition(" ")[0])
    return width in _WIDTHS and needed >= _FULL * width and line.width <= width / _FULL**2


def _is_title(line: str) -> bool:
    """As names and headings are: at most its short words are in lower case."""
    return not any(word.islower() and word not in _NEVER_LAST | _NAME_PARTICLES for word in line.split())


def _opens_with_name(line: str) -> bool:
    """Such as "van Dijk" or "eBay", on a line of its own."""
    first = line.partition(" ")[0]
    return (first in _NAME_PARTICLES or not first.islower()) and _is_title(line) and line[-1].isalpha()


def _ends_clause(line: str) -> bool:
    return line.endswith((":", ";")) or bool(_LAST_SENTENCE_END.search(line[-8:]))
