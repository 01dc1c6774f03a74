"""From propositions, which count words and mentions, to facts, which count characters and entities."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from relatum._analysis.analysis import Analysis
from relatum._core.document import Entity, Fact, FactEvidence, Qualifier, Quote, Span
from relatum._core.predicates import is_symmetric_predicate
from relatum._facts.merging import merged
from relatum._facts.propositions import Modifier, Proposition
from relatum._facts.values import value_of
from relatum._pipeline.naming import character_span
from relatum._pipeline.rewrite import CONFIDENCE_DIGITS

_LEAST_SPEAKER = 0.5


@dataclass(frozen=True)
class FactAssembler:
    analysis: Analysis
    entity_of: Mapping[int, int]
    entities: Sequence[Entity]
    quotes: Sequence[Quote]

    def facts(self, propositions: Iterable[Proposition]) -> tuple[Fact, ...]:
        return merged(each for fact in map(self._fact, propositions) for each in self._of_members(fact))

    def _fact(self, proposition: Proposition) -> Fact:
        evidence, entity_of = self._evidence(proposition), self.entity_of
        source = proposition.source
        return Fact(
            subject=entity_of[proposition.subject],
            predicate=proposition.predicate,
            object=None if proposition.object is None else entity_of[proposition.object],
            status=proposition.status,
            source=self._speaker(evidence) if source is None else entity_of[source],
            origin=proposition.origin,
            symmetric=proposition.symmetric
            or (proposition.origin == "built-in" and is_symmetric_predicate(proposition.predicate)),
            confidence=round(proposition.probability, CONFIDENCE_DIGITS),
            qualifiers=tuple(map(self._qualifier, proposition.modifiers)),
            evidence=(evidence,),
        )

    def _of_members(self, fact: Fact) -> Iterator[Fact]:
        """What is said of "they" is said of each."""
        subjects = self.entities[fact.subject].members or (fact.subject,)
        objects = [None] if fact.object is None else self.entities[fact.object].members or (fact.object,)
        for subject, other in product(subjects, objects):
            if subject != other:
                yield replace(fact, subject=subject, object=other)

    def _qualifier(self, modifier: Modifier) -> Qualifier:
        words, span = self.analysis.words, character_span(self.analysis, modifier.words)
        return Qualifier(
            role=modifier.role,
            text=words.text[slice(*span)],
            start=span.start,
            end=span.end,
            entity=None if modifier.mention is None else self.entity_of[modifier.mention],
            value=value_of(modifier.role, words.shown(span)),
        )

    def _evidence(self, proposition: Proposition) -> FactEvidence:
        analysis, trigger = self.analysis, proposition.trigger
        subject, *others = (mention_extent(analysis, end) for end in proposition.ends)
        is_worded = trigger is not None and self._is_wording(trigger, proposition)
        return FactEvidence(
            subject=subject,
            predicate=character_span(analysis, Span(trigger, trigger + 1))
            if trigger is not None and is_worded
            else None,
            object=next(iter(others), None),
            sentence=sentences_of(analysis, proposition.ends),
        )

    def _is_wording(self, trigger: int, proposition: Proposition) -> bool:
        """The network picks a trigger even where no word states the fact, as in "Leeds, England"."""
        wordings = map(self.analysis.mentions.wordings.__getitem__, proposition.ends)
        is_an_end = any(each.form != "nominal" and trigger in range(*each.core) for each in wordings)
        return not is_an_end and any(map(str.isalpha, self.analysis.words.forms[trigger]))

    def _speaker(self, evidence: FactEvidence) -> int | None:
        """Of the innermost quotation around the statement."""
        spans = [span for span in (evidence.subject, evidence.predicate, evidence.object) if span]
        start, end = min(span.start for span in spans), max(span.start for span in spans)
        # Only a turn can hold other quotations.
        for quotes in (self.quotes, self._outermost):
            last = bisect_right(quotes, start, key=lambda quote: quote.start)
            if last and end < (quote := quotes[last - 1]).end:
                return quote.speaker if quote.confidence >= _LEAST_SPEAKER else None
        return None

    @cached_property
    def _outermost(self) -> list[Quote]:
        kept: list[Quote] = []
        for quote in self.quotes:
            if not kept or quote.start >= kept[-1].end:
                kept.append(quote)
        return kept


def mention_extent(analysis: Analysis, mention: int) -> Span:
    return character_span(analysis, analysis.mentions.phrases.span(mention))


def sentences_of(analysis: Analysis, mentions: Sequence[int]) -> Span:
    """In characters, from the first mention's sentence to the last's. Each cell of a table is a sentence."""
    heads = analysis.mentions.phrases.heads[list(mentions)]
    first, last = map(analysis.parse.sentence_around, (heads.min(), heads.max()))
    return analysis.words.characters(Span(first.start, last.end))
