"""Fitting the hybrid model on analysed documents that the encoder did not train on."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from relatum._analysis.analysis import Analyser, Analysis
from relatum._analysis.extents import LEAST_EXTENT_PROBABILITY, span_estimates
from relatum._analysis.phrases import Phrases
from relatum._core.arrays import Ints
from relatum._core.corpus import Chain
from relatum._core.errors import InputError
from relatum._core.log_odds import Estimate
from relatum._coref.antecedent_features import link_features, new_features
from relatum._coref.linear import Features, Weights, feature_matrix
from relatum._coref.name_features import NameGraph
from relatum._text.words import Words
from relatum._training.logistic import fit_adjustment
from relatum._training.mixture import Choices, fit_mixture
from relatum._training.perceptron import PartitionProblem, fit_partition


class Labelled(NamedTuple):
    analysis: Analysis
    entities: Ints
    """Each detected mention's gold entity. A false mention has a negative label of its own."""

    @classmethod
    def of(cls, analysis: Analysis, chains: Sequence[Chain]) -> Self:
        """A detected mention with the wrong span takes the entity of a missed one with its head."""
        by_span = {span: entity for entity, chain in enumerate(chains) for span in chain}
        detected = analysis.mentions.phrases
        spans = detected.spans()
        missed = Phrases.with_heads(sorted(by_span.keys() - set(spans)), analysis.parse, analysis.lexemes)
        by_head = dict(zip(missed.heads.tolist(), map(by_span.__getitem__, missed.spans()), strict=True))
        entities = [
            by_span.get(span, by_head.get(head, -1 - index))
            for index, (span, head) in enumerate(zip(spans, detected.heads.tolist(), strict=True))
        ]
        return cls(analysis, np.array(entities, dtype=int))


def fit_extent_weights(
    analyser: Analyser, scheme: str, documents: Iterable[tuple[Words, Sequence[Chain]]], penalty: float = 5.0
) -> Weights:
    """The documents must mark every mention of the scheme."""
    reader = analyser.reader

    def outcomes() -> Iterator[tuple[Estimate, bool]]:
        for words, chains in documents:
            reading = reader.read(words, reader.labels.schemes.index(scheme), LEAST_EXTENT_PROBABILITY)
            gold = {span for chain in chains for span in chain}
            for span, estimate in span_estimates(reading, words.forms, analyser.lexemes.look_up(words.forms)):
                yield estimate, span in gold

    return fit_adjustment(outcomes(), penalty)


def fit_antecedent_weights(
    documents: Sequence[Labelled], penalty: float = 10.0, starts: int = 4, *, partitioned_names: bool = True
) -> Weights:
    """Without `partitioned_names`, every name chooses an antecedent too."""
    one_per_scheme = {analysis.scheme: analysis for analysis, _ in documents}.values()
    names = list(
        {name: None for each in one_per_scheme for name, _ in (*link_features(each), *new_features(each))}
    )
    choices = Choices.join([_choices(document, names, partitioned_names) for document in documents])
    return dict(zip(names, fit_mixture(choices, penalty, starts).tolist(), strict=True))


def fit_partition_weights(
    graphs: Sequence[tuple[NameGraph, Ints]],
    epochs: int = 20,
    features: Callable[[NameGraph, Ints, Ints], Features] = NameGraph.features,
) -> Weights:
    """From each document's graph and its mentions' gold entities."""
    problems, names = [], []
    for graph, entities in graphs:
        if graph.size > 1:
            earlier, later = np.triu_indices(graph.size, k=1)
            values = dict(features(graph, earlier, later))
            names = list(values)
            labels = [
                Counter(entities[graph.node_of == node].tolist()).most_common(1)[0][0]
                for node in range(graph.size)
            ]
            matrix = feature_matrix(values, names, len(earlier))
            problems.append(PartitionProblem(matrix, graph.incompatible(earlier, later), np.array(labels)))
    if not problems:
        raise InputError("no held-out document has two names that the encoder finds; train it for longer")
    return dict(zip(names, fit_partition(problems, epochs, np.random.default_rng(0)).tolist(), strict=True))


def _choices(document: Labelled, names: list[str], partitioned_names: bool) -> Choices:
    analysis, entities = document
    links, count = analysis.links, len(entities)
    is_first = np.isin(np.arange(count), np.unique(entities, return_index=True)[1])
    mention = np.concatenate([np.arange(count), links.later])
    right = np.concatenate([is_first, entities[links.later] == entities[links.earlier]])
    features = np.vstack(
        [
            feature_matrix(dict(new_features(analysis)), names, count),
            feature_matrix(dict(link_features(analysis)), names, len(links.later)),
        ]
    )
    # The partition places a name unless it is its entity's first, which may adopt an earlier entity.
    names_at = np.flatnonzero(analysis.mentions.is_name)
    decided_here = ~(analysis.mentions.is_name & partitioned_names)
    decided_here[names_at[np.unique(entities[names_at], return_index=True)[1]]] = True
    answerable = np.bincount(mention, weights=right, minlength=count) > 0
    rows = np.flatnonzero((decided_here & answerable)[mention])
    rows = rows[np.argsort(mention[rows], kind="stable")]
    return Choices(features[rows], mention[rows], right[rows])
