"""The starting model's own labels, for the layers that a corpus lacks.

Without them, fine-tuning would let those heads decay, and those of a new encoder would never be trained.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from relatum._analysis.analysis import Analyser, Analysis
from relatum._core.arrays import Ints
from relatum._core.corpus import Syntax
from relatum._core.document import Span
from relatum._core.options import Options
from relatum._facts.candidates import arguments, pairs
from relatum._facts.extractor import RelationModel, entity_types_in
from relatum._network.labels import NO_RELATION, NameTag
from relatum._pipeline.engine import Engine
from relatum._pipeline.model import Model
from relatum._training.adapt.corpus import SCHEME, Layers, mentions_of, words_of
from relatum._training.adapt.fact_labels import with_facts
from relatum._training.examples import Coreference, Example, LabelledPair


class Teacher:
    def __init__(self, model: Model, scheme: str, analyser: Analyser, layers: Layers) -> None:
        self._engine = Engine(model, Options(scheme=scheme, relations="none"), analyser)
        self._relations = next(iter(model.relations.values()), None)
        self._layers = layers

    def completed(self, example: Example) -> Example:
        """A corpus's own trees are not used, since their labels need not be those that the features know."""
        layers, words = self._layers, words_of(example)
        is_marked = layers.mentions and bool(example.coreference)
        analysis = self._engine.analyse(words, mentions_of(example) if is_marked else None)
        parse, spans = analysis.parse, analysis.mentions.phrases.spans()
        example = replace(
            example,
            sentences_labelled=True,
            syntax=Syntax(
                *(tuple(each.tolist()) for each in (parse.tags, parse.governors, parse.dependencies))
            ),
            names=tuple(_names(self._engine.analyser.reader.read(words, 0, 1.0).name_tags)),
        )
        if not layers.links and (is_marked or not layers.mentions):
            entities = self._engine.resolve(analysis, keep_all=is_marked).entities
            chains = tuple(tuple(spans[mention] for mention in entity) for entity in entities)
            example = replace(example, coreference=(Coreference(SCHEME, chains),))
        if not layers.types:
            types = (analysis.labels.entity_types[index] for index in analysis.mentions.types.argmax(axis=1))
            example = replace(example, types=dict(zip(spans, types, strict=True)))
        if not layers.relations and self._relations:
            example = replace(example, pairs=tuple(_pairs(analysis, self._relations)))
        return with_facts(example, analysis)


def _names(tags: Ints) -> Iterator[Span]:
    ends = np.append(np.flatnonzero(tags != NameTag.CONTINUES), len(tags))
    for start in np.flatnonzero(tags == NameTag.BEGINS).tolist():
        yield Span(start, int(ends[np.searchsorted(ends, start, side="right")]))


def _pairs(analysis: Analysis, model: RelationModel) -> Iterator[LabelledPair]:
    phrases = analysis.mentions.phrases
    usable = arguments(analysis, range(len(phrases)), entity_types_in(model.argument_types))
    firsts, seconds, _ = (
        np.array(list(pairs(analysis, usable, model.max_between)), dtype=int).reshape(-1, 3).T
    )
    for first, second, evidence in zip(
        firsts, seconds, analysis.relation_evidence(firsts, seconds), strict=True
    ):
        label = analysis.labels.relation_classes[evidence.argmax()]
        yield LabelledPair(phrases.span(first), phrases.span(second), frozenset([label]) - {NO_RELATION})
