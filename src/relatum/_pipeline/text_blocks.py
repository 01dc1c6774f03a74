"""The record's blocks: what chunking needs to know of a text's layout."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.quotations import find_quotations
from relatum._core.document import Span, TextBlock


def text_blocks(analysis: Analysis) -> Iterator[TextBlock]:
    """A block also ends where the speaker changes. A speaker's label is part of the sentence after it."""
    words = analysis.words
    if not len(words):
        return
    firsts = np.searchsorted(words.starts, [block.start for block in words.blocks]).tolist()
    kinds = dict(zip(firsts, (block.kind for block in words.blocks), strict=True))
    speakers = {turn.words.start: turn.speaker for turn in words.turns}
    after_labels = {words.covering(block.label).end for block in words.blocks if block.label}
    after_labels -= {*speakers, *(words.covering(block.label).start for block in words.blocks if block.label)}
    block_starts = sorted({0, *kinds, *speakers} - after_labels - {len(words)} | {0})
    bounds = {*analysis.parse.sentence_bounds.tolist()} - after_labels | {*block_starts, len(words)}

    def by_block(spans: Iterator[Span]) -> dict[int, list[Span]]:
        found = defaultdict(list)
        for span in spans:
            found[block_starts[bisect_right(block_starts, span.start) - 1]].append(words.characters(span))
        return found

    sentences = by_block(Span(*pair) for pair in pairwise(sorted(bounds)))
    quoted = by_block(quotation.words for quotation in find_quotations(words, analysis.parse))
    speaker = None
    for start in block_starts:
        speaker = speakers.get(start, speaker)
        yield TextBlock(
            kind=kinds.get(start, "paragraph"),
            speaker=speaker,
            sentences=tuple(sentences[start]),
            quoted=tuple(quoted[start]),
        )
