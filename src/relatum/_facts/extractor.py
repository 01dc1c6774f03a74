"""Relations between mentions, and from those, between entities."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from relatum._analysis.analysis import Analysis
from relatum._core.arrays import Bools, Floats
from relatum._core.corpus import is_symmetric, relation_type
from relatum._facts.bags import Bags, Classifier
from relatum._facts.candidates import ARGUMENT_TYPES, Pair, arguments, pairs
from relatum._facts.features import count_features, describe_pairs, pair_vectors
from relatum._facts.subtypes import refined
from relatum._network.labels import CHILD, PARENT, Directed

_BLOCK = 1024
_LEAST_SHARE_OF_THRESHOLD = 0.05
_INVERSE = {PARENT: CHILD, CHILD: PARENT}


class Statement(NamedTuple):
    """A relation between two mentions. Its label reads `TYPE`, `TYPE.subtype` or `TYPE.subtype.detail`."""

    head: int
    label: str
    tail: int
    confidence: float


class Edge(NamedTuple):
    """A relation between two entities, with the label and confidence of its most confident statement."""

    head: int
    label: str
    tail: int
    confidence: float
    statements: tuple[Statement, ...]


ArgumentTypes = Mapping[str, Sequence[tuple[str, str]]]
"""For each relation type, the (head, tail) entity types that it may join."""


@dataclass(frozen=True)
class RelationModel:
    classifier: Classifier
    features: tuple[str, ...]
    classes: tuple[Directed, ...]
    """NO_RELATION, and then the types with their direction."""
    max_between: int
    min_confidence: float
    argument_types: ArgumentTypes | None = None
    """Without them, any relation may join any of ACE's kinds of entity."""
    class_topics: Sequence[Sequence[float]] | None = None
    """For a topic model: each class's mean share of each topic in training."""

    def edges(self, analysis: Analysis, entity_of: Mapping[int, int], min_confidence: float) -> list[Edge]:
        """The relations among the mentions that `entity_of` gives an entity."""
        usable = arguments(analysis, entity_of, entity_types_in(self.argument_types))
        kind_of = analysis.entity_types(entity_of)
        candidates = (
            pair
            for pair in pairs(analysis, usable, self.max_between)
            if entity_of[pair.first] != entity_of[pair.second]
            and self._allowed[kind_of[pair.first], kind_of[pair.second]]
        )
        statements: list[Statement] = []
        while block := list(islice(candidates, _BLOCK)):
            statements += self._statements(analysis, block, kind_of, min_confidence)
        return lift(statements, entity_of)

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return {feature: index for index, feature in enumerate(self.features)}

    @cached_property
    def _allowed(self) -> defaultdict[tuple[str, str], list[int]]:
        """For the types of a first and a second mention, the classes that may relate them."""
        if self.argument_types is None:
            return defaultdict(lambda: list(range(1, len(self.classes))))
        allowed: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for index, (label, is_reversed) in enumerate(self.classes):
            for head, tail in self.argument_types.get(label, ()):
                allowed[(tail, head) if is_reversed else (head, tail)].append(index)
        return allowed

    def _statements(
        self, analysis: Analysis, block: Sequence[Pair], kind_of: Mapping[int, str], min_confidence: float
    ) -> Iterator[Statement]:
        firsts, seconds, _ = np.array(block).T
        evidence = analysis.relation_evidence(firsts, seconds)
        kept = self._worth_scoring(evidence, min_confidence)
        block, evidence = list(compress(block, kept)), evidence[kept]
        if not block:
            return
        probabilities = softmax(self.classifier.scores(self._bags(analysis, block, evidence)), axis=1)
        for (first, second, _), row, encoder in zip(block, probabilities.tolist(), evidence, strict=True):
            likeliest = max(self._allowed[kind_of[first], kind_of[second]], key=row.__getitem__)
            if row[likeliest] >= min_confidence:
                chosen = refined(self.classes[likeliest], analysis.labels.relation_classes, encoder)
                head, tail = (second, first) if chosen.reversed else (first, second)
                yield Statement(head, chosen.label, tail, row[likeliest])

    def _worth_scoring(self, evidence: Floats, min_confidence: float) -> Bools:
        """Most pairs are unrelated, and the encoder's head says so more cheaply than the classifier."""
        return np.asarray(-np.expm1(evidence[:, 0]) >= min_confidence * _LEAST_SHARE_OF_THRESHOLD)

    def _bags(self, analysis: Analysis, block: Sequence[Pair], evidence: Floats) -> Bags:
        return Bags(count_features(describe_pairs(analysis, block), self._vocabulary), pair_vectors(evidence))


def entity_types_in(argument_types: ArgumentTypes | None) -> frozenset[str]:
    if argument_types is None:
        return ARGUMENT_TYPES
    return frozenset(kind for allowed in argument_types.values() for pair in allowed for kind in pair)


def lift(statements: Sequence[Statement], entity_of: Mapping[int, int]) -> list[Edge]:
    """One edge per head, type and tail. A symmetric one has the earlier entity as its head."""
    grouped: defaultdict[tuple[int, int, str], list[Statement]] = defaultdict(list)
    for head, label, tail, confidence in statements:
        if is_symmetric(label) and entity_of[head] > entity_of[tail]:
            head, label, tail = tail, _INVERSE.get(label, label), head
        grouped[entity_of[head], entity_of[tail], relation_type(label)].append(
            Statement(head, label, tail, confidence)
        )
    edges = []
    for (head, tail, _), group in sorted(grouped.items()):
        best = max(group, key=lambda statement: statement.confidence)
        edges.append(Edge(head, best.label, tail, best.confidence, tuple(group)))
    return edges
