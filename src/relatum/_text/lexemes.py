"""Facts about each word that need no context, as arrays, so that pair features are vectorised."""

import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from relatum._core.arrays import Ints
from relatum._text.agreement import PRONOUNS, GenderLexicon, Pronoun

ACRONYM_BASE = 32
MAX_ACRONYM_LETTERS = 8

_ARTICLES_AND_CLITICS = frozenset({"the", "a", "an", "'s"})
_LINKING_WORDS = frozenset("of in on at to for from by with and or as who which is are was were".split())
_PLACE_NOUNS = frozenset(
    "city town village hamlet borough county district province region state island port suburb "
    "municipality parish township".split()
)


class Lexemes(NamedTuple):
    """One value per word in each array."""

    keys: Ints
    """A hash that ignores case and accents' encoding; 0 for articles, 's and punctuation."""
    content_keys: Ints
    """The same, but also 0 for pronouns and linking words."""
    pronouns: Ints
    word_cues: Ints
    name_cues: Ints
    initials: Ints
    """1 to 26 for a capitalised content word, else 0."""
    acronyms: Ints
    """The letters of a word in capitals as digits in ACRONYM_BASE, first letter lowest; else 0."""
    quotes: Ints
    """1 for a double quotation mark."""
    place_nouns: Ints
    """1 for a noun that can introduce a place's name, as in "the city of Leeds"."""
    ofs: Ints
    """1 for "of"."""


class LexemeTable:
    """Looks words up, and remembers the common ones."""

    def __init__(self, genders: GenderLexicon) -> None:
        self.genders = genders
        self._row = lru_cache(maxsize=1 << 16)(self._row_uncached)

    def look_up(self, words: Sequence[str]) -> Lexemes:
        rows = np.array([self._row(word) for word in words], dtype=np.int64)
        return Lexemes(*rows.reshape(-1, len(Lexemes._fields)).T)

    def _row_uncached(self, word: str) -> tuple[int, ...]:
        lower = unicodedata.normalize("NFC", word).lower()
        pronoun = Pronoun.NONE if word in ("US", "IT") else PRONOUNS.get(lower, Pronoun.NONE)
        counts = any(map(str.isalnum, lower)) and lower not in _ARTICLES_AND_CLITICS
        key = zlib.crc32(lower.rstrip(".").encode()) + 1 if counts else 0
        content_key = 0 if pronoun or lower in _LINKING_WORDS else key
        letters = [ord(letter) - ord("A") + 1 for letter in word if "A" <= letter <= "Z"]
        is_acronym = word.isupper() and 2 <= len(letters) <= MAX_ACRONYM_LETTERS
        return (
            key,
            content_key,
            pronoun,
            self.genders.word_cue(lower),
            self.genders.name_cue(lower),
            letters[0] if content_key and "A" <= word[0] <= "Z" else 0,
            sum(letter * ACRONYM_BASE**place for place, letter in enumerate(letters)) if is_acronym else 0,
            word in ('"', "``", "''"),
            lower in _PLACE_NOUNS,
            lower == "of",
        )
