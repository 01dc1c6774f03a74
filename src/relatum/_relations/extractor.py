"""Relations between mentions, and from those, between entities."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.labels import Directed
from relatum._arrays import Floats
from relatum._corpus import is_symmetric, relation_type
from relatum._relations.candidates import Pair, arguments, pairs
from relatum._relations.features import count_features, describe_pairs, pair_vectors
from relatum._relations.medlda import Bags, MedLda

_BLOCK = 1024


class Statement(NamedTuple):
    """A relation between two mentions. Its label reads `TYPE.subtype`."""

    head: int
    label: str
    tail: int
    confidence: float


class Edge(NamedTuple):
    """A relation between two entities, with the label and confidence of its surest statement."""

    head: int
    label: str
    tail: int
    confidence: float
    statements: tuple[Statement, ...]


@dataclass(frozen=True)
class RelationModel:
    medlda: MedLda
    features: tuple[str, ...]
    classes: tuple[Directed, ...]
    """NO_RELATION, and then the types with their direction."""
    max_between: int
    min_confidence: float

    def edges(self, analysis: Analysis, entity_of: Mapping[int, int], min_confidence: float) -> list[Edge]:
        """The relations among the mentions that `entity_of` gives an entity."""
        candidates = (
            pair
            for pair in pairs(analysis, arguments(analysis, entity_of), self.max_between)
            if entity_of[pair.first] != entity_of[pair.second]
        )
        statements: list[Statement] = []
        while block := list(islice(candidates, _BLOCK)):
            statements += self._statements(analysis, block, min_confidence)
        return lift(statements, entity_of)

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return {feature: index for index, feature in enumerate(self.features)}

    def _statements(
        self, analysis: Analysis, block: Sequence[Pair], min_confidence: float
    ) -> Iterator[Statement]:
        firsts, seconds, _ = np.array(block).T
        evidence = analysis.relation_evidence(firsts, seconds)
        counts = count_features(describe_pairs(analysis, block), self._vocabulary)
        probabilities = self.medlda.probabilities(Bags(counts, pair_vectors(evidence)))
        for (first, second, _), row, encoder in zip(block, probabilities, evidence, strict=True):
            likeliest = 1 + int(row[1:].argmax())
            if row[likeliest] >= min_confidence:
                chosen = self.classes[likeliest]
                head, tail = (second, first) if chosen.reversed else (first, second)
                label = _with_subtype(chosen, analysis.labels.relation_classes, encoder)
                yield Statement(head, label, tail, float(row[likeliest]))


def type_of(label: Directed) -> Directed:
    return label._replace(label=relation_type(label.label))


def lift(statements: Sequence[Statement], entity_of: Mapping[int, int]) -> list[Edge]:
    """One edge per head, type and tail. A symmetric one has the earlier entity as its head."""
    grouped: defaultdict[tuple[int, int, str], list[Statement]] = defaultdict(list)
    for statement in statements:
        if is_symmetric(statement.label) and entity_of[statement.head] > entity_of[statement.tail]:
            statement = statement._replace(head=statement.tail, tail=statement.head)
        grouped[entity_of[statement.head], entity_of[statement.tail], relation_type(statement.label)].append(
            statement
        )
    edges = []
    for (head, tail, _), group in sorted(grouped.items()):
        surest = max(group, key=lambda statement: statement.confidence)
        edges.append(Edge(head, surest.label, tail, surest.confidence, tuple(group)))
    return edges


def _with_subtype(chosen: Directed, labels: Sequence[Directed], scores: Floats) -> str:
    """MedLDA decides type and direction. The encoder's own head picks among that type's subtypes."""
    subtypes = (index for index, label in enumerate(labels) if type_of(label) == chosen)
    return labels[max(subtypes, key=lambda index: scores[index])].label
