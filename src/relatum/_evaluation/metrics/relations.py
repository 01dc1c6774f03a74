"""Precision, recall and F1 of relations between entities, per type."""

from collections import defaultdict
from collections.abc import Iterable

from relatum._core.corpus import Triple, is_symmetric, relation_type
from relatum._evaluation.metrics.counts import Counts, Mean, Score


class RelationScorer:
    """A relation is right if its type, entities and direction are. Subtypes are not scored."""

    def __init__(self) -> None:
        self._totals: defaultdict[str, Counts] = defaultdict(Counts)

    def add(self, key: Iterable[Triple], response: Iterable[Triple]) -> None:
        """Score one document. Both sides must number its entities alike."""
        key = list(key)
        # The key decides whether direction matters: "A near B" is found by "B PHYS A" of any subtype.
        undirected = {_unordered(fact) for fact in key if is_symmetric(fact.label)}

        def edges(facts: Iterable[Triple]) -> set[Triple]:
            return {
                _unordered(fact)
                if _unordered(fact) in undirected or is_symmetric(relation_type(fact.label))
                else fact._replace(label=relation_type(fact.label))
                for fact in facts
            }

        expected, predicted = edges(key), edges(response)
        for edge in expected | predicted:
            in_key, in_response = edge in expected, edge in predicted
            self._totals[edge.label] += Counts.of_matches(in_key and in_response, in_key, in_response)

    def scores(self) -> dict[str, Score]:
        by_type = dict(sorted(self._totals.items()))
        return {**by_type, "micro": sum(by_type.values(), Counts()), "macro": Mean(tuple(by_type.values()))}


def _unordered(fact: Triple) -> Triple:
    return Triple(min(fact.head, fact.tail), relation_type(fact.label), max(fact.head, fact.tail))
