"""Splitting a text into words without losing track of where they are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Self

import numpy as np

from relatum._arrays import Bools, Ints
from relatum._document import Span

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

# Every replacement is one character for one, so offsets into the plain copy hold for the original.
_PLAIN = str.maketrans(
    dict.fromkeys("‘’ʼ", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("\u2010\u2011", "-")
    | dict.fromkeys([*map(chr, range(32)), "\x7f", "\u200b", "\u2060", "\ufeff"], " ")
)
_PARAGRAPH_BREAK = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]|[\f\u2029]")
# spaCy's affix rules take quadratic time in the length of an unspaced run, so longer runs are cut.
_RUN = re.compile(r"\S{1,200}")
_CHUNK_RUNS = 5000


@dataclass(frozen=True)
class Words:
    """The words of `text`. Word `i` stands at `text[starts[i]:ends[i]]`."""

    text: str
    forms: tuple[str, ...]
    """The words, with typographic quotes and hyphens made plain."""
    starts: Ints
    ends: Ints
    breaks: Bools
    """Words that are known to open a sentence."""
    segmented: bool
    """Whether no other word opens one."""

    def __len__(self) -> int:
        return len(self.forms)

    def characters(self, span: Span) -> Span:
        return Span(int(self.starts[span.start]), int(self.ends[span.end - 1]))

    def covering(self, characters: Span) -> Span:
        """The words that overlap these characters."""
        first = np.searchsorted(self.ends, characters.start, side="right")
        return Span(int(first), int(np.searchsorted(self.starts, characters.end)))

    @classmethod
    def from_text(cls, text: str) -> Self:
        plain = text.translate(_PLAIN)
        starts, ends = np.array(list(_tokenize(plain)), dtype=np.int64).reshape(-1, 2).T
        paragraphs = np.searchsorted(starts, [0, *(gap.end() for gap in _PARAGRAPH_BREAK.finditer(text))])
        forms = tuple(plain[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True))
        return cls(text, forms, starts, ends, np.isin(np.arange(len(forms)), paragraphs), segmented=False)

    @classmethod
    def from_sentences(
        cls, words: Sequence[str], sentences: Sequence[Span], spaces: Sequence[str] | None = None
    ) -> Self:
        """Words and sentences as given. The text puts `spaces[i]`, or one space, after word `i`."""
        spaced = [word + space for word, space in zip(words, spaces or [" "] * len(words), strict=True)]
        starts = np.cumsum([0, *map(len, spaced)])[:-1]
        ends = starts + np.array([len(word) for word in words], dtype=np.int64)
        breaks = np.isin(np.arange(len(words)), [sentence.start for sentence in sentences])
        forms = tuple(word.translate(_PLAIN) for word in words)
        return cls("".join(spaced), forms, starts, ends, breaks, segmented=True)


def _tokenize(text: str) -> Iterator[tuple[int, int]]:
    runs = [run.span() for run in _RUN.finditer(text)]
    for first in range(0, len(runs), _CHUNK_RUNS):
        chunk = runs[first : first + _CHUNK_RUNS]
        remaining = iter(chunk)
        position = run_end = 0
        # One space between runs makes the words independent of the kind and amount of white space.
        for token in _tokenizer()(" ".join(text[start:end] for start, end in chunk)):
            if position == run_end:
                position, run_end = next(remaining)
            yield position, position + len(token)
            position += len(token)


@cache
def _tokenizer() -> "Tokenizer":
    from spacy.lang.en import English  # slow to import, and not needed for words that come split

    tokenizer: Tokenizer = English().tokenizer
    return tokenizer
