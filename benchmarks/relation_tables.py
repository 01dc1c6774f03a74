"""Tables 7.4 and 7.5 and Figures 7.4 to 7.6 of Li (2012): `python -m benchmarks.relation_tables DATA`.

The classifiers learn from the pairs that were held out of the encoder's training. They are scored on the
pairs of mentions in Re-DocRED test, each given its likeliest class. A wrong direction is an error.
"""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

from benchmarks.corpora import Data, print_heading, print_row
from recipes.mix import Mix
from recipes.relation_corpora import docred_example, re_docred
from recipes.stack import held_out_pairs
from relatum._core.arrays import Floats
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._facts.features import FEATURE_SETS
from relatum._io.corpora.docred import read_docred
from relatum._model.folder import read_model
from relatum._network.labels import NO_RELATION
from relatum._training.relations import defaults
from relatum._training.relations.baselines import LdaTrainer, LldaTrainer, SvmTrainer
from relatum._training.relations.data import Trainer
from relatum._training.relations.instances import WITH_ENCODER, Instance, Vocabulary, instances
from relatum._training.relations.medlda import MedLdaTrainer
from relatum._training.relations.refinement import Refinement


class System(NamedTuple):
    trainer: MedLdaTrainer | LldaTrainer | LdaTrainer | SvmTrainer
    least_count: int = defaults.LEAST_FEATURE_COUNT
    """Rarer features are left out."""


_DISCRETE_MEDLDA = MedLdaTrainer(alpha=0.1, cost=0.2, iterations=2, max_rounds=3)
_FLATTENING = Refinement(epochs=12, rate=0.02, dropout=0.0, penalty=6.0, temperature=10.0, averaging=True)
DISCRETE = {
    "SVM": System(SvmTrainer(cost=0.02), least_count=2),
    "LDA": System(LdaTrainer(alpha=0.3, smoothing=0.03, cost=0.7, rounds=6)),
    "LLDA": System(LldaTrainer(alpha=3.0, sweeps=20)),
    "MedLDA, EM": System(_DISCRETE_MEDLDA),
    "MedLDA, refined": System(
        MedLdaTrainer(
            topics=24, alpha=10.0, smoothing=1.0, iterations=1, max_rounds=1, refinement=_FLATTENING
        )
    ),
}
"""For the feature sets without the encoder.

The SVM and the refined MedLDA were tuned on the pairs of `--dev`, the others by `benchmarks.relation_search`.
"""
STACKED = {
    "SVM": System(defaults.SVM),
    "LDA": System(LdaTrainer(rounds=3)),
    "LLDA": System(defaults.LLDA),
    "MedLDA, EM": System(replace(defaults.MEDLDA, refinement=None)),
    "MedLDA, refined": System(defaults.MEDLDA),
}
TOPIC_COUNTS = (20, 50, 70, 90, 110)
THESIS_INSTANCES = 38_000
TIMED_ROUNDS = 8

Scores = dict[str, Floats]
"""Precision, recall and F1 by relation type, with NO-REL."""


def main(
    data: Data,
    model: str = DEFAULT_MODEL,
    seeds: int = 5,
    plot: Annotated[Path | None, typer.Option(help="Draw the figures to this file.")] = None,
    dev: Annotated[
        bool, typer.Option(help="Print the tables for Re-DocRED dev, to choose settings.")
    ] = False,
) -> None:
    analyser = read_model(model).encoder.analyser(Options().thread_count)
    training = held_out_pairs(analyser, Mix.plain(data))
    if dev:
        # The classifiers never saw these documents. The encoder did, so its evidence is left out.
        pairs = list(instances(analyser, re_docred(data).examples, defaults.MAX_MENTIONS_BETWEEN))
        print_tables(training, pairs, seeds, tuple(FEATURE_SETS))
        return
    texts = read_docred(data / "relations/re-docred/test_revised.json")
    test = list(instances(analyser, map(docred_example, texts), defaults.MAX_MENTIONS_BETWEEN))
    results = print_tables(training, test, seeds)
    if plot:
        draw_figures(results, plot)

    print_heading("Topics, +COMP", "Topics", "F1 of MedLDA, EM")
    for topics in TOPIC_COUNTS:
        system = System(replace(_DISCRETE_MEDLDA, topics=topics))
        print_row(str(topics), _mean(over_seeds(system, "+COMP", training, test, seeds))[2])
    print_heading("Variational EM", "Instances", "Topics", "Rounds", "CPU seconds")
    print_row(f"{THESIS_INSTANCES:,}", "70", str(TIMED_ROUNDS), f"{em_seconds(training + test):.0f}")


