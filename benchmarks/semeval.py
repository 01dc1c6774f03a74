"""SemEval-2010 Task 8 on its own labels: `python -m benchmarks.semeval DATA WORK`.

Every choice is made on the training file. The classifiers that use the encoder's evidence are cross-fitted:
they learn from evidence that each sentence got from an encoder fine-tuned without it.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.corpora import Data, print_row
from benchmarks.relation_tables import System
from relatum._analysis.analysis import Analyser
from relatum._core.corpus import Fact
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._evaluation.metrics.relations import RelationScorer
from relatum._facts.candidates import Pair
from relatum._facts.features import describe_pairs
from relatum._io.corpora.semeval import read_semeval
from relatum._model.folder import read_model
from relatum._network.labels import NO_RELATION, Directed
from relatum._pipeline.model import EncoderParts
from relatum._text.words import Words
from relatum._training.examples import Example, labelled_pairs
from relatum._training.loop import Checkpoint, Schedule, train_network
from relatum._training.network import Network
from relatum._training.relabel import relabelled
from relatum._training.relations.baselines import LdaTrainer, LldaTrainer, SvmTrainer
from relatum._training.relations.instances import WITH_ENCODER, Instance, Vocabulary
from relatum._training.relations.medlda import MedLdaTrainer
from relatum._training.relations.refinement import Refinement

_MEDLDA = MedLdaTrainer(topics=38, smoothing=0.3, iterations=2, max_rounds=1)
_SMOOTH = replace(_MEDLDA, alpha=10.0, smoothing=1.0)
_REFINEMENT = Refinement(epochs=12, margin=3.0, averaging=True)
_FLATTENING = replace(_REFINEMENT, epochs=10, rate=0.04, dropout=0.15, penalty=0.1, temperature=5.0)
DISCRETE = {
    "MedLDA, refined": System(replace(_SMOOTH, iterations=1, refinement=_FLATTENING), 1),
    "MedLDA, EM": System(_MEDLDA, 2),
    "LLDA": System(LldaTrainer(topics=38, alpha=0.1, smoothing=0.3), 2),
    "LDA": System(LdaTrainer(topics=110), 2),
    "SVM": System(SvmTrainer(), 1),
}
"""All settings were chosen on held-out parts of the training file."""
STACKED = {
    "MedLDA, refined": System(replace(_SMOOTH, vector_weight=3.0, refinement=_REFINEMENT), 1),
    "MedLDA, EM": System(replace(_MEDLDA, topics=19, alpha=10.0, vector_weight=10.0), 2),
    "SVM": System(SvmTrainer(cost=0.03, vector_scale=1.0), 1),
}
EPOCHS = 4
SENTENCES_PER_STEP = 32
FOLDS = 3


def main(
    data: Data,
    work: Annotated[Path, typer.Argument(help="A folder for checkpoints, outside the repository.")],
    model: str = DEFAULT_MODEL,
) -> None:
    encoder = read_model(model).encoder
    analyser = encoder.analyser(Options().thread_count)
    train, test = read_split(data, "TRAIN_FILE.TXT"), read_split(data, "TEST_FILE_FULL.TXT")
    seen, unseen = described(analyser, train), described(analyser, test)
    print_row("Features", "System", "Official F1")
    _print_scores("+COMP", DISCRETE, seen, unseen)

    work.mkdir(parents=True, exist_ok=True)
    for fold in range(FOLDS):
        others = [example for index, example in enumerate(train) if index % FOLDS != fold]
        tuned = fine_tuned(encoder, others, work / f"semeval-{fold}.pt")
        seen[fold::FOLDS] = _with_evidence(tuned, train[fold::FOLDS], seen[fold::FOLDS])
    tuned = fine_tuned(encoder, train, work / "semeval.pt")
    unseen = _with_evidence(tuned, test, unseen)
    _print_scores(WITH_ENCODER, STACKED, seen, unseen)
    choices = [tuned.labels.relation_classes[instance.evidence.argmax()] for instance in unseen]
    print_row(WITH_ENCODER, "the encoder's head", official_score([each.label for each in unseen], choices))


def _with_evidence(
    tuned: EncoderParts, examples: Sequence[Example], instances: Sequence[Instance]
) -> list[Instance]:
    """Fine-tuning spoils the parser, so the other features stay as they were."""
    fresh = described(tuned.analyser(Options().thread_count), examples)
    return [old._replace(evidence=new.evidence) for old, new in zip(instances, fresh, strict=True)]


def _print_scores(
    features: str,
    systems: Mapping[str, System],
    train: Sequence[Instance],
    test: Sequence[Instance],
) -> None:
    for name, (trainer, least_count) in systems.items():
        vocabulary = Vocabulary.of(train, features, least_count)
        data = vocabulary.dataset(train)
        chosen = trainer.fit(data, data).scores(vocabulary.dataset(test).bags).argmax(axis=1)
        response = [vocabulary.classes[index] for index in chosen]
        print_row(features, name, official_score([instance.label for instance in test], response))


def fine_tuned(encoder: EncoderParts, examples: Sequence[Example], checkpoint: Path) -> EncoderParts:
    relations = sorted({label for example in examples for label, _ in example.pairs[0].labels})
    labels = replace(encoder.labels, relations=tuple(relations))
    network = Network.of(
        replace(encoder, heads=relabelled(encoder.heads, encoder.labels, labels), labels=labels)
    )

    def sample(random: np.random.Generator) -> list[Example]:
        return [examples[index] for index in random.integers(len(examples), size=SENTENCES_PER_STEP)]

    steps = EPOCHS * len(examples) // SENTENCES_PER_STEP
    schedule = Schedule(steps, encoder_rate=1.5e-4, warm_up_steps=50, frozen_layers=3)
    train_network(network, sample, schedule, Checkpoint(checkpoint))
    return network.stored()


def read_split(data: Path, name: str) -> list[Example]:
    return [
        Example(
            words=text.words,
            sentences=text.sentences,
            sentences_labelled=False,
            pairs=tuple(labelled_pairs(text.sentences[0], enumerate(text.chains), text.facts or ())),
        )
        for text in read_semeval(data / "relations/semeval2010-task8" / name)
    ]


def described(analyser: Analyser, examples: Sequence[Example]) -> list[Instance]:
    """Every example is an instance, whatever the types of its nouns."""
    instances = []
    for document, example in enumerate(examples):
        ((one, other, labels),) = example.pairs
        analysis = analyser.analyse(
            Words.from_sentences(example.words, example.sentences), "gum", 1.0, (one, other)
        )
        (features,) = describe_pairs(analysis, [Pair(0, 1, mentions_between=0)])
        (evidence,) = analysis.relation_evidence(np.array([0]), np.array([1]))
        instances.append(Instance(document, features, evidence, next(iter(labels), NO_RELATION)))
    return instances


def official_score(key: Sequence[Directed], response: Sequence[Directed]) -> float:
    """Macro-F1 over the nine relations, in which a wrong direction is an error."""
    scorer = RelationScorer()
    for sides in zip(key, response, strict=True):
        scorer.add(*([Fact(way, label, not way)] * (label != NO_RELATION.label) for label, way in sides))
    return scorer.scores()["macro"].f1


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    typer.run(main)
