"""Labelled pairs of mentions as the mini-documents of Li (2012), section 7.3."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from relatum._analysis.analysis import Analyser, Analysis
from relatum._core.arrays import Floats
from relatum._facts.bags import Bags
from relatum._facts.candidates import ARGUMENT_TYPES, Pair, arguments, pairs
from relatum._facts.features import (
    FEATURE_SETS,
    WORD_FAMILIES,
    count_features,
    count_words,
    describe_pairs,
    describe_words,
    family_of,
    pair_vectors,
)
from relatum._facts.subtypes import type_of
from relatum._network.labels import NO_RELATION, Directed, directed
from relatum._text.words import Words
from relatum._training.examples import Example
from relatum._training.relations.data import Dataset

WITH_ENCODER = "+encoder"
"""The feature set that has the encoder's evidence beside all of the thesis's features."""


class Instance(NamedTuple):
    document: int
    features: list[str]
    evidence: Floats
    """The log probabilities of the encoder's own head."""
    label: Directed
    """A relation type, or NO_RELATION."""
    words: Sequence[Sequence[str]] = ()
    """Each word's features, for a model that reads their order."""


def instances(
    analyser: Analyser,
    examples: Iterable[Example],
    max_between: int,
    entity_types: Collection[str] = ARGUMENT_TYPES,
    *,
    with_words: bool = False,
) -> Iterator[Instance]:
    """The labelled pairs that inference would also consider."""
    for document, example in enumerate(examples):
        if example.pairs:
            words = Words.from_sentences(example.words, example.sentences)
            spans = {span for pair in example.pairs for span in pair[:2]}
            analysis = analyser.analyse(words, analyser.reader.labels.schemes[0], 1.0, given=spans)
            for pair, instance in _of_example(document, example, analysis, max_between, entity_types):
                yield instance._replace(words=describe_words(analysis, pair)) if with_words else instance


def _of_example(
    document: int, example: Example, analysis: Analysis, max_between: int, entity_types: Collection[str]
) -> Iterator[tuple[Pair, Instance]]:
    # A pair that may or may not be related teaches the encoder, but these classifiers need one label.
    certain = [pair for pair in example.pairs if NO_RELATION not in pair.labels]
    gold = {(one, other): labels for one, other, labels in certain}
    gold |= {
        (other, one): frozenset(directed(label, reversed=not way) for label, way in labels)
        for one, other, labels in certain
    }
    spans = analysis.mentions.phrases.spans()
    candidates = pairs(analysis, arguments(analysis, range(len(spans)), entity_types), max_between)
    labelled = [pair for pair in candidates if (spans[pair.first], spans[pair.second]) in gold]
    firsts, seconds, _ = np.array(labelled, dtype=int).reshape(-1, 3).T
    evidence = analysis.relation_evidence(firsts, seconds)
    for pair, features, scores in zip(labelled, describe_pairs(analysis, labelled), evidence, strict=True):
        score_of = dict(zip(analysis.labels.relation_classes, scores.tolist(), strict=True))
        right = sorted(gold[spans[pair.first], spans[pair.second]] or [NO_RELATION])
        # Of several right labels, the one that the encoder finds likeliest is used.
        likeliest = right[int(np.argmax([score_of.get(label, -np.inf) for label in right]))]
        yield pair, Instance(document, features, scores, type_of(likeliest))


class Vocabulary(NamedTuple):
    """The columns and classes of a dataset."""

    features: tuple[str, ...]
    classes: tuple[Directed, ...]
    with_encoder: bool

    @classmethod
    def of(cls, data: Sequence[Instance], feature_set: str = WITH_ENCODER, least_count: int = 5) -> Self:
        families = FEATURE_SETS["+COMP" if feature_set == WITH_ENCODER else feature_set]
        counts = Counter(feature for instance in data for feature in instance.features)
        counts.update(feature for instance in data for word in instance.words for feature in word)
        families |= WORD_FAMILIES
        features = (
            name for name, count in counts.items() if count >= least_count and family_of(name) in families
        )
        classes = sorted({instance.label for instance in data} - {NO_RELATION})
        return cls(tuple(sorted(features)), (NO_RELATION, *classes), feature_set == WITH_ENCODER)

    def dataset(self, data: Sequence[Instance]) -> Dataset:
        """A label that is not among the classes becomes -1."""
        columns = {feature: index for index, feature in enumerate(self.features)}
        classes = {label: index for index, label in enumerate(self.classes)}
        vectors = pair_vectors(np.array([instance.evidence for instance in data], dtype=np.float64))
        return Dataset(
            bags=Bags(
                count_features((instance.features for instance in data), columns),
                vectors if self.with_encoder else vectors[:, :0],
                count_words((instance.words for instance in data), columns),
            ),
            labels=np.array([classes.get(instance.label, -1) for instance in data]),
            groups=np.array([instance.document for instance in data]),
            families=np.unique([family_of(feature) for feature in self.features], return_inverse=True)[1],
            classes=len(self.classes),
        )
