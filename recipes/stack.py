"""Fitting the papers' models on the trained encoder's output."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from recipes.earlier_models import named_model
from recipes.mix import Mix
from recipes.settings import StackSettings
from relatum._analysis.analysis import Analyser
from relatum._analysis.remembering import remembering
from relatum._core.corpus import Chain
from relatum._core.options import Options
from relatum._core.predicates import ACE_ARGUMENT_TYPES
from relatum._coref.hybrid import HybridModel, Thresholds
from relatum._coref.name_features import NameGraph
from relatum._facts.finder import FactModel
from relatum._pipeline.engine import Engine
from relatum._pipeline.model import EncoderParts, Model
from relatum._text.words import Words
from relatum._training.coreference import (
    Labelled,
    fit_antecedent_weights,
    fit_extent_weights,
    fit_partition_weights,
)
from relatum._training.examples import Example
from relatum._training.pronouns import GoldDiscourse
from relatum._training.relations import defaults
from relatum._training.relations.facts import calibrated_model, decisions, fit_predicates, judged
from relatum._training.relations.fitting import fit_relations
from relatum._training.relations.instances import Instance, instances
from relatum._training.stack import PRONOUN_PENALTIES, fit_pronoun_tables, with_scales

logger = logging.getLogger(__name__)

PRONOUN_SOURCES = ("gum", "litbank", "long documents")
"""Of the pronoun tables, the baselines' included."""
FULLY_LABELLED = ("labelled facts", "written facts")
"""The sources that label every built-in predicate, with its status."""
WITH_ROLES = ("gum", "qanom", "qasrl")
"""Those that label every argument of an event."""
_WORDS_PER_SOURCE = 8000
_LEAST_DECISIONS = 20


def stacked(encoder: EncoderParts, analyser: Analyser, settings: StackSettings, mix: Mix) -> Model:
    logger.info("fitting the hybrid model")
    remembered = remembering(analyser)
    hybrid, held_out = fit_coreference(remembered, mix, settings.thresholds)
    logger.info("fitting the pronoun resolvers")
    if settings.pronoun_tables:
        tables = named_model(settings.pronoun_tables).pronouns
    else:
        tables = fit_pronoun_tables(list(gold_discourses(analyser, mix)), PRONOUN_PENALTIES)
    pronouns = with_scales(tables, held_out, hybrid)
    logger.info("fitting the relation models")
    relations = fit_relations(
        held_out_pairs(analyser, mix),
        defaults.TRAINERS,
        defaults.MAX_MENTIONS_BETWEEN,
        settings.min_confidence,
        ACE_ARGUMENT_TYPES,
        settings.least_feature_count,
    )
    model = Model(encoder, with_opening_biases(hybrid, settings.opening_biases), pronouns, relations, {})
    if not encoder.labels.predicates:
        return model
    logger.info("fitting the model of facts")
    return replace(
        model, facts=fit_facts(Engine(model, Options(), remembered), mix, settings.min_fact_confidence)
    )


def fit_facts(engine: Engine, mix: Mix, min_confidence: float) -> FactModel | None:
    """From raw words, so that the mistakes of the parser and of the detector are among those counted."""
    held_out = defaultdict(tuple, {name: source.held_out for name, source in mix.sources.items()})
    exhaustive = list(judged(engine, (example for name in FULLY_LABELLED for example in held_out[name])))
    labelled = list(decisions(exhaustive))
    if min(sum(each.is_stated == way for each in labelled) for way in (False, True)) < _LEAST_DECISIONS:
        logger.warning("too few held-out facts to fit on, so this model's facts will be its relations")
        return None
    predicates = fit_predicates(labelled)
    with_roles = judged(engine, (example for name in WITH_ROLES for example in _first_words(held_out[name])))
    return calibrated_model(predicates, exhaustive, with_roles, min_confidence)


def _first_words(examples: Iterable[Example]) -> Iterator[Example]:
    words = 0
    for example in examples:
        if words < _WORDS_PER_SOURCE:
            words += len(example.words)
            yield example


def held_out_documents(analyser: Analyser, mix: Mix, hybrid: HybridModel) -> Iterator[Labelled]:
    """Each held-out example under each of its schemes, with the mentions that the detector finds."""
    for scheme in hybrid.thresholds:
        for words, chains in _held_out_chains(mix, scheme):
            yield Labelled.of(hybrid.analyse(analyser, words, scheme), chains)


def _held_out_chains(mix: Mix, scheme: str) -> Iterator[tuple[Words, Sequence[Chain]]]:
    for example in mix.held_out():
        for layer in example.coreference:
            if layer.exhaustive and layer.scheme == scheme:
                yield Words.from_sentences(example.words, example.sentences), layer.chains


def gold_discourses(analyser: Analyser, mix: Mix) -> Iterator[GoldDiscourse]:
    """Whole documents with their gold mentions. The tables fitted on these use no evidence about links."""
    for source in (mix.sources[name] for name in PRONOUN_SOURCES if name in mix.sources):
        for example in (*source.examples, *source.held_out):
            scheme, chains, _ = example.coreference[0]
            words = Words.from_sentences(example.words, example.sentences)
            analysis = analyser.analyse(
                words, scheme, 1.0, given=(span for chain in chains for span in chain)
            )
            yield GoldDiscourse.of(analysis, chains)


def fit_coreference(
    analyser: Analyser, mix: Mix, thresholds: Mapping[str, Thresholds]
) -> tuple[HybridModel, list[Labelled]]:
    """The model, and the documents that its links were fitted on."""
    extents = {
        scheme: fit_extent_weights(analyser, scheme, _held_out_chains(mix, scheme)) for scheme in thresholds
    }
    documents = list(held_out_documents(analyser, mix, HybridModel({}, {}, thresholds, extents)))
    names = fit_partition_weights([(NameGraph(analysis), entities) for analysis, entities in documents])
    return HybridModel(names, fit_antecedent_weights(documents), thresholds, extents), documents


def with_opening_biases(hybrid: HybridModel, biases: Mapping[str, float]) -> HybridModel:
    weights = dict(hybrid.antecedent_weights)
    for scheme, (form, bias) in product(hybrid.thresholds, biases.items()):
        weights[f"new {form}, {scheme}"] += bias
    return replace(hybrid, antecedent_weights=weights)


def held_out_pairs(analyser: Analyser, mix: Mix) -> list[Instance]:
    return list(instances(analyser, mix.held_out(), defaults.MAX_MENTIONS_BETWEEN))
