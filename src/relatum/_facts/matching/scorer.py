"""Whether a pair states what a predicate's prototypes do. `recipes/matcher.py` fits the weights.

It is late interaction (Khattab and Zaharia 2020) in a few channels. In channel k, word i of the pair's
sentence has a weight a_ik and word j of the prototype b_jk, and their match is Σ a_ik b_jk f(v_i · v_j). With
a linear f it compares topics, and with a cubic one only near synonyms count. The weights come mainly from
where a word stands to the two ends. No map between vectors is learnt, since that memorises the training
relations. The same code runs on NumPy's arrays and on PyTorch's.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit

from relatum._core.arrays import Floats, Ints
from relatum._core.chosen import name_words
from relatum._core.predicates import BUILT_IN
from relatum._facts.lemmas import is_base_verb, lemma
from relatum._facts.matching.contexts import FEATURE_SIZES, KINDS, Contexts
from relatum._facts.matching.prototypes import Prototype, Source
from relatum._facts.matching.vectors import word_vector
from relatum._network.encoder import Tensor

WEIGHTS = Path(__file__).with_name("scorer.safetensors")
CHANNELS = 8

_WORD_HIDDEN, _HIDDEN = 48, 32
_GIST = 32
"""The first dimensions of a word's vector, which bear on its weight."""
_MEASURES = 4
_AGREEMENTS = 10
_STARTS = np.cumsum([0, *FEATURE_SIZES[:-1]])
_TINY = 1e-3
_EMPTY_WORDS = frozenset(
    """a against an and as at for has in is it its object of or other over s subject such the to was
    with""".split()
)

SHAPES = {
    "word": (sum(FEATURE_SIZES), _WORD_HIDDEN),
    "word.gist": (_GIST, _WORD_HIDDEN),
    "word.source": (len(Source), _WORD_HIDDEN),
    "gate.pair": (_WORD_HIDDEN, CHANNELS),
    "gate.prototype": (_WORD_HIDDEN, CHANNELS),
    "evidence": (_MEASURES * CHANNELS + _AGREEMENTS, _HIDDEN),
    "pair": (CHANNELS + 2 * len(KINDS) + 1, _HIDDEN),
    "prototype": (CHANNELS + len(Source) + 1, _HIDDEN),
    "output": (_HIDDEN, 2),
    "bias": (1,),
}


class Operations(NamedTuple):
    """What the two libraries spell differently."""

    tensor: Callable[[Floats], Tensor]
    summed_rows: Callable[[Tensor, Ints], Tensor]
    """The sum of a table's rows, over the last axis of the indices."""
    sigmoid: Callable[[Tensor], Tensor]
    joined: Callable[[Sequence[Tensor], int], Tensor]


_NUMPY = Operations(np.asarray, lambda table, rows: table[rows].sum(axis=-2), expit, np.concatenate)


class Pairs(NamedTuple):
    """The `Contexts` of some sentences, on a new first axis. A word that pads has a vector of zeros."""

    vectors: Floats
    features: Ints
    kinds: Floats
    built_in: Floats

    @classmethod
    def of(cls, sentences: Sequence[Contexts]) -> Self:
        return cls(*map(padded, zip(*(each[1:] for each in sentences), strict=True)))


class Prototypes(NamedTuple):
    """Those of all the predicates, on a new first axis, and padded in the same way."""

    sources: Ints
    vectors: Floats
    features: Ints
    kinds: Floats
    built_in: Floats
    echoes: Floats
    """(prototypes, BUILT_IN): how near its nearest word comes to one that defines each built-in predicate."""
    owners: Floats
    """(prototypes, predicates): 1 for the predicate of each."""

    @classmethod
    def of(cls, by_predicate: Sequence[Sequence[Prototype]]) -> Self:
        sources, vectors, features, kinds, built_in = zip(
            *(each for own in by_predicate for each in own), strict=True
        )
        owners = np.eye(len(by_predicate), dtype=np.float32).repeat(list(map(len, by_predicate)), axis=0)
        return cls(
            np.array(sources),
            padded(vectors),
            padded(features),
            np.array(kinds),
            np.array(built_in),
            np.array(list(map(_echoes, vectors))),
            owners,
        )


class Queries(NamedTuple):
    """What is computed once for a set of predicates."""

    prototypes: Prototypes
    shares: Tensor
    """(prototypes, words, CHANNELS): b."""
    topics: Tensor
    """(CHANNELS, width, prototypes): Σ_j b_jk v_j, of unit length."""
    hidden: Tensor


class Matches(NamedTuple):
    log_odds: Tensor
    """(sentences, pairs, predicates)"""
    gates: Tensor
    """(sentences, pairs, words, CHANNELS): a."""
    likenesses: Tensor
    """(sentences, words, prototypes, CHANNELS): Σ_j b_jk f(v_i · v_j), for the cubic f."""


