"""The facts that a stream has reported, so that each turn gives only the new ones."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from relatum._core.document import Evidence, Fact, FactEvidence, Relation, Span


class StatedFacts:
    """`ids` has the stream's id of each of a turn's entities, and `start` is where its text starts."""

    def __init__(self) -> None:
        self._stated: set[Hashable] = set()

    def new_facts(self, facts: Iterable[Fact], ids: Sequence[int], start: int) -> Iterator[Fact]:
        """A fact is also new if it has a qualifier that no earlier turn gave it."""
        for fact in (_in_turn(each, ids, start) for each in facts):
            key = (fact.subject, fact.predicate, fact.object, fact.status)
            details = {(key, each.role, each.value or each.text.lower()) for each in fact.qualifiers}
            if not self._stated.issuperset([key, *details]):
                self._stated.update([key, *details])
                yield fact

    def new_relations(
        self, relations: Iterable[Relation], ids: Sequence[int], start: int
    ) -> Iterator[Relation]:
        for relation in relations:
            head, tail = ids[relation.head], ids[relation.tail]
            if (key := ("relation", head, relation.type, tail, relation.status)) not in self._stated:
                self._stated.add(key)
                evidence = tuple(
                    Evidence(
                        head=_from(start, each.head),
                        tail=_from(start, each.tail),
                        sentence=_from(start, each.sentence),
                    )
                    for each in relation.evidence
                )
                yield replace(relation, head=head, tail=tail, evidence=evidence)


def _in_turn(fact: Fact, ids: Sequence[int], start: int) -> Fact:
    def entity(local: int | None) -> int | None:
        return None if local is None else ids[local]

    return replace(
        fact,
        subject=ids[fact.subject],
        object=entity(fact.object),
        source=entity(fact.source),
        qualifiers=tuple(
            replace(each, start=each.start - start, end=each.end - start, entity=entity(each.entity))
            for each in fact.qualifiers
        ),
        evidence=tuple(
            FactEvidence(
                subject=_from(start, each.subject),
                predicate=each.predicate and _from(start, each.predicate),
                object=each.object and _from(start, each.object),
                sentence=_from(start, each.sentence),
            )
            for each in fact.evidence
        ),
    )


def _from(start: int, span: Span) -> Span:
    return Span(span.start - start, span.end - start)
