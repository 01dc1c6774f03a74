"""What the encoder's heads say of a text's facts. Everything is by head word."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from relatum._analysis.syntax import Parse
from relatum._core.arrays import Bools, Floats, Ints
from relatum._network.fact_heads import FactHeads
from relatum._network.features import padded_words
from relatum._network.heads import PAIR_WIDTH
from relatum._network.labels import STATUSES, Role
from relatum._network.rows import by_slices, row_slices, softmax
from relatum._network.spilling import HalfRows

_BLOCK = 128
"""Pairs or predicates that are scored at a time, which bounds the memory of intermediate arrays."""


class WordPairs(NamedTuple):
    firsts: Ints
    seconds: Ints
    vectors: Floats

    def select(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(self.firsts[rows], self.seconds[rows], self.vectors[rows])


class EventScores(NamedTuple):
    probabilities: Floats
    """(words,): that each is a verb or an event noun that heads a statement."""
    statuses: Floats
    """(words, STATUSES): probabilities, if it is."""


@dataclass(frozen=True)
class FactScores:
    _heads: FactHeads
    _words: HalfRows
    _parse: Parse

    def pairs(self, firsts: Ints, seconds: Ints) -> WordPairs:
        """Each first word comes before its second, in its sentence or the one before.

        Give the pairs roughly in text order, and those of a long text a few thousand at a time.
        """
        vectors = np.empty((len(firsts), PAIR_WIDTH), dtype=np.float32)
        for block in row_slices(len(firsts), _BLOCK):
            words = self._sentences(firsts[block].min(), seconds[block].max())
            vectors[block] = self._heads.pair_vectors(
                self._words[words],
                firsts[block] - words.start,
                seconds[block] - words.start,
                self._parse.opens_sentence[words],
            )
        return WordPairs(firsts, seconds, vectors)

    def predicates(self, pairs: WordPairs) -> Floats:
        """(pairs, `Labels.predicate_classes`): the log odds that each is stated, with any status."""
        return np.asarray(self._heads.predicate_scores(pairs.vectors))

    def statuses(self, pairs: WordPairs, classes: Ints) -> Floats:
        """(pairs, STATUSES): probabilities, if the predicate class `classes[p]` is stated of pair `p`."""
        if not len(classes):
            return np.empty((0, len(STATUSES)), dtype=np.float32)
        scores = self._heads.status_scores(pairs.vectors, np.arange(len(classes)), classes)
        return softmax(scores, axis=1)

    def triggers(self, pairs: WordPairs, classes: Ints) -> Ints:
        """The word that likeliest states the predicate class `classes[p]` of each pair `p`."""
        triggers = np.empty_like(classes)
        for block in row_slices(len(classes), _BLOCK):
            firsts, seconds, vectors = pairs.select(block)
            words = self._sentences(firsts.min(), seconds.max())
            candidates, _ = words_around(self._parse, firsts, seconds)
            at = words.start
            scores = self._heads.trigger_scores(
                self._words[words], vectors, firsts - at, seconds - at, classes[block], candidates - at
            )
            triggers[block] = candidates[np.arange(len(candidates)), scores.argmax(axis=1)]
        return triggers

    def events(self) -> EventScores:
        events, statuses = by_slices(self._heads.event_scores, self._words)
        return EventScores(expit(events), softmax(statuses, axis=1))

    def roles(self, predicates: Ints, among: Bools | None = None) -> list[Floats]:
        """For each predicate word, (words of its sentence, roles) probabilities. Give them in text order.

        A word that is not `among` these has no role.
        """
        tables: list[Floats] = []
        for block in row_slices(len(predicates), _BLOCK):
            some = predicates[block]
            words = self._sentences(some.min(), some.max())
            candidates, real = words_around(self._parse, some, some)
            rows, columns = np.nonzero(real if among is None else real & among[candidates])
            scores = self._heads.role_scores(
                self._words[words], some[rows] - words.start, candidates[rows, columns] - words.start
            )
            padded = np.zeros((*real.shape, len(Role)), dtype=np.float32)
            padded[..., Role.NONE] = 1
            padded[rows, columns] = softmax(scores, axis=1)
            tables += np.split(padded[real], real.sum(axis=1).cumsum()[:-1])
        return tables

    def _sentences(self, first: int, last: int) -> slice:
        return slice(self._parse.sentence_around(first).start, self._parse.sentence_around(last).end)


def words_around(parse: Parse, firsts: Ints, seconds: Ints) -> tuple[Ints, Bools]:
    """The words of the sentences from each first word's to its second's, padded with the last; and a mask."""
    starts = parse.sentence_bounds[parse.sentence_of[firsts]]
    ends = parse.sentence_bounds[parse.sentence_of[seconds] + 1]
    return padded_words(starts, ends, limit=len(parse.tags))
