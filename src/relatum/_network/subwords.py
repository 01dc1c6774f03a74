"""Word pieces: the encoder's input."""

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
MAX_WORD_PIECES = 12
"""The encoder sees only this much of a longer word."""


class Window(NamedTuple):
    """One input to the encoder, with [CLS] and [SEP]. A word's vector is that of its first piece."""

    ids: Ints
    cases: Ints
    first_pieces: Ints


@dataclass(frozen=True)
class Pieces:
    """The pieces of a text. Word `i` has `ids[offsets[i]:offsets[i + 1]]`."""

    ids: Ints
    cases: Ints
    offsets: Ints
    opening: int
    closing: int

    def fitting(self, start: int, size: int) -> int:
        """The end of the longest run of words from `start` with at most `size` pieces."""
        return int(np.searchsorted(self.offsets, self.offsets[start] + size, side="right")) - 1

    def window(self, words: Span) -> Window:
        inside = slice(self.offsets[words.start], self.offsets[words.end])
        return Window(
            ids=np.concatenate([[self.opening], self.ids[inside], [self.closing]]),
            cases=np.concatenate([[0], self.cases[inside], [0]]),
            first_pieces=self.offsets[words.start : words.end] - inside.start + 1,
        )


class WordPieces:
    """Splits words with a BERT vocabulary, given as the text of a `tokenizer.json`."""

    def __init__(self, definition: str) -> None:
        # Published files truncate and pad, and would read "[SEP]" in a text as the special token.
        plain = json.loads(definition) | {"truncation": None, "padding": None, "added_tokens": []}
        self.definition = json.dumps(plain, separators=(",", ":"))
        self._tokenizer = Tokenizer.from_str(self.definition)
        self._opening, self._closing, self._unknown, self.mask = (
            plain["model"]["vocab"][token] for token in ("[CLS]", "[SEP]", "[UNK]", "[MASK]")
        )
        self._split_word = lru_cache(maxsize=1 << 16)(self._split_uncached)

    def split(self, words: Sequence[str]) -> Pieces:
        pieces = [self._split_word(word) for word in words]
        counts = np.fromiter(map(len, pieces), dtype=np.int64)
        return Pieces(
            ids=np.fromiter(chain.from_iterable(pieces), dtype=np.int64),
            cases=np.repeat(np.fromiter(map(_letter_case, words), dtype=np.int64), counts),
            offsets=np.concatenate([[0], counts.cumsum()]),
            opening=self._opening,
            closing=self._closing,
        )

    def _split_uncached(self, word: str) -> tuple[int, ...]:
        ids = self._tokenizer.encode(word, add_special_tokens=False).ids
        return tuple(ids[:MAX_WORD_PIECES]) or (self._unknown,)


def _letter_case(word: str) -> int:
    """0 for "word" and "42", 1 for "Word", 2 for "WORD", 3 for "iPhone"."""
    if word == word.lower():
        return 0
    if word.isupper() and len(word) > 1:
        return 2
    return 1 if word[0].isupper() else 3
