"""Relations that a table states: between the subject of a row and its other cells, as their headers say."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from relatum._analysis.analysis import Analysis
from relatum._core.predicates import predicate_of
from relatum._facts.extractor import Edge, Statement, lift
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents
from relatum._text.headers import Meaning

_EXPLICIT_CONFIDENCE, _IMPLIED_CONFIDENCE = 0.95, 0.75
"""Set by rule: no corpus labels the relations in tables."""


def table_propositions(referents: Referents) -> Iterator[Proposition]:
    for (head, label, tail, confidence), meaning in _statements(referents.analysis, referents.entity_of):
        if found := predicate_of(label, referents.kind(head), referents.kind(tail)):
            subject, other = (tail, head) if found.reversed else (head, tail)
            yield Proposition(subject, meaning.predicate or found.label, other, "built-in", confidence)


def with_table_edges(
    edges: Sequence[Edge], analysis: Analysis, entity_of: Mapping[int, int], min_confidence: float
) -> list[Edge]:
    stated = [each for each, _ in _statements(analysis, entity_of) if each.confidence >= min_confidence]
    if not stated:
        return list(edges)
    return lift([*(statement for edge in edges for statement in edge.statements), *stated], entity_of)


def _statements(analysis: Analysis, entity_of: Mapping[int, int]) -> Iterator[tuple[Statement, Meaning]]:
    words, mentions, labels = analysis.words, analysis.mentions, analysis.labels
    mention_at = {mentions.phrases.span(mention): mention for mention in entity_of} if words.tables else {}
    kinds = [labels.entity_kinds[kind] for kind in mentions.types.argmax(axis=1).tolist()]
    for columns, subject_column, _ in words.tables:
        if subject_column is None:
            continue
        for column in columns:
            rows = zip(columns[subject_column].names, column.names, strict=True) if column.meanings else ()
            for pair in (pair for row in rows for pair in product(*row)):
                subject, value = (mention_at.get(words.covering(name)) for name in pair)
                if subject is None or value is None or entity_of[subject] == entity_of[value]:
                    continue
                for meaning in column.meanings:
                    # A model that was adapted to other relations does not get these.
                    if (meaning.subject, meaning.value) == (
                        kinds[subject],
                        kinds[value],
                    ) and meaning.label in labels.relations:
                        head, tail = (value, subject) if meaning.value_is_head else (subject, value)
                        confidence = _EXPLICIT_CONFIDENCE if meaning.is_explicit else _IMPLIED_CONFIDENCE
                        yield Statement(head, meaning.label, tail, confidence), meaning
