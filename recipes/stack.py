"""Fitting the papers' models on the trained encoder's output."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from recipes import settings
from recipes.mix import Mix
from relatum._analysis.analysis import Analyser
from relatum._coref.hybrid import HybridModel
from relatum._coref.name_features import NameGraph
from relatum._facts.extractor import RelationModel
from relatum._pipeline.resolvers import PronounModels
from relatum._text.words import Words
from relatum._training.coreference import Labelled, fit_antecedent_weights, fit_partition_weights
from relatum._training.pronouns import GoldDiscourse
from relatum._training.relations import defaults
from relatum._training.relations.fitting import fit_relations
from relatum._training.relations.instances import Instance, instances
from relatum._training.stack import with_scales


def held_out_documents(analyser: Analyser, mix: Mix) -> Iterator[Labelled]:
    """Each held-out example under each of its schemes, with the mentions that the detector finds."""
    for example in mix.held_out():
        for scheme, chains, exhaustive in example.coreference:
            if exhaustive:
                words = Words.from_sentences(example.words, example.sentences)
                yield Labelled.of(analyser.analyse(words, scheme, settings.THRESHOLDS[scheme].linked), chains)


def gold_discourses(analyser: Analyser, mix: Mix) -> Iterator[GoldDiscourse]:
    """Whole documents with their gold mentions. The tables fitted on these use no evidence about links."""
    for source in (mix.sources[name] for name in settings.PRONOUN_SOURCES):
        for example in (*source.examples, *source.held_out):
            scheme, chains, _ = example.coreference[0]
            words = Words.from_sentences(example.words, example.sentences)
            analysis = analyser.analyse(
                words, scheme, 1.0, given=(span for chain in chains for span in chain)
            )
            yield GoldDiscourse.of(analysis, chains)


def fit_coreference(documents: Sequence[Labelled]) -> HybridModel:
    return HybridModel(
        name_weights=fit_partition_weights(
            [(NameGraph(analysis), entities) for analysis, entities in documents]
        ),
        antecedent_weights=fit_antecedent_weights(documents),
        thresholds=settings.THRESHOLDS,
    )


def fit_pronouns(tables: PronounModels, held_out: Sequence[Labelled], hybrid: HybridModel) -> PronounModels:
    models = with_scales(tables, held_out, hybrid)
    scales = {name: scale + settings.ADDED_SCALES.get(name, 0) for name, scale in models.fhmm.scales.items()}
    return replace(models, fhmm=models.fhmm._replace(scales=scales))


def with_opening_bias(hybrid: HybridModel) -> HybridModel:
    weights = dict(hybrid.antecedent_weights)
    for scheme, (form, bias) in product(hybrid.thresholds, settings.OPENING_BIASES.items()):
        weights[f"new {form}, {scheme}"] += bias
    return replace(hybrid, antecedent_weights=weights)


def held_out_pairs(analyser: Analyser, mix: Mix) -> list[Instance]:
    return list(instances(analyser, mix.held_out(), defaults.MAX_MENTIONS_BETWEEN))


def fit_relation_models(pairs: Sequence[Instance]) -> dict[str, RelationModel]:
    return fit_relations(
        pairs,
        defaults.TRAINERS,
        defaults.MAX_MENTIONS_BETWEEN,
        settings.MIN_CONFIDENCE,
        settings.ARGUMENT_TYPES,
        settings.LEAST_FEATURE_COUNT,
    )