@dataclass(frozen=True)
class Scorer:
    weights: Mapping[str, Tensor]
    operations: Operations = _NUMPY

    def queries(self, prototypes: Prototypes) -> Queries:
        tensor = self.operations.tensor
        sources = tensor(np.eye(len(Source), dtype=np.float32)[prototypes.sources])
        offsets = (sources @ self.weights["word.source"])[:, None]
        gates = self._gates("prototype", prototypes.features, prototypes.vectors, offsets)
        totals = gates.sum(1)
        about = [totals / (1 + totals), sources, tensor(prototypes.built_in.max(axis=(1, 2))[:, None])]
        hidden = self.operations.joined(about, 1) @ self.weights["prototype"]
        shares = gates / (totals[:, None] + _TINY)
        topics = shares.swapaxes(1, 2) @ tensor(prototypes.vectors)
        topics = topics / _lengths(topics, _TINY)[..., None]
        return Queries(prototypes, shares, topics.swapaxes(0, 1).swapaxes(1, 2), hidden)

    def match(self, pairs: Pairs, queries: Queries) -> Matches:
        tensor, _, sigmoid, joined = self.operations
        gates = self._gates("pair", pairs.features, pairs.vectors[:, None], 0)
        totals = gates.sum(2)
        likenesses = self._likenesses(pairs.vectors, queries)
        topics = gates.swapaxes(2, 3) @ tensor(pairs.vectors)[:, None]
        linear = _channels_last(topics.swapaxes(1, 2) @ queries.topics)
        cubic = _channels_last(_channels_first(gates) @ _channels_first(likenesses))
        cosines, means = linear / _lengths(topics, 0.05)[:, :, None], cubic / (totals[:, :, None] + 0.1)
        agreements = tensor(_agreements(pairs, queries.prototypes))
        evidence = joined([2 * linear, cubic, 3 * cosines, means, agreements], 3)
        about = [
            totals / (1 + totals),
            tensor(pairs.kinds.reshape(*totals.shape[:2], -1)),
            tensor(pairs.built_in.max(axis=(2, 3))[..., None]),
        ]
        hidden = evidence @ self.weights["evidence"] + queries.hidden
        hidden = hidden + (joined(about, 2) @ self.weights["pair"])[:, :, None]
        outputs = hidden.clip(min=0) @ self.weights["output"]
        # Each prototype gives log odds, and says how much they should count.
        says, owners = sigmoid(outputs[..., 1]) + _TINY, tensor(queries.prototypes.owners)
        log_odds = ((says * outputs[..., 0]) @ owners) / (says @ owners) + self.weights["bias"]
        return Matches(log_odds, gates, likenesses)

    def _gates(self, side: str, features: Ints, vectors: Floats, offsets: Tensor) -> Tensor:
        tensor, summed_rows, sigmoid, _ = self.operations
        offsets = offsets + tensor(vectors[..., :_GIST]) @ self.weights["word.gist"]
        hidden = (summed_rows(self.weights["word"], features + _STARTS) + offsets).clip(min=0)
        is_word = np.asarray(vectors.any(axis=-1, keepdims=True), dtype=np.float32)
        return sigmoid(hidden @ self.weights[f"gate.{side}"] - 2) * tensor(is_word)

    def _likenesses(self, vectors: Floats, queries: Queries) -> Tensor:
        (sentences, words, width), theirs = vectors.shape, queries.prototypes.vectors
        cosines = theirs.reshape(-1, width) @ vectors.reshape(-1, width).T
        cubes = (3 * cosines.clip(min=0) * cosines * cosines).reshape(len(theirs), -1, sentences * words)
        sums = self.operations.tensor(cubes).swapaxes(1, 2) @ queries.shares
        return sums.swapaxes(0, 1).reshape(sentences, words, -1, CHANNELS)


@cache
def shipped_scorer() -> Scorer:
    return Scorer(load_file(WEIGHTS))


def padded(arrays: Sequence[Tensor]) -> Tensor:
    """Stacked, with zeros at the end of each axis on which one is shorter."""
    shape = np.max([each.shape for each in arrays], axis=0).clip(min=1)
    stacked = np.zeros((len(arrays), *shape), dtype=arrays[0].dtype)
    for row, each in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, each.shape))] = each
    return stacked


def _echoes(vectors: Floats) -> Floats:
    return np.asarray((_defining_words() @ vectors.T).max(axis=(1, 2), initial=0))


@cache
def _defining_words() -> Floats:
    """(BUILT_IN, words, width)"""

    def vectors(text: str) -> Floats:
        words = [word for word in name_words(text) if word not in _EMPTY_WORDS]
        return np.array(
            [word_vector(word, "VBD" if is_base_verb(lemma(word, "VBD")) else "NN") for word in words]
        )

    return np.asarray(padded([vectors(f"{name} {each.description}") for name, each in BUILT_IN.items()]))


def _channels_first(array: Tensor) -> Tensor:
    return array.swapaxes(2, 3).swapaxes(1, 2)


def _channels_last(array: Tensor) -> Tensor:
    return array.swapaxes(1, 2).swapaxes(2, 3)


def _lengths(vectors: Tensor, least_square: float) -> Tensor:
    return ((vectors * vectors).sum(-1) + least_square) ** 0.5


def _agreements(pairs: Pairs, prototypes: Prototypes) -> Floats:
    """(sentences, pairs, prototypes, _AGREEMENTS): on the ends' kinds, and on the built-in predicates."""

    def overlaps(ours: Floats, theirs: Floats) -> list[Floats]:
        return [ours[:, :, one] @ theirs[:, other].T for one in (0, 1) for other in (0, 1)]

    def both_ways(ours: Floats, theirs: Floats) -> list[Floats]:
        flat = ours.reshape(*ours.shape[:2], -1)
        return [flat @ each.reshape(len(each), -1).T for each in (theirs, theirs[:, ::-1])]

    sure = both_ways(pairs.built_in, prototypes.built_in)
    faint = both_ways(np.sqrt(pairs.built_in), np.sqrt(prototypes.built_in))
    # "Employs" means what a built-in predicate does, whereas "is the lawyer of" only implies one.
    meant = both_ways(pairs.built_in, 2 * prototypes.built_in * prototypes.echoes[:, None] ** 2)
    return np.stack([*overlaps(pairs.kinds, prototypes.kinds), *sure, *faint, *meant], axis=3)
