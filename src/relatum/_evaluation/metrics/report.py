"""Comparing annotations document by document, and the scores that result."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from relatum._core.corpus import AnnotatedText, Chain, Triple
from relatum._core.document import Span
from relatum._core.errors import InputError
from relatum._evaluation.metrics.annotation import Annotation
from relatum._evaluation.metrics.coreference import CoreferenceScorer, distinct_chains, match_heads
from relatum._evaluation.metrics.counts import Score
from relatum._evaluation.metrics.gap import GapScorer
from relatum._evaluation.metrics.mistakes import DocumentMistakes, find_mistakes
from relatum._evaluation.metrics.pronouns import Comparison, PronounScorer, paired_bootstrap
from relatum._evaluation.metrics.relations import RelationScorer

Match = Literal["exact", "head"]


@dataclass
class Report:
    """Totals over documents. A kind of score is None until a document has its labels."""

    match: Match = "exact"
    singletons: bool = True
    documents: int = 0
    mistakes: list[DocumentMistakes] | None = None
    """Given a list, `compare` adds each document's coreference mistakes to it."""
    coreference: CoreferenceScorer | None = field(default=None, init=False)
    relations: RelationScorer | None = field(default=None, init=False)
    gap: GapScorer | None = field(default=None, init=False)
    pronouns: PronounScorer | None = field(default=None, init=False)
    versus: tuple[str, Comparison] | None = field(default=None, init=False)

    def compare(self, key: Annotation, response: Annotation) -> None:
        """Add the scores for coreference, and for relations if both sides can hold them."""
        if key.length != response.length:
            raise InputError(f"document {key.id!r} does not have the same text in the key and the response")
        # Singletons go before heads are matched, so that one cannot take the match of a mention that counts.
        expected, predicted = (
            distinct_chains(side.chains, singletons=self.singletons) for side in (key, response)
        )
        matches = self._matches(key, expected, response, predicted)
        self.coreference = self.coreference or CoreferenceScorer()
        matched = [[matches.get(span, span) for span in chain] for chain in predicted]
        self.coreference.add(expected, matched)
        if self.mistakes is not None:
            self.mistakes.append(DocumentMistakes(key, find_mistakes(expected, matched)))
        if key.facts is not None and response.facts is not None:
            entity = _align_entities(
                key.chains, response.chains, self._matches(key, key.chains, response, response.chains)
            )
            self.add_relations(
                key.facts, (Triple(entity[head], label, entity[tail]) for head, label, tail in response.facts)
            )

    def add_relations(self, key: Iterable[Triple], response: Iterable[Triple]) -> None:
        self.relations = self.relations or RelationScorer()
        self.relations.add(key, response)

    def add_gap(self, pronoun: str, *, expected: bool, predicted: bool) -> None:
        self.gap = self.gap or GapScorer()
        self.gap.add(pronoun, expected=expected, predicted=predicted)

    def add_pronouns(self, text: AnnotatedText, antecedents: Mapping[Span, Span]) -> None:
        self.pronouns = self.pronouns or PronounScorer()
        self.pronouns.add(text, antecedents)

    def compare_pronouns(self, name: str, other: "Report") -> None:
        if not (self.pronouns and other.pronouns):
            raise InputError("comparing pronoun resolvers needs a CoNLL-U or CoNLL-2012 corpus")
        self.versus = name, paired_bootstrap(self.pronouns.third_person, other.pronouns.third_person)

    def sections(self) -> dict[str, dict[str, Score]]:
        scorers = {"coreference": self.coreference, "relations": self.relations, "gap": self.gap}
        return {name: scorer.scores() for name, scorer in scorers.items() if scorer}

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            "documents": self.documents,
            "match": self.match,
            "singletons": self.singletons,
        }
        for section, scores in self.sections().items():
            record[section] = {
                name: {
                    "precision": float(score.precision),
                    "recall": float(score.recall),
                    "f1": float(score.f1),
                }
                for name, score in scores.items()
            }
        if self.pronouns:
            record["pronouns"] = {
                name: {"success_rate": tally.rate, "count": tally.total}
                for name, tally in self.pronouns.tallies().items()
            }
        if self.versus:
            record["versus"] = {"resolver": self.versus[0], **self.versus[1]._asdict()}
        return record | ({"gap_bias": self.gap.bias()} if self.gap else {})

    def _matches(
        self,
        key: Annotation,
        expected: Iterable[Iterable[Span]],
        response: Annotation,
        predicted: Iterable[Iterable[Span]],
    ) -> dict[Span, Span]:
        if self.match == "exact":
            return {}
        if key.heads is None or response.heads is None:
            raise InputError(f"document {key.id!r} has no heads or trees to match on; use --match exact")
        return match_heads(
            {span: key.heads[span] for chain in expected for span in chain},
            {span: response.heads[span] for chain in predicted for span in chain},
        )


def _align_entities(
    key: Sequence[Chain], response: Sequence[Chain], matches: Mapping[Span, Span]
) -> list[int]:
    """For each response entity, the key entity that has most of its mentions, or else a number of its own."""
    entity_of = {span: entity for entity, chain in enumerate(key) for span in chain}
    aligned = []
    for index, chain in enumerate(response):
        votes = Counter(entity_of[match] for span in chain if (match := matches.get(span, span)) in entity_of)
        aligned.append(votes.most_common(1)[0][0] if votes else len(key) + index)
    return aligned
