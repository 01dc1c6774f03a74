"""Fitting the papers' models on the examples that the encoder did not see."""

from collections.abc import Iterator

from recipes import settings
from recipes.mix import Mix
from relatum._analysis.analysis import Analyser
from relatum._analysis.words import Words
from relatum._coref.hybrid import HybridModel
from relatum._coref.name_features import NameGraph
from relatum._relations.extractor import RelationModel
from relatum._training.coreference import Labelled, fit_antecedent_weights, fit_partition_weights
from relatum._training.relations import fit_relations, instances


def held_out_documents(analyser: Analyser, mix: Mix) -> Iterator[Labelled]:
    """Each held-out example under each of its schemes, with the mentions that the detector finds."""
    for example in mix.held_out():
        for scheme, chains, _ in example.coreference:
            words = Words.from_sentences(example.words, example.sentences)
            yield Labelled.of(analyser.analyse(words, scheme, settings.THRESHOLDS[scheme].linked), chains)


def fit_coreference(analyser: Analyser, mix: Mix) -> HybridModel:
    documents = list(held_out_documents(analyser, mix))
    return HybridModel(
        name_weights=fit_partition_weights(
            [(NameGraph(analysis), entities) for analysis, entities in documents]
        ),
        antecedent_weights=fit_antecedent_weights(documents),
        thresholds=settings.THRESHOLDS,
    )


def fit_relation_model(analyser: Analyser, mix: Mix) -> RelationModel:
    data = list(instances(analyser, mix.held_out(), settings.MAX_MENTIONS_BETWEEN))
    return fit_relations(
        data, settings.MEDLDA, settings.MAX_MENTIONS_BETWEEN, settings.MIN_RELATION_CONFIDENCE
    )
