"""From what each document claims to the facts of the graph."""

import marshal
import sys
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple, cast

from relatum._core.document import Document, Entity, Fact, Origin, Qualifier, Span, Status
from relatum._core.wording import named_in
from relatum._graph.graph import GraphEvidence, GraphFact, GraphNode, GraphQualifier
from relatum._graph.text import digest, one_line

_REPEATABLE = frozenset({"acquired", "has_stake_in", "sued", "visited", "won"})
"""The built-in predicates that can hold of one pair twice, at other times or for other amounts."""

NodeOf = Mapping[int, GraphNode]
"""By the id of an entity in one document."""

_Words = tuple[str, int | None]
"""With the id of the entity that they name, whose node may have a fuller name."""
_Qualifier = tuple[str, _Words, str | None]
_Sentence = tuple[int, int, str, bytes]
"""Its start, its end, its text and the offsets of the mentions in it."""


class _Claim(NamedTuple):
    """A fact in one document, in built-in types alone."""

    subject: int
    predicate: str
    object: int | None
    status: Status
    origin: Origin
    symmetric: bool
    confidence: float
    source: _Words | None
    qualifiers: tuple[_Qualifier, ...]
    sentences: tuple[_Sentence, ...]


class _Triple(NamedTuple):
    subject: str
    predicate: str
    object: str
    """Empty for none."""
    status: Status
    origin: Origin
    symmetric: bool


def packed_claims(document: Document, facts: Iterable[Fact]) -> bytes:
    """All that the graph needs of these facts, small enough to wait for every other document."""
    entities = {entity.id: entity for entity in document.entities}
    text_of = cache(lambda span: one_line(document.text[span.start : span.end]))  # one copy for all its facts

    def claim(fact: Fact) -> _Claim:
        mentions: defaultdict[Span, set[Span]] = defaultdict(set)
        for each in fact.evidence:
            mentions[each.sentence] |= {*filter(None, (each.subject, each.object))} - {each.sentence}
        return _Claim(
            subject=fact.subject,
            predicate=sys.intern(one_line(fact.predicate)),  # `marshal` keeps it so
            object=fact.object,
            status=cast(Status, sys.intern(fact.status)),
            origin=cast(Origin, sys.intern(fact.origin)),
            symmetric=bool(fact.symmetric),
            confidence=float(fact.confidence),
            source=None if fact.source is None else (one_line(entities[fact.source].name), fact.source),
            qualifiers=tuple(_qualifier(each, entities) for each in fact.qualifiers),
            sentences=tuple(
                (int(span.start), int(span.end), text_of(span), array("I", chain(*sorted(inside))).tobytes())
                for span, inside in mentions.items()
            ),
        )

    return zlib.compress(marshal.dumps([tuple(claim(fact)) for fact in facts]))


def joined(
    documents: Iterable[tuple[str, bytes, NodeOf]], nodes: Mapping[str, GraphNode]
) -> Iterator[GraphFact]:
    """One fact per subject, predicate, object and status, unless qualifiers tell occasions apart."""
    groups: defaultdict[_Triple, list[GraphEvidence]] = defaultdict(list)
    for label, claims, node_of in documents:
        for claim in map(_Claim._make, marshal.loads(zlib.decompress(claims))):
            triple = _triple(claim, node_of)
            if triple.subject != triple.object:  # the user's table can join two entities of one document
                groups[triple] += _evidence(label, claim, node_of)
    triples = sorted(groups, reverse=True)
    while triples:
        triple = triples.pop()
        yield from _facts(triple, groups.pop(triple), nodes)


def _qualifier(qualifier: Qualifier, entities: Mapping[int, Entity]) -> _Qualifier:
    named = None if qualifier.entity is None else named_in(qualifier, entities[qualifier.entity])
    words = (one_line(named.name), named.id) if named else (one_line(qualifier.text), None)
    return sys.intern(one_line(qualifier.role)), words, qualifier.value and one_line(qualifier.value)


def _triple(claim: _Claim, node_of: NodeOf) -> _Triple:
    subject, other = node_of[claim.subject].id, "" if claim.object is None else node_of[claim.object].id
    if other and other < subject and claim.symmetric:
        subject, other = other, subject
    return _Triple(subject, claim.predicate, other, claim.status, claim.origin, claim.symmetric)


def _evidence(label: str, claim: _Claim, node_of: NodeOf) -> Iterator[GraphEvidence]:
    def named(text: str, entity: int | None) -> tuple[str, GraphNode | None]:
        node = None if entity is None else node_of.get(entity)
        return node.name if node else text, node

    qualifiers = tuple(
        GraphQualifier(role=role, text=text, value=value, entity=node)
        for role, words, value in claim.qualifiers
        for text, node in [named(*words)]
    )
    for start, end, sentence, offsets in claim.sentences:
        yield GraphEvidence(
            document=label,
            start=start,
            end=end,
            sentence=sentence,
            confidence=claim.confidence,
            source=named(*claim.source)[0] if claim.source else None,
            qualifiers=qualifiers,
            _offsets=offsets,
        )


def _facts(
    triple: _Triple, evidence: list[GraphEvidence], nodes: Mapping[str, GraphNode]
) -> Iterator[GraphFact]:
    evidence.sort(key=lambda each: (each.document, each.start, each.end))
    is_repeatable = triple.origin != "built-in" or triple.predicate in _REPEATABLE
    for occasion, statements in sorted(_by_occasion(evidence).items()) if is_repeatable else [((), evidence)]:
        yield GraphFact(
            id=f"edge-{digest(*triple, occasion)}",
            subject=nodes[triple.subject],
            predicate=triple.predicate,
            object=nodes.get(triple.object),
            status=triple.status,
            origin=triple.origin,
            symmetric=triple.symmetric,
            confidence=max(each.confidence for each in statements),
            qualifiers=_distinct([qualifier for each in statements for qualifier in each.qualifiers]),
            evidence=tuple(statements),
        )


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
