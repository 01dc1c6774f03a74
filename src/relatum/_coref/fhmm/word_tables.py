"""The probability tables of the word-based model (Li 2012, sections 3.3 and 3.4)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relatum._core.arrays import Floats
from relatum._coref.discourse import UNKNOWN
from relatum._coref.fhmm.smoothing import smooth
from relatum._text.agreement import GenderCue, GenderLexicon

NONE, NEW, OLD = OPERATIONS = range(3)
GENDERS = ("masculine", "feminine", "neuter", UNKNOWN)
NUMBERS = ("singular", "plural", UNKNOWN)
POSITIONS = 32
"""Deeper positions in a larger buffer share the last one's counts."""

_RARE = 10
"""Words seen at most this often are the ones that unknown words resemble."""
_SUFFIX_LETTERS = 4
_SUFFIX_PRIOR = 3.0
_LEXICON_TRUST = 0.95

Rows = Sequence[Sequence[int]]
"""A sparse table: each row is a cell's indices and then its count."""


class WordCounts(NamedTuple):
    """Everything that fitting counts. The variable of each table comes last."""

    words: Sequence[str]
    tags: Sequence[str]
    """Personal pronouns are tagged by person and form, as in "PRP third reflexive"."""
    types: Sequence[str]
    operations: Rows
    """op_{t-1}, pos_{t-1}, op_t"""
    transitions: Rows
    """op_t, pos_{t-1}, pos_t"""
    positions: Rows
    """buffer size - 1, loc"""
    binding: Rows
    """loc, pos_loc, pos_t"""
    tagged: Rows
    """word, pos"""
    mentioned: Rows
    """word, op, gender, number, type"""


class WordProfile(NamedTuple):
    """P(o), and P(· | o) for the part of speech and each attribute."""

    probability: float
    tags: Floats
    genders: Floats
    numbers: Floats
    types: Floats


class SuffixTree:
    """A distribution for any word, from the rare words with its ending and its capitalisation.

    Each longer suffix refines the estimate of the shorter one.
    """

    def __init__(self, words: Sequence[str], counts: Floats) -> None:
        self._prior: Floats = (counts.sum(axis=0) + 0.1) / (counts.sum(axis=0) + 0.1).sum()
        self._nodes: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(counts.shape[1]))
        for word, row in zip(words, counts, strict=True):
            for node in _suffix_path(word):
                self._nodes[node] += row

    def distribution(self, word: str) -> Floats:
        estimate = self._prior
        for node in _suffix_path(word):
            if node in self._nodes:
                estimate = (self._nodes[node] + _SUFFIX_PRIOR * estimate) / (
                    self._nodes[node].sum() + _SUFFIX_PRIOR
                )
        return estimate


class WordTables:
    def __init__(self, counts: WordCounts, lexicon: GenderLexicon) -> None:
        self.tags, self.types, self._lexicon = counts.tags, counts.types, lexicon
        tags, words = len(counts.tags), len(counts.words)
        self.operations = smooth(_dense(counts.operations, len(OPERATIONS), tags, len(OPERATIONS)))
        transitions = _dense(counts.transitions, len(OPERATIONS), tags, tags)
        self.transitions = smooth(transitions, backoff=smooth(transitions.sum(axis=1, keepdims=True)))
        self.binding = smooth(
            _dense(counts.binding, POSITIONS, tags, tags), backoff=self.transitions[OLD].mean(axis=0)
        )
        by_size = _dense(counts.positions, POSITIONS, POSITIONS)
        self.positions = [smooth(by_size[size, : size + 1]) for size in range(POSITIONS)]

        tagged = _dense(counts.tagged, words, tags)
        mentioned = np.array(counts.mentioned).reshape(-1, 6)
        sizes = (len(GENDERS), len(NUMBERS), len(counts.types))
        attributes = [
            _dense(mentioned[:, [0, 2 + axis, 5]].tolist(), words, size) for axis, size in enumerate(sizes)
        ]
        opening = mentioned[mentioned[:, 1] == NEW]
        self.priors = [
            smooth(_dense(opening[:, [2 + axis, 5]].tolist(), size)) for axis, size in enumerate(sizes)
        ]

        frequencies = tagged.sum(axis=1)
        rare = np.flatnonzero(frequencies <= _RARE)
        self._trees = [
            SuffixTree([counts.words[i] for i in rare.tolist()], table[rare])
            for table in (tagged, *attributes)
        ]
        self._index = {word: index for index, word in enumerate(counts.words)}
        self._word_probabilities = frequencies / frequencies.sum()
        self.given_word = [smooth(table) for table in (tagged, *attributes)]
        self._mentioned = attributes[0].sum(axis=1) > 0

        # The denominators of eqs. 3.18 and 3.19, which sum over the vocabulary.
        self.tag_totals: Floats = self._word_probabilities @ self.given_word[0]
        weighted = self._word_probabilities[:, None] * self.given_word[0]
        joint = np.einsum("og,on,oe->ogne", *self.given_word[1:]).reshape(words, -1)
        self.mention_totals: Floats = (weighted.T @ joint).reshape(tags, *sizes)

    def profile(self, word: str) -> WordProfile:
        known = self._index.get(word, self._index.get(word.lower()) if not word.istitle() else None)
        if known is not None and self._mentioned[known]:
            return WordProfile(self._word_probabilities[known], *(table[known] for table in self.given_word))
        tags, genders, numbers, types = (tree.distribution(word) for tree in self._trees)
        cue = self._lexicon.word_cue(word.lower()) or (
            word.istitle() and self._lexicon.name_cue(word.lower())
        )
        if cue:
            masculine = cue in (GenderCue.MASCULINE_WORD, GenderCue.MASCULINE_NAME)
            genders = _towards(genders, GENDERS.index("masculine" if masculine else "feminine"))
            types = _towards(types, self.types.index("person"))
        if known is None:
            return WordProfile(self._word_probabilities.min(), tags, genders, numbers, types)
        return WordProfile(
            self._word_probabilities[known], self.given_word[0][known], genders, numbers, types
        )


def _towards(distribution: Floats, value: int) -> Floats:
    shifted = (1 - _LEXICON_TRUST) * distribution
    shifted[value] += _LEXICON_TRUST
    return shifted


def _suffix_path(word: str) -> list[str]:
    shape = "A" if word[:1].isupper() else "0" if word[:1].isdigit() else "a"
    return [shape + word[len(word) - letters :] for letters in range(min(len(word), _SUFFIX_LETTERS) + 1)]


def _dense(rows: Rows, *shape: int) -> Floats:
    *indices, counts = np.array(rows, dtype=int).reshape(-1, len(shape) + 1).T
    table = np.zeros(shape)
    np.add.at(table, tuple(indices), counts)
    return table
