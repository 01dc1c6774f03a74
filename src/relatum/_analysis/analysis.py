"""Everything that the papers' models need to know about a text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from relatum._analysis.antecedents import PairDescriber
from relatum._analysis.extents import LEAST_EXTENT_PROBABILITY, rescored
from relatum._analysis.fact_scores import FactScores
from relatum._analysis.layout_mentions import with_layout_spans, with_layout_types
from relatum._analysis.links import Linker, Links
from relatum._analysis.mentions import Mentions, describe_mentions
from relatum._analysis.phrases import without_rivals
from relatum._analysis.reader import Reader, Reading
from relatum._analysis.speakers import Identities, identify_speakers
from relatum._analysis.syntax import Parse
from relatum._analysis.whole_names import with_missed_names, with_surnames_as_people, with_whole_names
from relatum._analysis.wording import Wording
from relatum._core.arrays import Floats, Ints
from relatum._core.document import Span
from relatum._network.fact_heads import FactHeads
from relatum._network.heads import Heads
from relatum._network.labels import Labels, tagged_names
from relatum._network.rows import log_softmax, row_slices
from relatum._text.lexemes import Lexemes, LexemeTable
from relatum._text.words import Words

_BLOCK = 128
"""Pairs that are scored at a time, which bounds the memory of intermediate arrays."""


@dataclass(frozen=True)
class Analysis:
    words: Words
    parse: Parse
    lexemes: Lexemes
    mentions: Mentions
    labels: Labels
    scheme: str
    _reading: Reading
    _heads: Heads

    def with_undetected_names(self) -> Self:
        """With a last mention for each tagged name in which none has its head. Only relations can use it."""
        taken = set(self.mentions.phrases.heads.tolist())
        names = [name for name in tagged_names(self._reading.name_tags) if taken.isdisjoint(range(*name))]
        if not names:
            return self
        found = describe_mentions(
            dict.fromkeys(names, 0.0), self.words.forms, self._reading, self.lexemes, self._heads, self.labels
        )
        wordings = (
            each if each.form == "name" else Wording("name", name)
            for each, name in zip(found.wordings, names, strict=True)
        )
        return replace(self, mentions=self.mentions.followed_by(replace(found, wordings=tuple(wordings))))

    def entity_types(self, entity_of: Mapping[int, int]) -> dict[int, str]:
        """Each mention's entity's type, which all its mentions decide together."""
        _, rows = np.unique(np.fromiter(entity_of.values(), dtype=int), return_inverse=True)
        votes = np.zeros((len(rows), len(self.labels.entity_types)))
        np.add.at(votes, rows, self.mentions.types[list(entity_of)].astype(float))
        kinds = (self.labels.entity_types[kind] for kind in votes.argmax(axis=1)[rows].tolist())
        return dict(zip(entity_of, kinds, strict=True))

    @cached_property
    def speakers(self) -> Identities:
        """Which of `words.speakers` each mention is, or cannot be."""
        return identify_speakers(self, self.words.speakers)

    @property
    def attention(self) -> Floats:
        return self._reading.attention

    @cached_property
    def links(self) -> Links:
        describer = PairDescriber(self.mentions.phrases, self.parse, self.lexemes)
        scheme = self.labels.schemes.index(self.scheme)
        return Linker(self._heads, describer, self.mentions, self.attention, scheme).links()

    @cached_property
    def fact_scores(self) -> FactScores | None:
        """None if the model has no heads for facts."""
        if not self.labels.predicates:
            return None
        return FactScores(FactHeads(self._heads), self._reading.vectors, self.parse)

    def relation_evidence(self, firsts: Ints, seconds: Ints) -> Floats:
        """The encoder's log probability of each of `Labels.relation_classes`, for pairs of mentions.

        Each pair shares a sentence and has its heads in order.
        """
        first_heads, second_heads = self.mentions.phrases.heads[[firsts, seconds]]
        vectors = np.empty((len(firsts), self._heads.relation_width), dtype=np.float32)
        for block in row_slices(len(firsts), _BLOCK):
            start = self.parse.sentence_around(first_heads[block].min()).start
            words = slice(start, self.parse.sentence_around(second_heads[block].max()).end)
            vectors[block] = self._heads.relation_vectors(
                self._reading.vectors[words],
                first_heads[block] - start,
                second_heads[block] - start,
                self.parse.opens_sentence[words],
            )
        return log_softmax(self._heads.relation_scores(vectors))


@dataclass(frozen=True)
class Analyser:
    reader: Reader
    lexemes: LexemeTable

    def analyse(
        self,
        words: Words,
        scheme: str,
        least_probability: float,
        given: Iterable[Span] | None = None,
        extent_weights: Mapping[str, float] | None = None,
    ) -> Analysis:
        """Analyse with the mentions that are `given`, or else those of at least `least_probability`."""
        heads, labels = self.reader.heads, self.reader.labels
        floor = LEAST_EXTENT_PROBABILITY if given is None else 1.0
        reading = self.reader.read(words, labels.schemes.index(scheme), floor)
        lexemes = self.lexemes.look_up(words.forms)
        if given is None:
            if extent_weights:
                reading = rescored(reading, words.forms, lexemes, extent_weights)
            pooled = without_rivals(with_whole_names(reading.spans, reading), reading.parse, lexemes)
            if scheme == "gum":  # the others leave out some types, or appositions
                pooled = with_missed_names(pooled, words.forms, reading)
            probabilities = {span: each for span, each in pooled.items() if each >= least_probability}
            probabilities = with_layout_spans(probabilities, words)
        else:
            probabilities = dict.fromkeys(given, 1.0)
        mentions = describe_mentions(probabilities, words.forms, reading, lexemes, heads, labels)
        mentions = with_surnames_as_people(mentions, words.forms, labels.entity_kinds)
        mentions = replace(with_layout_types(mentions, words, labels.entity_kinds), given=given is not None)
        return Analysis(
            words, reading.parse, lexemes, mentions, labels, scheme, reading._replace(spans={}), heads
        )
