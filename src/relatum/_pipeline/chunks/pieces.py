"""The stretches of text that a chunk takes whole, and those that belong with others."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from relatum._core.document import Span, TextBlock

_LONGEST_WHOLE_SENTENCE = 100
"""In words. What runs on for longer, and past the size of a chunk, is more likely a list than a sentence."""
_PARTS_PER_CHUNK = 4
_LONGEST_UNMARKED_HEADING = 12
_EMPTY_LINE = re.compile(r"\n\s*\n")
_TAG_OR_SPACE = re.compile(r"<[^<>]*>|\s")
_WORD = re.compile(r"\S+")


class Piece(NamedTuple):
    """A sentence, with the markup round it."""

    span: Span
    block: int


def pieces(text: str, blocks: Sequence[TextBlock], max_words: int) -> Iterator[Piece]:
    """They leave out nothing but white space."""
    sentences = [Piece(span, index) for index, block in enumerate(blocks) for span in block.sentences]
    gaps = (Span(one.span.end, other.span.start) for one, other in pairwise(sentences))
    cuts = [0, *(_cut(text, gap) for gap in gaps), len(text)]
    for sentence, (start, end) in zip(sentences, pairwise(cuts), strict=False):
        words = [Span(*word.span()) for word in _WORD.finditer(text, start, end)]
        is_whole = len(words) <= max(max_words, _LONGEST_WHOLE_SENTENCE)
        step = max(len(words) if is_whole else max_words // _PARTS_PER_CHUNK, 1)
        for first in range(0, len(words), step):
            part = words[first : first + step]
            yield Piece(Span(part[0].start, part[-1].end), sentence.block)


def table_headers(text: str, blocks: Sequence[TextBlock], max_words: int) -> Iterator[tuple[int, str]]:
    """The index of each row below a header, with that header, unless it would crowd the rows out."""
    header = None
    for index, block in enumerate(blocks):
        if block.kind != "row":
            continue
        above = blocks[index - 1]
        gap = above.sentences[-1].end, block.sentences[0].start
        if not index or above.kind != "row" or _EMPTY_LINE.search(text, *gap):
            cells = " | ".join(text[slice(*cell)] for cell in block.sentences)
            # Two columns are as often a box of facts, whose first row is no header.
            header = cells if len(block.sentences) > 2 and 2 * len(cells.split()) <= max_words else None
        elif header:
            yield index, header


def leads_in(text: str, block: TextBlock) -> bool:
    """Whether it says nothing without the next: a heading, marked or not, or the line before a list."""
    words = text[block.sentences[0].start : block.sentences[-1].end].split()
    is_bare = len(words) <= _LONGEST_UNMARKED_HEADING and words[-1][-1].isalnum() and not block.speaker
    return block.kind == "heading" or (block.kind == "paragraph" and (is_bare or words[-1].endswith(":")))


def _cut(text: str, gap: Span) -> int:
    """A citation mark stays with the sentence before it. A bullet or an opening tag goes with the next."""
    found = list(_TAG_OR_SPACE.finditer(text, *gap))
    spaces = [each.start() for each in found if each[0].isspace()]
    opening = next((each.start() for each in found if not each[0].startswith(("</", "<br"))), gap.end)
    return max(spaces, key=lambda offset: (text[offset] == "\n", offset), default=opening)
