"""Fitting the relation model on labelled pairs that the encoder did not train on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from relatum._analysis.analysis import Analyser
from relatum._analysis.labels import NO_RELATION, Directed, directed
from relatum._analysis.words import Words
from relatum._arrays import Floats
from relatum._relations.candidates import arguments, pairs
from relatum._relations.extractor import RelationModel, type_of
from relatum._relations.features import count_features, describe_pairs, family_of, pair_vectors
from relatum._relations.medlda import Bags
from relatum._training.examples import Example
from relatum._training.medlda import LabelledBags, MedLdaTrainer

_LEAST_FEATURE_COUNT = 5
_VALIDATE_ONE_IN = 5


class Instance(NamedTuple):
    document: int
    features: list[str]
    vector: Floats
    label: Directed


def instances(analyser: Analyser, examples: Iterable[Example], max_between: int) -> Iterator[Instance]:
    """The labelled pairs that inference would also consider."""
    for document, example in enumerate(examples):
        gold = {(one, other): labels for one, other, labels in example.pairs}
        gold |= {
            (other, one): frozenset(directed(label, reversed=not way) for label, way in labels)
            for one, other, labels in example.pairs
        }
        if not gold:
            continue
        words = Words.from_sentences(example.words, example.sentences)
        analysis = analyser.analyse(
            words, analyser.reader.labels.schemes[0], 1.0, given={span for span, _ in gold}
        )
        spans, classes = analysis.mentions.phrases.spans(), analysis.labels.relation_classes
        candidates = pairs(analysis, arguments(analysis, range(len(spans))), max_between)
        labelled = [pair for pair in candidates if (spans[pair.first], spans[pair.second]) in gold]
        firsts, seconds, _ = np.array(labelled, dtype=int).reshape(-1, 3).T
        evidence = analysis.relation_evidence(firsts, seconds)
        for pair, features, vector, scores in zip(
            labelled, describe_pairs(analysis, labelled), pair_vectors(evidence), evidence, strict=True
        ):
            right = [
                classes.index(label) for label in gold[spans[pair.first], spans[pair.second]] or [NO_RELATION]
            ]
            # MedLDA takes one label, so of several right ones the encoder's favourite stands.
            yield Instance(document, features, vector, type_of(classes[right[scores[right].argmax()]]))


def fit_relations(
    data: Sequence[Instance], trainer: MedLdaTrainer, max_between: int, min_confidence: float
) -> RelationModel:
    frequencies = Counter(feature for instance in data for feature in instance.features)
    features = tuple(
        sorted(feature for feature, count in frequencies.items() if count >= _LEAST_FEATURE_COUNT)
    )
    families = np.unique([family_of(feature) for feature in features], return_inverse=True)[1]
    classes = (NO_RELATION, *sorted({instance.label for instance in data} - {NO_RELATION}))
    vocabulary = {feature: index for index, feature in enumerate(features)}
    everything = LabelledBags(
        Bags(
            count_features((instance.features for instance in data), vocabulary),
            np.array([instance.vector for instance in data], dtype=np.float64),
        ),
        np.array([classes.index(instance.label) for instance in data]),
    )
    validates = np.array([instance.document % _VALIDATE_ONE_IN == 0 for instance in data])
    medlda = trainer.fit(everything.select(~validates), everything.select(validates), families, len(classes))
    return RelationModel(medlda, features, classes, max_between, min_confidence)
