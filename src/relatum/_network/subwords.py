"""Subwords: the encoder's input."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from relatum._core.arrays import Ints
from relatum._core.document import Span

LETTER_CASES = 4
MAX_SUBWORDS = 12
"""The encoder sees only this much of a longer word."""


class SpecialSubwords(NamedTuple):
    """What an encoder's vocabulary calls the subwords that stand for no text."""

    opening: str
    closing: str
    unknown: str
    mask: str


class Window(NamedTuple):
    """One input to the encoder, between an opening and a closing subword."""

    ids: Ints
    cases: Ints
    first_subwords: Ints
    """For each word, the position whose vector stands for it."""
    context: int = 0
    """So many of the words come from the window before, and are only there to be attended to."""


@dataclass(frozen=True)
class Subwords:
    """The subwords of a text. Word `i` has `ids[offsets[i]:offsets[i + 1]]`."""

    ids: Ints
    cases: Ints
    offsets: Ints
    opening: int
    closing: int

    def count(self, start: int, end: int) -> int:
        return int(self.offsets[end] - self.offsets[start])

    def fitting(self, start: int, size: int) -> int:
        """The end of the longest run of words from `start` with at most `size` subwords."""
        return int(np.searchsorted(self.offsets, self.offsets[start] + size, side="right")) - 1

    def fitting_before(self, end: int, size: int) -> int:
        """The start of the longest run of words up to `end` with at most `size` subwords."""
        return int(np.searchsorted(self.offsets, self.offsets[end] - size))

    def window(self, words: Span, context: int = 0) -> Window:
        """These words, after the `context` that precede them."""
        inside = slice(self.offsets[words.start - context], self.offsets[words.end])
        return Window(
            ids=np.concatenate([[self.opening], self.ids[inside], [self.closing]]),
            cases=np.concatenate([[0], self.cases[inside], [0]]),
            first_subwords=self.offsets[words.start - context : words.end] - inside.start + 1,
            context=context,
        )


class SubwordSplitter:
    """Splits words one at a time. `definition` is the text of a `tokenizer.json`."""

    def __init__(self, definition: str, special: SpecialSubwords) -> None:
        # Published files truncate and pad, and would read a special subword's name in a text as that subword.
        plain = json.loads(definition) | {"truncation": None, "padding": None, "added_tokens": []}
        self.definition, self.special = json.dumps(plain, separators=(",", ":")), special
        self._tokenizer = Tokenizer.from_str(self.definition)
        self._opening, self._closing, self._unknown, self.mask = (
            plain["model"]["vocab"][name] for name in special
        )
        self._split_word = lru_cache(maxsize=1 << 16)(self._split_uncached)

    def split(self, words: Sequence[str]) -> Subwords:
        ids = [self._split_word(word) for word in words]
        counts = np.fromiter(map(len, ids), dtype=np.int64)
        return Subwords(
            ids=np.fromiter(chain.from_iterable(ids), dtype=np.int64),
            cases=np.repeat(np.fromiter(map(_letter_case, words), dtype=np.int64), counts),
            offsets=np.concatenate([[0], counts.cumsum()]),
            opening=self._opening,
            closing=self._closing,
        )

    def _split_uncached(self, word: str) -> tuple[int, ...]:
        ids = self._tokenizer.encode(word, add_special_tokens=False).ids
        return tuple(ids[:MAX_SUBWORDS]) or (self._unknown,)


def _letter_case(word: str) -> int:
    """0 for "word" and "42", 1 for "Word", 2 for "WORD", 3 for "iPhone"."""
    if word == word.lower():
        return 0
    if word.isupper() and len(word) > 1:
        return 2
    return 1 if word[0].isupper() else 3
