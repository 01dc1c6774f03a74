"""Between facts and relations, which are the same facts under ACE's labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from relatum._core.corpus import is_symmetric
from relatum._core.document import HOLDING, Evidence, Fact, FactEvidence, Relation
from relatum._core.predicates import Oriented, ace_relation, is_symmetric_predicate, predicate_of

T = TypeVar("T")


def relations_of(facts: Iterable[Fact], entity_types: Mapping[int, str]) -> tuple[Relation, ...]:
    """One per head, type and tail, labelled by its surest fact. An asserted fact goes before a former one."""
    grouped: defaultdict[tuple[int, int, str], list[Relation]] = defaultdict(list)
    for fact in facts:
        if relation := _as_relation(fact, entity_types):
            grouped[relation.head, relation.tail, relation.type].append(relation)
    return tuple(_merged(group) for _, group in sorted(grouped.items()))


def facts_of(relations: Iterable[Relation], entity_types: Mapping[int, str]) -> tuple[Fact, ...]:
    """For records of schema 1, corpora, and models that find only relations.

    A label that no built-in predicate answers to becomes a user's predicate of that name.
    """
    grouped: defaultdict[tuple[int, str, int | None, str], list[Fact]] = defaultdict(list)
    for fact in _as_facts(relations, entity_types):
        grouped[fact.subject, fact.predicate, fact.object, fact.status].append(fact)
    return tuple(
        replace(
            max(group, key=lambda fact: fact.confidence),
            evidence=tuple(dict.fromkeys(each for fact in group for each in fact.evidence)),
        )
        for group in grouped.values()
    )


def _as_relation(fact: Fact, entity_types: Mapping[int, str]) -> Relation | None:
    if fact.origin != "built-in" or fact.status not in HOLDING or fact.object is None:
        return None
    if not (found := ace_relation(fact.predicate, entity_types[fact.subject], entity_types[fact.object])):
        return None
    label, is_reversed = found
    if is_symmetric(label) and fact.subject > fact.object:
        label, is_reversed = label.replace(".parent", ".child"), True
    kind, subtype, *detail = label.split(".")
    head, tail = _ordered(fact.subject, fact.object, is_reversed)
    mentions = [
        (_ordered(each.subject, each.object, is_reversed), each.sentence)
        for each in fact.evidence
        if each.object
    ]
    return Relation(
        head=head,
        tail=tail,
        type=kind,
        subtype=subtype,
        detail=next(iter(detail), None),
        status=fact.status,
        confidence=fact.confidence,
        evidence=tuple(Evidence(head=one, tail=other, sentence=where) for (one, other), where in mentions),
    )


def _merged(group: list[Relation]) -> Relation:
    best = max(group, key=lambda relation: (relation.status == "asserted", relation.confidence))
    evidence = (each for relation in group if relation.status == best.status for each in relation.evidence)
    return replace(best, evidence=tuple(dict.fromkeys(evidence)))


def _as_facts(relations: Iterable[Relation], entity_types: Mapping[int, str]) -> Iterator[Fact]:
    for relation in relations:
        label = ".".join(filter(None, (relation.type, relation.subtype, relation.detail)))
        built_in = predicate_of(label, entity_types[relation.head], entity_types[relation.tail])
        predicate, is_reversed = built_in or Oriented(label)
        subject, other = _ordered(relation.head, relation.tail, is_reversed)
        mentions = [
            (_ordered(each.head, each.tail, is_reversed), each.sentence) for each in relation.evidence
        ]
        yield Fact(
            subject=subject,
            predicate=predicate,
            object=other,
            status=relation.status,
            origin="built-in" if built_in else "user",
            symmetric=is_symmetric_predicate(predicate),
            confidence=relation.confidence,
            evidence=tuple(
                FactEvidence(subject=first, object=second, sentence=where)
                for (first, second), where in mentions
            ),
        )


def _ordered(one: T, other: T, is_reversed: bool) -> tuple[T, T]:
    return (other, one) if is_reversed else (one, other)
