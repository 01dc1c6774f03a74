"""A vector for each word, whatever its context and the model. `recipes/word_vectors.py` makes the table."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from relatum._core.arrays import Floats, Ints
from relatum._facts.lemmas import IRREGULAR, lemma

TABLE = Path(__file__).with_name("vectors.safetensors")
WIDTH = 128
UNKNOWN = -1

_ENDINGS = ("s", "es", "d", "ed", "ing")
_SHORTEST_STEM = 4
_STEM = 7
"""The letters that two unknown words must share to count as one."""


@dataclass(frozen=True, eq=False)
class WordVectors:
    """Words are in lower case."""

    _rows: dict[str, int]
    _table: Ints

    def ranks(self, forms: Sequence[str]) -> Ints:
        """From the commonest word. A rare inflection stands with its stem."""
        return np.array([self._rank(form) for form in forms], dtype=int)

    def of(self, form: str, tag: str) -> Floats:
        """Of unit length. A verb has the mean of all its forms, so "treats" is then no sweets.

        An unknown word resembles only itself.
        """
        verb = lemma(form, tag) if tag.startswith("VB") else None
        forms = _inflections(verb) if verb else [form, form.removesuffix("s")] if tag == "NNS" else []
        rows = [self._rows[each] for each in forms if each in self._rows] or [self._rank(form)]
        if rows == [UNKNOWN]:
            seed = zlib.crc32(form[:_STEM].encode(errors="replace"))
            return _unit(np.random.default_rng(seed).random(WIDTH, dtype=np.float32) - 0.5)
        return _unit(_unit(self._table[rows].astype(np.float32)).sum(axis=0))

    def _rank(self, form: str) -> int:
        if form in self._rows:
            return self._rows[form]
        stems = (form.removesuffix(ending) + tail for ending in _ENDINGS for tail in ("", "e"))
        known = (self._rows[stem] for stem in stems if len(stem) >= _SHORTEST_STEM and stem in self._rows)
        return next(known, UNKNOWN)


@lru_cache(maxsize=4096)
def word_vector(form: str, tag: str) -> Floats:
    return word_vectors().of(form, tag)


def _inflections(verb: str) -> list[str]:
    stems = (verb, verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i")
    regular = (stem + ending for stem in stems for ending in ("s", "es", "ed", "ing"))
    forms = {verb, *(form for form in regular if lemma(form, "VBD") == verb)}
    return sorted(forms | {form for form, base in IRREGULAR.items() if base == verb})


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


@cache
def word_vectors() -> WordVectors:
    stored = load_file(TABLE)
    words = stored["words"].tobytes().decode().split()
    return WordVectors({word: row for row, word in enumerate(words)}, stored["vectors"])
