"""The examples of one training step, joined into one run of words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from relatum._core.arrays import Bools
from relatum._core.corpus import consecutive_spans
from relatum._core.document import Span
from relatum._network.subwords import Subwords, SubwordSplitter, Window
from relatum._network.windows import Windowing
from relatum._text.lexemes import Lexemes, LexemeTable
from relatum._training.examples import Example

_LONGEST_WINDOW = 510


@dataclass(frozen=True)
class TrainingBatch:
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
        splitter: SubwordSplitter,
        lexemes: LexemeTable,
        windowing: Windowing,
        masked_share: float,
        lower_cased_share: float,
        random: np.random.Generator,
    ) -> Self:
        extents = consecutive_spans(len(example.words) for example in examples)
        words: list[str] = []
        for example in examples:
            words += map(str.lower, example.words) if random.random() < lower_cased_share else example.words
        opens_sentence = np.zeros(len(words), dtype=bool)
        for example, extent in zip(examples, extents, strict=True):
            opens_sentence[[extent.start + sentence.start for sentence in example.sentences]] = True

        subwords = splitter.split(words)
        # Hiding some words makes the encoder read the context instead of remembering the text.
        masked = np.repeat(random.random(len(words)) < masked_share, np.diff(subwords.offsets))
        subwords = replace(subwords, ids=np.where(masked, splitter.mask, subwords.ids))
        windows = [
            window
            for extent in extents
            for window in _cut(subwords, extent, windowing, opens_sentence, random)
        ]
        return cls(examples, extents, windows, opens_sentence, lexemes.look_up(words))


def plain_windows(
    examples: Sequence[Example], splitter: SubwordSplitter, windowing: Windowing
) -> list[Window]:
    """The examples' words as they are, in windows as long as can be."""
    subwords = splitter.split([word for example in examples for word in example.words])
    windows = []
    for extent in consecutive_spans(len(example.words) for example in examples):
        start = extent.start
        while start < extent.end:
            first = max(subwords.fitting_before(start, windowing.context), extent.start)
            end = min(subwords.fitting(first, _LONGEST_WINDOW), extent.end)
            windows.append(subwords.window(Span(start, end), start - first))
            start = end
    return windows


def shifted(spans: Iterable[Span], offset: int) -> list[Span]:
    return [Span(start + offset, end + offset) for start, end in spans]


def _cut(
    subwords: Subwords, extent: Span, windowing: Windowing, opens_sentence: Bools, random: np.random.Generator
) -> Iterator[Window]:
    """Differently each time, which stops the encoder from learning the cuts."""
    start = extent.start
    while start < extent.end:
        first = max(
            subwords.fitting_before(start, int(random.uniform(0, 1.5 * windowing.context))), extent.start
        )
        size = int(random.integers(windowing.size // 2 + windowing.context, _LONGEST_WINDOW + 1))
        end = min(subwords.fitting(first, size), extent.end)
        if end < extent.end and len(openings := np.flatnonzero(opens_sentence[start + 1 : end + 1])):
            end = start + 1 + int(openings[-1])
        yield subwords.window(Span(start, end), start - first)
        start = end
