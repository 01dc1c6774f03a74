"""Who speaks to whom and who appears with whom, as facts, so that they merge and are written as those are."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, groupby, pairwise

from relatum._core.document import Document, Entity, Fact, FactEvidence, Mention, Span
from relatum._graph.graph import APPEARS_WITH, SPEAKS_TO
from relatum._graph.names import PERSONAL_TYPES
from relatum._text.layout import lay_out

_LONGEST_PASSAGE = 2000
"""In characters. A longer paragraph is cut between sentences."""
_LARGEST_CAST = 20
"""A passage with more entities is a list, which is cut so that its pairs do not grow quadratically."""
_PASSAGE = re.compile(
    rf".{{1,{_LONGEST_PASSAGE}}}(?:\Z|(?<=[.!?])[\"'”’]?\s+)|.{{{_LONGEST_PASSAGE}}}", re.DOTALL
)

_Appearance = tuple[Mention, int]
"""A mention, and the id of its entity."""


def speeches(document: Document) -> Iterator[Fact]:
    """A fact for each quotation whose speaker and addressee are known."""
    for quote in document.quotes:
        if quote.speaker is not None and quote.addressee is not None:
            words = Span(quote.start, quote.end)
            yield Fact(
                subject=quote.speaker,
                predicate=SPEAKS_TO,
                object=quote.addressee,
                origin="open",
                confidence=quote.confidence,
                evidence=(FactEvidence(subject=words, object=None, sentence=words),),
            )


def cooccurrences(document: Document, types: Collection[str], *, unnamed: bool) -> Iterator[Fact]:
    """A fact for each paragraph and pair of entities in it. A pronoun counts as an appearance."""
    cast = [
        entity
        for entity in document.entities
        if entity.type in (types or PERSONAL_TYPES) and (unnamed or entity.aliases) and not entity.members
    ]
    for passage, appearances in _by_passage(document.text, cast):
        for (one, subject), (other, partner) in combinations(appearances, 2):
            mentions = Span(one.start, one.end), Span(other.start, other.end)
            yield Fact(
                subject=subject,
                predicate=APPEARS_WITH,
                object=partner,
                origin="open",
                symmetric=True,
                confidence=min(one.confidence, other.confidence),
                evidence=(FactEvidence(subject=mentions[0], object=mentions[1], sentence=passage),),
            )


def _by_passage(text: str, cast: Sequence[Entity]) -> Iterator[tuple[Span, list[_Appearance]]]:
    """Each passage with the surest mention of each entity in it."""
    passages = list(_passages(text))
    starts = [passage.start for passage in passages]
    appearances = [(mention, entity.id) for entity in cast for mention in entity.mentions]
    appearances.sort(key=lambda each: each[0].head)
    for after, group in groupby(appearances, lambda each: bisect_right(starts, each[0].head.start)):
        surest: dict[int, Mention] = {}
        for mention, entity in group:
            if mention.confidence > surest.setdefault(entity, mention).confidence:
                surest[entity] = mention
        present = [(mention, entity) for entity, mention in surest.items()]
        for first in range(0, len(present) if after else 0, _LARGEST_CAST):
            yield passages[after - 1], present[first : first + _LARGEST_CAST]


def _passages(text: str) -> Iterator[Span]:
    starts = [block.start for block in lay_out(text).blocks]
    for start, end in pairwise([*starts, len(text)]):
        for match in _PASSAGE.finditer(text, start, end):
            yield Span(match.start(), match.start() + len(match[0].rstrip()))
