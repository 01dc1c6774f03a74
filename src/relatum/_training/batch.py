"""The examples of one training step, joined into one run of words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from relatum._core.arrays import Bools
from relatum._core.corpus import consecutive_spans
from relatum._core.document import Span
from relatum._network.subwords import Pieces, Window, WordPieces
from relatum._text.lexemes import Lexemes, LexemeTable
from relatum._training.examples import Example

_WINDOW_PIECES = (160, 510)
"""The range of window sizes. Cutting differently each time stops the encoder from learning the cuts."""
_LOWER_CASED_EXAMPLES = 0.08


@dataclass(frozen=True)
class Batch:
    examples: Sequence[Example]
    extents: Sequence[Span]
    """Where each example's words lie in the batch."""
    windows: Sequence[Window]
    opens_sentence: Bools
    lexemes: Lexemes

    def __iter__(self) -> Iterator[tuple[Example, Span]]:
        return zip(self.examples, self.extents, strict=True)

    @classmethod
    def of(
        cls,
        examples: Sequence[Example],
        word_pieces: WordPieces,
        lexemes: LexemeTable,
        masked_share: float,
        random: np.random.Generator,
    ) -> Self:
        extents = consecutive_spans(len(example.words) for example in examples)
        words: list[str] = []
        for example in examples:
            words += (
                map(str.lower, example.words) if random.random() < _LOWER_CASED_EXAMPLES else example.words
            )
        opens_sentence = np.zeros(len(words), dtype=bool)
        for example, extent in zip(examples, extents, strict=True):
            opens_sentence[[extent.start + sentence.start for sentence in example.sentences]] = True

        pieces = word_pieces.split(words)
        # Hiding some words makes the encoder read the context instead of remembering the text.
        masked = np.repeat(random.random(len(words)) < masked_share, np.diff(pieces.offsets))
        pieces = replace(pieces, ids=np.where(masked, word_pieces.mask, pieces.ids))
        windows = [window for extent in extents for window in _cut(pieces, extent, opens_sentence, random)]
        return cls(examples, extents, windows, opens_sentence, lexemes.look_up(words))


def shifted(spans: Iterable[Span], offset: int) -> list[Span]:
    return [Span(start + offset, end + offset) for start, end in spans]


def _cut(
    pieces: Pieces, extent: Span, opens_sentence: Bools, random: np.random.Generator
) -> Iterator[Window]:
    start = extent.start
    while start < extent.end:
        end = min(pieces.fitting(start, int(random.integers(*_WINDOW_PIECES))), extent.end)
        if end < extent.end and len(openings := np.flatnonzero(opens_sentence[start + 1 : end + 1])):
            end = start + 1 + int(openings[-1])
        yield pieces.window(Span(start, end))
        start = end
