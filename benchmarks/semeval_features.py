"""SemEval-2010 Task 8 without the encoder's evidence: `python -m benchmarks.semeval_features DATA`.

The topic models, the SVM and the kernels of Table 7.6, and a test of whether MedLDA lacks word order.
All settings were chosen on held-out parts of the training file.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import typer
from sklearn.svm import SVC

from benchmarks import kernels
from benchmarks.bootstrap import with_interval
from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.measuring import peak_mebibytes
from benchmarks.semeval_data import TEST, TRAIN, analysed, described, official_score, read_split
from relatum._core.arrays import Floats
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._facts.features import family_of
from relatum._model.folder import read_model
from relatum._network.labels import NO_RELATION, Directed
from relatum._training.relations.baselines import LdaTrainer, LldaTrainer, SvmTrainer
from relatum._training.relations.ctrf import CtrfTrainer
from relatum._training.relations.data import Trainer
from relatum._training.relations.instances import Instance, Vocabulary
from relatum._training.relations.medlda import MedLdaTrainer
from relatum._training.relations.refinement import Refinement

_EM = MedLdaTrainer(topics=38, smoothing=0.3, iterations=2, max_rounds=1)
_FLATTENING = Refinement(
    epochs=10, rate=0.04, dropout=0.15, margin=3.0, penalty=0.1, temperature=5.0, averaging=True
)
_REFINED = replace(_EM, alpha=10.0, smoothing=1.0, iterations=1, refinement=_FLATTENING)
SYSTEMS: dict[str, tuple[Trainer, int]] = {
    "MedLDA, refined": (_REFINED, 1),
    "CTRF": (CtrfTrainer(), 1),
    "CTRF without its chain": (CtrfTrainer(transition_rate=0.0), 1),
    "SVM": (SvmTrainer(), 1),
    "MedLDA, EM alone": (_EM, 2),
    "LLDA": (LldaTrainer(topics=38, alpha=0.1, smoothing=0.3), 2),
    "LDA": (LdaTrainer(topics=110), 2),
}
"""Each with the least count of a feature."""
ON_WORDS_ALONE: dict[str, Trainer] = {
    "MedLDA, refined": _REFINED,
    "CTRF": CtrfTrainer(rate=0.2, epochs=9),
    "CTRF without its chain": CtrfTrainer(rate=0.2, epochs=9, transition_rate=0.0),
    "SVM": SvmTrainer(),
}
TREE_DECAY = 0.15
KERNEL_COST = 3.0
ENTITY_FAMILIES = frozenset({"HM1", "HM2", "HA1", "HA2", "ET1", "ET2", "ET12"})

Responses = Iterator[tuple[str, list[Directed]]]


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    analyser = read_model(model).encoder.analyser(Options().thread_count)
    training = read_split(data, TRAIN)
    pairs, trees, paths = [], [], []
    for document, example in enumerate([*training, *read_split(data, TEST)]):
        analysis = analysed(analyser, example)
        first, second = sorted(analysis.mentions.phrases.heads.tolist())
        pairs.append(described(document, example, analysis))
        trees.append(kernels.path_enclosed_tree(analysis, first, second))
        paths.append(kernels.shortest_path(analysis, first, second))
    print_tables(pairs[: len(training)], pairs[len(training) :], trees, paths)


def print_tables(
    train: Sequence[Instance],
    test: Sequence[Instance],
    trees: Sequence[kernels.Tree],
    paths: Sequence[Sequence[set[str]]],
) -> None:
    key = [instance.label for instance in test]
    on_features = ((name, _response(*system, train, test)) for name, system in SYSTEMS.items())
    _print_table("+COMP", key, on_features)
    words = [list(map(_words_alone, side)) for side in (train, test)]
    on_words = ((name, _response(trainer, 1, *words)) for name, trainer in ON_WORDS_ALONE.items())
    _print_table("The two heads and the words between them, unmarked", key, on_words)
    _print_table("Kernels", key, _kernel_responses(train, test, trees, paths))
    print(f"\nPeak memory: {peak_mebibytes():.0f} MiB")


def _print_table(title: str, key: Sequence[Directed], responses: Responses) -> None:
    print_heading(title, "System", "Official F1", "Less the first row", "Wrong direction", "CPU-seconds")
    start, first = time.process_time(), None
    for name, response in responses:
        seconds, score = time.process_time() - start, official_score(key, response)
        first = score if first is None else first
        wrong_direction = [
            one != other
            for one, other in zip(key, response, strict=True)
            if one.label == other.label != NO_RELATION.label
        ]
        cells = with_interval(score), with_interval(score - first, "+"), float(np.mean(wrong_direction))
        print_row(name, *cells, f"{seconds:.0f}")
        start = time.process_time()


def _response(
    trainer: Trainer, least_count: int, train: Sequence[Instance], test: Sequence[Instance]
) -> list[Directed]:
    if not isinstance(trainer, CtrfTrainer):
        train = [instance._replace(words=()) for instance in train]
    elif all(family_of(feature) == "BOW" for feature in train[0].features):
        train = [instance._replace(features=[]) for instance in train]  # its words are in the chain already
    vocabulary = Vocabulary.of(train, "+COMP", least_count)
    data, unseen = vocabulary.dataset(train), vocabulary.dataset(test).bags
    if isinstance(trainer, CtrfTrainer):  # it has no round to choose, so needs no validation
        *_, ctrf = islice(trainer.models(data), trainer.epochs)
        scores = ctrf.scores(unseen)
    else:
        scores = trainer.fit(data, data).scores(unseen)
    return [vocabulary.classes[index] for index in scores.argmax(axis=1)]


def _words_alone(instance: Instance) -> Instance:
    """Without the features that tell the first mention from the second, or one word from the next."""
    words = [feature for word in instance.words for feature in word if family_of(feature) == "WORD"]
    bag = [word.replace("WORD", "BOW", 1) for word in words]
    return instance._replace(features=bag, words=[["PLACE=", word] for word in words])


def _kernel_responses(
    train: Sequence[Instance],
    test: Sequence[Instance],
    trees: Sequence[kernels.Tree],
    paths: Sequence[Sequence[set[str]]],
) -> Responses:
    def response(*terms: Floats) -> list[Directed]:
        size, classes = len(train), sorted({instance.label for instance in train})
        kernel = terms[0][:, :size].copy()
        for term in terms[1:]:
            kernel += term[:, :size]
        svm = SVC(kernel="precomputed", C=KERNEL_COST)
        svm.fit(kernel[:size], [classes.index(instance.label) for instance in train])
        return [classes[index] for index in svm.predict(kernel[size:])]

    tree = kernels.normalised(kernels.tree_kernel(trees, TREE_DECAY))
    path = kernels.normalised(kernels.path_kernel(paths))
    of_entities = ([f for f in each.features if family_of(f) in ENTITY_FAMILIES] for each in (*train, *test))
    entity = kernels.normalised(kernels.feature_kernel(of_entities))
    entity /= 2
    yield "Tree + path + entities", response(tree, path, entity)
    yield "Tree + entities", response(tree, entity)
    yield "Path + entities", response(path, entity)
    yield "Tree", response(tree)
    yield "Path", response(path)


if __name__ == "__main__":
    typer.run(main)
