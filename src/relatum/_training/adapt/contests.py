"""What each last layer has to decide in a labelled document."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.special import expit

from relatum._analysis.analysis import Analyser
from relatum._analysis.antecedents import CANDIDATES
from relatum._analysis.phrases import Phrases, all_spans
from relatum._analysis.reader import Reading
from relatum._core.arrays import Bools, Floats
from relatum._core.document import Span
from relatum._network.features import PairFeatures
from relatum._network.heads import Heads
from relatum._network.labels import NO_RELATION, directed
from relatum._text.lexemes import Lexemes
from relatum._training.adapt.corpus import mentions_of, words_of
from relatum._training.adapt.detector import SpanSample
from relatum._training.adapt.regression import Contests
from relatum._training.coreference import Labelled
from relatum._training.examples import Example

_SENTENCES_AT_A_TIME = 16
_PAIRS_AT_A_TIME = 256
_LIKELY = 0.5
_LEAST_SPAN_RATE = 0.02
_SPAN_RATE_PER_PROBABILITY = 5


@dataclass(frozen=True)
class GoldContests:
    """Those that depend on no other decision. Each method draws a `share` of its contests."""

    example: Example
    analyser: Analyser
    exposing: Heads
    random: np.random.Generator

    def spans(self, share: float, *, singletons_marked: bool) -> Iterator[SpanSample]:
        """Mention or not. Few of the many spans that plainly are not get drawn."""
        if not self.example.coreference:
            return
        reading, gold = self._reading, set(mentions_of(self.example))
        if not singletons_marked:
            gold |= self._likely_singletons(gold)
        bounds = reading.parse.sentence_bounds
        for first in range(0, len(bounds) - 1, _SENTENCES_AT_A_TIME):
            some = bounds[first : first + _SENTENCES_AT_A_TIME + 1]
            stored = reading.vectors[some[0] : some[-1]]
            vectors = stored.astype(np.float32)
            starts, ends = all_spans(some - some[0])
            spans = zip((starts + some[0]).tolist(), (ends + some[0]).tolist(), strict=True)
            is_mention = np.array([span in gold for span in spans])
            probabilities = expit(self.analyser.reader.heads.span_scores(vectors, starts, ends)[:, 0])
            rates = (_SPAN_RATE_PER_PROBABILITY * probabilities).clip(_LEAST_SPAN_RATE, 1)
            drawn = self.random.random(len(starts)) < share * np.where(is_mention, 1, rates)
            if drawn.any():
                yield SpanSample(stored, starts[drawn], ends[drawn], is_mention[drawn], rates[drawn])

    def types(self, share: float) -> Iterator[Contests]:
        if spans := [span for span in sorted(self.example.types) if self.random.random() < share]:
            reading = self._reading
            vectors = self.exposing.mention_vectors(
                reading.vectors, self._phrases(spans).features(reading.parse, self._lexemes)
            )
            names = np.array([self.example.types[span] for span in spans])
            right = names[:, None] == np.array(self.analyser.reader.labels.entity_types)
            yield _classification(self.exposing.attribute_scores(vectors).types, right)

    def relations(self, share: float) -> Iterator[Contests]:
        pairs = [pair for pair in self.example.pairs if self.random.random() < share]
        classes = {label: index for index, label in enumerate(self.analyser.reader.labels.relation_classes)}
        for first, end in pairwise([*range(0, len(pairs), _PAIRS_AT_A_TIME), len(pairs)]):
            reading, some = self._reading, pairs[first:end]
            heads = self._phrases([span for pair in some for span in pair[:2]]).heads.reshape(-1, 2)
            right = np.zeros((len(some), len(classes)), dtype=bool)
            for row, (pair, (one, other)) in enumerate(zip(some, heads.tolist(), strict=True)):
                labels = [directed(label, reversed=way != (one > other)) for label, way in pair.labels]
                right[row, [classes[label] for label in labels or [NO_RELATION]]] = True
            start = reading.parse.sentence_around(heads.min()).start
            words = slice(start, reading.parse.sentence_around(heads.max()).end)
            firsts, seconds = np.sort(heads - start, axis=1).T
            inputs = self.exposing.relation_vectors(
                reading.vectors[words].astype(np.float32),
                firsts,
                seconds,
                reading.parse.opens_sentence[words],
            )
            yield _classification(inputs[firsts != seconds], right[firsts != seconds])

    def _likely_singletons(self, gold: set[Span]) -> set[Span]:
        """Detected phrases that may be unmarked only because nothing else refers to their entity.

        The detector cannot tell them from the others. One that recurs or rivals a marked one is truly wrong.
        """
        spans = sorted(gold | self._reading.spans.keys())
        heads = dict(zip(spans, self._phrases(spans).heads.tolist(), strict=True))
        texts = {span: tuple(filter(None, self._lexemes.keys[slice(*span)].tolist())) for span in spans}
        taken, uses = {heads[span] for span in gold}, Counter(texts.values())
        return {span for span in spans if heads[span] not in taken and uses[texts[span]] == 1}

    @cached_property
    def _reading(self) -> Reading:
        return self.analyser.reader.read(words_of(self.example), 0, _LIKELY)

    @cached_property
    def _lexemes(self) -> Lexemes:
        return self.analyser.lexemes.look_up(self.example.words)

    def _phrases(self, spans: list[Span]) -> Phrases:
        return Phrases.with_heads(spans, self._reading.parse, self._lexemes)


def link_contests(
    document: Labelled, exposing: Heads, share: float, random: np.random.Generator
) -> Iterator[Contests]:
    """A new entity or one of the candidates, for a `share` of the detected mentions."""
    (analysis, entities), count = document, len(document.entities)
    links, vectors = analysis.links, analysis.mentions.vectors
    places = 1 + np.arange(len(links.later)) - links.bounds[links.later]
    right, offsets = np.zeros((count, 1 + CANDIDATES), dtype=bool), np.full((count, 1 + CANDIDATES), -np.inf)
    right[np.unique(entities, return_index=True)[1], 0] = True
    right[links.later, places] = entities[links.later] == entities[links.earlier]
    offsets[:, 0] = offsets[links.later, places] = 0
    # A mention whose antecedents were all pruned has nothing to teach.
    drawn = np.flatnonzero(right.any(axis=1) & (random.random(count) < share))
    if len(drawn):
        pairs = np.isin(links.later, drawn)
        features = PairFeatures(*(feature[pairs] for feature in links.features))
        later, earlier, heads = links.later[pairs], links.earlier[pairs], analysis.mentions.phrases.heads
        attention = exposing.pair_attention(analysis.attention, heads[later], heads[earlier])
        hidden = exposing.score_links(
            exposing.link_terms(vectors), later, earlier, features.rows(), attention
        )
        padded = np.zeros((len(drawn), CANDIDATES, hidden.shape[1]), dtype=np.float32)
        padded[np.searchsorted(drawn, later), places[pairs] - 1] = hidden
        yield Contests((exposing.new_scores(vectors[drawn])[:, None], padded), offsets[drawn], right[drawn])


def _classification(inputs: Floats, right: Bools) -> Contests:
    return Contests((inputs[:, None],), np.zeros(right.shape), right)