def print_tables(
    training: Sequence[Instance],
    test: Sequence[Instance],
    seeds: int = 5,
    feature_sets: Sequence[str] = (*FEATURE_SETS, WITH_ENCODER),
) -> dict[str, dict[str, Scores]]:
    """Print the tables, and return the scores by feature set and system."""
    results: dict[str, dict[str, Scores]] = defaultdict(dict)
    print_heading(
        "Table 7.4: means over the types and NO-REL", "Features", "System", "Precision", "Recall", "F1"
    )
    for features in feature_sets:
        for name, system in (STACKED if features == WITH_ENCODER else DISCRETE).items():
            results[features][name] = scores = over_seeds(system, features, training, test, seeds)
            print_row(features, name, *_mean(scores))
    for features in (name for name in feature_sets if name in ("+COMP", WITH_ENCODER)):
        print_heading(f"Table 7.5, {features}", "System", "Type", "Precision", "Recall", "F1")
        for name, scores in results[features].items():
            for kind, values in scores.items():
                print_row(name, kind, *values)
    return results


def over_seeds(
    system: System, features: str, training: Sequence[Instance], test: Sequence[Instance], seeds: int
) -> Scores:
    """The seed decides the classifier's random choices, and which fifth of the documents validates it."""
    vocabulary = Vocabulary.of(training, features, system.least_count)
    data, unseen = vocabulary.dataset(training), vocabulary.dataset(test)
    key = np.array([instance.label.label for instance in test])
    runs = []
    for seed in range(seeds):
        seeded: Trainer = replace(system.trainer, seed=seed)
        chosen = seeded.fit(*data.split(seed)).scores(unseen.bags).argmax(axis=1)
        response = np.array([label for label, _ in vocabulary.classes])[chosen]
        kinds = [*sorted(set(key) - {NO_RELATION.label}), NO_RELATION.label]
        right, expected, predicted = (
            np.array([(labels == kind).sum() for kind in kinds])
            for labels in (key[chosen == unseen.labels], key, response)
        )
        runs.append(right / np.clip([predicted, expected, (predicted + expected) / 2], 1, None))
    return dict(zip(kinds, np.mean(runs, axis=0).T, strict=True))


def em_seconds(pool: Sequence[Instance]) -> float:
    """Every round is run, with no early stop. The pool is repeated if it is too small."""
    sample = [pool[index % len(pool)] for index in range(THESIS_INSTANCES)]
    data = Vocabulary.of(sample, least_count=defaults.LEAST_FEATURE_COUNT).dataset(sample)
    trainer, start = replace(_DISCRETE_MEDLDA, topics=70), time.process_time()
    for _ in islice(trainer.rounds(data), 1 + TIMED_ROUNDS):
        pass
    return time.process_time() - start


def draw_figures(results: Mapping[str, Mapping[str, Scores]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 7), layout="constrained")
    for axes, system in zip(figure.subplots(3, sharex=True), ("SVM", "LLDA", "MedLDA, refined"), strict=True):
        for offset, (features, systems) in enumerate(results.items()):
            scores = systems[system]
            heights = [100 * f1 for _, _, f1 in scores.values()]
            axes.bar(np.arange(len(scores)) + (offset - 1.5) / 5, heights, width=0.2, label=features)
        axes.set(
            title=system, ylabel="F1", ylim=(0, 100), xticks=range(len(scores)), xticklabels=list(scores)
        )
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=len(results))
    figure.savefig(path, dpi=90)


def _mean(scores: Scores) -> Floats:
    return np.asarray(np.mean(list(scores.values()), axis=0))


if __name__ == "__main__":
    typer.run(main)
