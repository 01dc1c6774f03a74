"""A user's predicate as a classifier of pairs, from its description and any labelled pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from relatum._analysis.analysis import Analyser
from relatum._core.arrays import Floats, Ints
from relatum._core.chosen import ChosenPredicate
from relatum._facts.matching.contexts import ContextReader, Contexts, End
from relatum._facts.matching.prototypes import Prototype, prototype_of, readings_of
from relatum._facts.matching.scorer import Matches, Pairs, Prototypes, Queries, shipped_scorer
from relatum._facts.phrasings import Phrasing, of_name, of_sentence
from relatum._facts.propositions import Proposition
from relatum._network.rows import row_slices

_BLOCK = 32
"""Pairs that are matched at a time."""
_TOPIC_WIDTH = 64
"""The first dimensions of the word vectors, which hold the most."""


class FittedPredicate(NamedTuple):
    """One that `relatum train` has added to a model."""

    predicate: ChosenPredicate
    weights: Sequence[float]
    """Of a logistic regression on `Matched.features`, and last on the log odds by description."""


class Matcher(NamedTuple):
    """The sentences to compare a pair with, and the verbs that state the predicate outright."""

    name: str
    prototypes: Sequence[Prototype]
    phrasings: Sequence[Phrasing] = ()
    subject_kinds: Sequence[str] = ()
    """As the shipped models name entity types. With none, any kind but a time will do."""
    object_kinds: Sequence[str] = ()
    symmetric: bool = False
    needs_object: bool = True
    """If not, a verb alone may state it, as in "Quell resigned"."""
    weights: Sequence[float] = ()
    """Those of a `FittedPredicate`."""

    def stating(self, proposition: Proposition) -> Proposition:
        return proposition._replace(predicate=self.name, origin="user", symmetric=self.symmetric)


def described(analyser: Analyser, predicate: ChosenPredicate) -> Matcher:
    """From its name, its description and its examples."""
    name, *others = readings_of(analyser, predicate)
    sentences = [
        (each.referents, each.subject, each.object)
        for each in others
        if each.subject is not None and each.object is not None
    ]
    phrasings = {*of_name(predicate.name), *(each for own in sentences for each in of_sentence(*own))}
    return Matcher(
        predicate.name,
        list(map(prototype_of, (name, *others))),
        sorted(phrasings),
        symmetric=predicate.symmetric,
        needs_object=bool(sentences or predicate.object_types or predicate.symmetric),
    )


@dataclass(frozen=True)
class Matched:
    """Some pairs of one sentence: first each as it was given, and then each reversed."""

    _reader: ContextReader
    _heads: Ints
    _contexts: Contexts
    _matches: Matches
    _owners: Floats

    @property
    def by_description(self) -> Floats:
        """(2, pairs, matchers): log odds."""
        return np.asarray(self._matches.log_odds.reshape(2, len(self._heads), -1))

    @cached_property
    def features(self) -> Floats:
        """(2, pairs, width): the encoder's reading of the pair, the words in each channel, and a constant."""
        contexts, gates = self._contexts, self._matches.gates[0]
        vectors = self._reader.scores.pairs(*np.sort(self._heads).T).vectors
        vectors = np.tile(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6), (2, 1))
        is_forward = (self._heads < self._heads[:, ::-1]).T.reshape(-1, 1)
        topics = gates.swapaxes(1, 2) @ contexts.vectors[:, :_TOPIC_WIDTH]
        topics /= gates.sum(axis=1)[..., None] + 0.1
        parts = (
            vectors * is_forward,
            vectors * ~is_forward,
            np.sqrt(contexts.built_in),
            contexts.kinds,
            topics,
            np.ones(len(gates)),
        )
        features = np.column_stack([each.reshape(len(gates), -1) for each in parts])
        return features.reshape(2, len(self._heads), -1).astype(np.float32)

    def wordings(self, way: int, pair: int, column: int) -> list[int]:
        """The words on or next to the path between the ends, from the one that does most for this match."""
        row = way * len(self._heads) + pair
        likenesses = self._matches.likenesses[0][:, self._owners[:, column] > 0].sum(axis=1)
        best = np.argsort(-(self._matches.gates[0, row] * (likenesses + 0.01)).sum(axis=1), kind="stable")
        return list(self._contexts.words[best[self._contexts.off_path(row)[best] <= 1]].tolist())


@dataclass(frozen=True)
class Matchers:
    each: Sequence[Matcher]

    def match(
        self, reader: ContextReader, pairs: Sequence[tuple[End, End]]
    ) -> Iterator[tuple[slice, Matched]]:
        """Pairs of one sentence, a block at a time."""
        for block in row_slices(len(pairs), _BLOCK):
            contexts = reader.read([*pairs[block], *((other, one) for one, other in pairs[block])])
            matches = shipped_scorer().match(Pairs.of([contexts]), self._queries)
            heads = np.array([[end.head for end in pair] for pair in pairs[block]])
            yield block, Matched(reader, heads, contexts, matches, self._queries.prototypes.owners)

    def log_odds(self, matched: Matched) -> Floats:
        """(2, pairs, matchers). A symmetric predicate has the better of its two readings in both."""
        log_odds, (columns, weights) = matched.by_description.copy(), self._fitted
        if columns:
            log_odds[..., columns] = regressed(weights, matched.features, log_odds[..., columns])
        return np.where([each.symmetric for each in self.each], log_odds.max(axis=0), log_odds)

    @cached_property
    def _queries(self) -> Queries:
        return shipped_scorer().queries(Prototypes.of([each.prototypes for each in self.each]))

    @cached_property
    def _fitted(self) -> tuple[list[int], Floats]:
        columns = [column for column, each in enumerate(self.each) if each.weights]
        return columns, np.array([self.each[column].weights for column in columns], dtype=np.float32).T


def regressed(weights: Floats, features: Floats, by_description: Floats) -> Floats:
    """The log odds of fitted predicates, each with a column of `weights` and of `by_description`."""
    return np.asarray(features @ weights[:-1] + by_description * weights[-1])
