"""From what each document claims to the facts of the graph."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from relatum._core.document import Document, Entity, Fact, Origin, Qualifier, Span, Status
from relatum._core.wording import named_in
from relatum._graph.graph import GraphEvidence, GraphFact, GraphNode, GraphQualifier, is_undirected
from relatum._graph.text import digest, one_line

_REPEATABLE = frozenset({"acquired", "has_stake_in", "sued", "visited", "won"})
"""The built-in predicates that can hold of one pair twice, at other times or for other amounts."""

NodeOf = Mapping[tuple[str, int], GraphNode]
"""By a document and the id of an entity in it."""


class _Remark(NamedTuple):
    """A qualifier whose entity is still that of its document."""

    qualifier: GraphQualifier
    entity: int | None


class Claim(NamedTuple):
    """A fact in one document."""

    document: str
    subject: int
    predicate: str
    object: int | None
    status: Status
    origin: Origin
    source: int | None
    remarks: tuple[_Remark, ...]
    evidence: tuple[GraphEvidence, ...]


def claims_in(label: str, document: Document, facts: Iterable[Fact]) -> Iterator[Claim]:
    entities = {entity.id: entity for entity in document.entities}
    sentence = cache(lambda span: one_line(document.text[span.start : span.end]))  # its facts share one copy
    for fact in facts:
        mentions: defaultdict[Span, set[Span]] = defaultdict(set)
        for each in fact.evidence:
            mentions[each.sentence] |= {span for span in (each.subject, each.object) if span} - {
                each.sentence
            }
        evidence = tuple(
            GraphEvidence(
                document=label,
                start=span.start,
                end=span.end,
                sentence=sentence(span),
                mentions=tuple(sorted(mentions[span])),
                confidence=float(fact.confidence),
                source=None if fact.source is None else one_line(entities[fact.source].name),
            )
            for span in mentions
        )
        yield Claim(
            document=label,
            subject=fact.subject,
            predicate=sys.intern(one_line(fact.predicate)),
            object=fact.object,
            status=fact.status,
            origin=fact.origin,
            source=fact.source,
            remarks=tuple(_remark(each, entities) for each in fact.qualifiers),
            evidence=evidence,
        )


def joined(claims: Iterable[Claim], node_of: NodeOf) -> list[GraphFact]:
    """One fact per subject, predicate, object and status, unless qualifiers tell occasions apart."""
    groups: defaultdict[tuple[str, str, str, str], list[Claim]] = defaultdict(list)
    for claim in claims:
        subject, other = _ends(claim, node_of)
        if subject is not other:  # the user's table can join two entities of one document
            groups[subject.id, claim.predicate, other.id if other else "", claim.status].append(claim)
    return [fact for key in sorted(groups) for fact in _facts(groups.pop(key), node_of)]


def _remark(qualifier: Qualifier, entities: Mapping[int, Entity]) -> _Remark:
    named = None if qualifier.entity is None else named_in(qualifier, entities[qualifier.entity])
    text, value = named.name if named else qualifier.text, qualifier.value and one_line(qualifier.value)
    worded = GraphQualifier(role=sys.intern(one_line(qualifier.role)), text=one_line(text), value=value)
    return _Remark(worded, named.id if named else None)


def _ends(claim: Claim, node_of: NodeOf) -> tuple[GraphNode, GraphNode | None]:
    subject = node_of[claim.document, claim.subject]
    other = None if claim.object is None else node_of[claim.document, claim.object]
    is_turned = other and other.id < subject.id and is_undirected(claim.predicate)
    return (other, subject) if other and is_turned else (subject, other)


def _facts(claims: Sequence[Claim], node_of: NodeOf) -> Iterator[GraphFact]:
    subject, other = _ends(claims[0], node_of)
    predicate, status, origin = claims[0].predicate, claims[0].status, min(each.origin for each in claims)
    evidence = sorted(
        (each for claim in claims for each in _evidence(claim, node_of)),
        key=lambda each: (each.document, each.start, each.end),
    )
    is_repeatable = origin != "built-in" or predicate in _REPEATABLE
    for occasion, statements in sorted(_by_occasion(evidence).items()) if is_repeatable else [((), evidence)]:
        yield GraphFact(
            id=f"edge-{digest(subject.id, predicate, other and other.id, status, occasion)}",
            subject=subject,
            predicate=predicate,
            object=other,
            status=status,
            origin=origin,
            confidence=max(each.confidence for each in statements),
            qualifiers=_distinct([qualifier for each in statements for qualifier in each.qualifiers]),
            evidence=tuple(statements),
        )


def _evidence(claim: Claim, node_of: NodeOf) -> Iterable[GraphEvidence]:
    """With the names that the whole graph uses."""
    if not claim.remarks and claim.source is None:
        return claim.evidence

    def node(entity: int | None) -> GraphNode | None:
        return None if entity is None else node_of.get((claim.document, entity))

    qualifiers = tuple(
        replace(qualifier, text=found.name, entity=found) if (found := node(entity)) else qualifier
        for qualifier, entity in claim.remarks
    )
    source = found.name if (found := node(claim.source)) else claim.evidence[0].source
    return (replace(each, qualifiers=qualifiers, source=source) for each in claim.evidence)


def _by_occasion(evidence: Sequence[GraphEvidence]) -> dict[tuple[tuple[str, str], ...], list[GraphEvidence]]:
    """Split by the roles on which statements disagree. One that is silent on them joins no side."""
    settled = [_settled(each.qualifiers) for each in evidence]
    fullest = _fullest_dates({values["time"] for values in settled if "time" in values})
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for values in settled:
        if "time" in values:
            values["time"] = fullest[values["time"]]
        for role, value in values.items():
            seen[role].add(value)
    occasions: defaultdict[tuple[tuple[str, str], ...], list[GraphEvidence]] = defaultdict(list)
    for each, values in zip(evidence, settled, strict=True):
        occasions[tuple(sorted(pair for pair in values.items() if len(seen[pair[0]]) > 1))].append(each)
    return occasions


def _settled(qualifiers: Iterable[GraphQualifier]) -> dict[str, str]:
    """By role, the values and entities. Mere wordings, such as "last year", conflict with nothing."""
    values: defaultdict[str, set[str]] = defaultdict(set)
    for each in qualifiers:
        if value := each.entity.id if each.entity else each.value:
            values[each.role].add(value)
    return {role: " ".join(sorted(found)) for role, found in values.items()}


def _fullest_dates(dates: set[str]) -> dict[str, str]:
    """Takes 2019 to 2019-03-05 if that is the only such day, and any other date to itself."""
    vague = {wider for date in dates for wider in _wider(date)}
    within: defaultdict[str, list[str]] = defaultdict(list)
    for date in dates - vague:
        for wider in _wider(date):
            within[wider].append(date)
    return {date: within[date][0] if len(within[date]) == 1 else date for date in dates}


def _wider(date: str) -> Iterator[str]:
    """The year and the month of an ISO date."""
    return (date[:index] for index, character in enumerate(date) if character == "-" and index)


def _distinct(qualifiers: Sequence[GraphQualifier]) -> tuple[GraphQualifier, ...]:
    """Each once, and no year or month beside a date within it."""
    vague = {wider for each in qualifiers if each.role == "time" for wider in _wider(each.value or "")}
    first: dict[tuple[str, str], GraphQualifier] = {}
    for each in qualifiers:
        if each.role != "time" or each.value not in vague:
            first.setdefault((each.role, each.value or each.text.casefold()), each)
    return tuple(first.values())
