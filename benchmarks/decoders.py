"""Rennie's hybrid model against its two parents, on one encoder: `python -m benchmarks.decoders DATA`.

The hybrid model runs as shipped. Each baseline gets the linking bias that is best on each dev set.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import typer

from benchmarks.corpora import Data, print_row
from recipes.coreference_corpora import dev_sets
from recipes.mix import Mix
from recipes.stack import held_out_documents
from relatum._analysis.analysis import Analysis
from relatum._core.arrays import Floats, Ints
from relatum._core.corpus import AnnotatedText
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._coref.hybrid import HybridModel, group_mentions
from relatum._coref.linear import Features, Weights, linear_scores
from relatum._coref.mixture import Mixture
from relatum._coref.name_features import NameGraph
from relatum._coref.partition import APART, sparse_partition
from relatum._evaluation.metrics.coreference import CoreferenceScorer, distinct_chains
from relatum._io.corpora.finding import read_labelled
from relatum._model.folder import read_model
from relatum._text.words import Words
from relatum._training.coreference import Labelled, fit_antecedent_weights, fit_partition_weights

BIASES = (-1.0, -0.5, 0.0, 0.5, 1.0)

Decoder = Callable[[Analysis], Ints]
"""Gives each mention a label."""


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    loaded = read_model(model)
    analyser, hybrid = loaded.encoder.analyser(Options().thread_count), loaded.coreference
    corpora = []
    for _, paths, scheme, singletons in dev_sets(data):
        texts = [text for text in read_labelled(paths) if isinstance(text, AnnotatedText)]
        words = (Words.from_sentences(text.words, text.sentences) for text in texts)
        analyses = [hybrid.analyse(analyser, each, scheme) for each in words]
        corpora.append(partial(conll_f1, texts, analyses, hybrid.thresholds[scheme].alone, singletons))
    print_row("Decoder", *(dev_set.name for dev_set in dev_sets(data)))
    for name, variants in systems(
        hybrid,
        list(held_out_documents(analyser, Mix.plain(data, only=("gum", "litbank", "written")), hybrid)),
    ):
        print_row(name, *(max(map(corpus, variants)) for corpus in corpora))


def systems(hybrid: HybridModel, held_out: Sequence[Labelled]) -> Iterator[tuple[str, list[Decoder]]]:
    yield "hybrid", [hybrid_labels(hybrid, beam=1)]
    yield "hybrid, beam of 8", [hybrid_labels(hybrid, beam=8)]
    refitted = replace(hybrid, antecedent_weights=fit_antecedent_weights(held_out, partitioned_names=False))
    yield "best antecedent", [partial(best_antecedents, Mixture.of_encoder, bias) for bias in BIASES]
    yield (
        "best antecedent, the mixture's features",
        [partial(best_antecedents, refitted.mixture, b) for b in BIASES],
    )
    graphs = [(NameGraph(analysis, every_mention=True), entities) for analysis, entities in held_out]
    for name, chains in (
        ("partition of every mention", False),
        ("the same, told the best-antecedent chains", True),
    ):
        features = partial(features_by_form, chains=chains)
        weights = fit_partition_weights(graphs, features=features)
        yield name, [partial(partition_all, features, weights, bias) for bias in BIASES]


def conll_f1(
    texts: Sequence[AnnotatedText],
    analyses: Sequence[Analysis],
    alone: float | None,
    singletons: bool,
    decoder: Decoder,
) -> float:
    scorer = CoreferenceScorer()
    for text, analysis in zip(texts, analyses, strict=True):
        spans = analysis.mentions.phrases.spans()
        entities = group_mentions(decoder(analysis), analysis.mentions.probabilities, alone)
        response = [[spans[mention] for mention in entity] for entity in entities]
        scorer.add(*(distinct_chains(side, singletons=singletons) for side in (text.chains, response)))
    return scorer.scores()["conll"].f1


def hybrid_labels(hybrid: HybridModel, beam: int) -> Decoder:
    return lambda analysis: hybrid.label(analysis, beam).labels


def best_antecedents(scores: Callable[[Analysis], Mixture], bias: float, analysis: Analysis) -> Ints:
    mixture = scores(analysis)
    return mixture._replace(link_scores=mixture.link_scores + bias).best_antecedents()


def features_by_form(graph: NameGraph, earlier: Ints, later: Ints, *, chains: bool) -> Features:
    """The name features, with a copy for pairs that are not two names and one for pairs with a pronoun."""
    one, other = graph.forms[earlier], graph.forms[later]
    kinds = {
        "not names": (one != "name") | (other != "name"),
        "pronoun": (one == "pronoun") | (other == "pronoun"),
    }
    distance = np.log1p(graph.first_mentions[later] - graph.first_mentions[earlier]) / 5
    for name, values in (*graph.features(earlier, later), ("distance", distance)):
        if chains or name != "chained":
            yield name, values
            yield from ((f"{kind}: {name}", values * applies) for kind, applies in kinds.items())


def partition_all(
    features: Callable[[NameGraph, Ints, Ints], Features], weights: Weights, bias: float, analysis: Analysis
) -> Ints:
    """McCallum and Wellner's model. The perceptron's scale is arbitrary, so `bias` is relative to it."""
    graph, shift = NameGraph(analysis, every_mention=True), bias * float(np.std(list(weights.values()))) / 2

    def score(earlier: Ints, later: Ints) -> Floats:
        scores = linear_scores(weights, features(graph, earlier, later), len(earlier)) + shift
        return np.where(graph.incompatible(earlier, later), APART, scores)

    return np.take(sparse_partition(graph.size, *graph.plausible_pairs(), score), graph.node_of)


if __name__ == "__main__":
    typer.run(main)
