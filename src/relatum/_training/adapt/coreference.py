"""The hybrid model and the pronoun resolvers, fitted on a corpus as far as its size allows."""

import logging
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from relatum._analysis.analysis import Analyser
from relatum._core.arrays import Bools, Ints
from relatum._coref.fhmm.mention_model import FhmmWeights
from relatum._coref.hybrid import HybridModel
from relatum._coref.name_features import NameGraph
from relatum._pipeline.resolvers import PronounModels
from relatum._text.agreement import Pronoun
from relatum._training.adapt.corpus import SCHEME, Item, chains_of, mentions_of, words_of
from relatum._training.adapt.progress import reporting
from relatum._training.coreference import Labelled, fit_antecedent_weights, fit_partition_weights
from relatum._training.pronouns import GoldDiscourse
from relatum._training.stack import PRONOUN_PENALTIES, fit_pronoun_tables, with_scales

logger = logging.getLogger(__name__)

K = TypeVar("K", bound=Hashable)


_LEAST_LINKS = 30
"""With fewer examples, a part stays as it was."""
_LINKS_PER_WEIGHT = 10
"""With this many examples, the corpus counts as much as the starting model."""
_LINKS_PER_CELL = 2
"""Likewise, but fewer, since most cells of a table seldom apply."""


def refit_hybrid(start: HybridModel, documents: Sequence[Labelled]) -> HybridModel:
    logger.info("fitting the hybrid model")
    graphs = [(NameGraph(analysis), entities) for analysis, entities in documents]
    name_links = sum(int(_is_linked(entities[graph.first_mentions]).sum()) for graph, entities in graphs)
    links = sum(
        int(_is_linked(entities)[~analysis.mentions.is_name].sum()) for analysis, entities in documents
    )
    names, antecedents = start.name_weights, start.antecedent_weights
    if name_links >= _LEAST_LINKS:
        names = _blended(names, fit_partition_weights(graphs), name_links / _LINKS_PER_WEIGHT)
    if links >= _LEAST_LINKS:
        antecedents = _blended(
            antecedents, fit_antecedent_weights(documents, starts=1), links / _LINKS_PER_WEIGHT
        )
    return replace(start, name_weights=names, antecedent_weights=antecedents)


def refit_pronouns(
    start: PronounModels, gold: Sequence[GoldDiscourse], documents: Sequence[Labelled], hybrid: HybridModel
) -> PronounModels:
    logger.info("fitting the pronoun resolvers")
    models = start
    links = sum(_linked_pronouns(Labelled(each.discourse.analysis, each.entities)) for each in gold)
    if links >= _LEAST_LINKS:
        fitted, worth = fit_pronoun_tables(gold, PRONOUN_PENALTIES), links / _LINKS_PER_CELL
        models = PronounModels(
            FhmmWeights(_blended(start.fhmm.cells, fitted.fhmm.cells, worth), start.fhmm.scales),
            fitted.word_counts if worth > len(start.fhmm.cells) else start.word_counts,
            {name: _blended(start.learners[name], cells, worth) for name, cells in fitted.learners.items()},
        )
    if (links := sum(map(_linked_pronouns, documents))) >= _LEAST_LINKS:
        scales = with_scales(models, documents, hybrid).fhmm.scales
        scales = _blended(start.fhmm.scales, scales, links / _LINKS_PER_WEIGHT)
        models = replace(models, fhmm=models.fhmm._replace(scales=scales))
    return models


def gold_discourses(unseen: Sequence[tuple[Item, Analyser]]) -> list[GoldDiscourse]:
    return [
        GoldDiscourse.of(
            analyser.analyse(words_of(example), SCHEME, 1.0, given=mentions_of(example)), chains_of(example)
        )
        for (_, example), analyser in reporting("reading the corpus's own mentions", unseen)
    ]


def _blended(start: Mapping[K, float], fitted: Mapping[K, float], worth: float) -> dict[K, float]:
    """A mean of linear models. `start` counts as the number of its weights, and `fitted` as `worth`."""
    share = worth / (worth + len(start))
    moved = {key: round(share * each + (1 - share) * start.get(key, 0.0), 4) for key, each in fitted.items()}
    return {**start, **moved}


def _is_linked(entities: Ints) -> Bools:
    """Whether each has an earlier one of its entity."""
    return ~np.isin(np.arange(len(entities)), np.unique(entities, return_index=True)[1])


def _linked_pronouns(document: Labelled) -> int:
    mentions = document.analysis.mentions
    personal = (mentions.forms == "pronoun") & ~np.isin(mentions.pronouns, (Pronoun.NONE, Pronoun.THIS))
    return int((_is_linked(document.entities) & personal).sum())
