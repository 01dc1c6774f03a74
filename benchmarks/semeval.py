"""SemEval-2010 Task 8 with a fine-tuned encoder: `python -m benchmarks.semeval DATA WORK`.

Every choice is made on the training file. The classifiers are cross-fitted:
they learn from evidence that each sentence got from an encoder fine-tuned without it.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.bootstrap import with_interval
from benchmarks.corpora import Data, print_row
from benchmarks.relation_tables import System
from benchmarks.semeval_data import TEST, TRAIN, analysed, described, official_score, read_split
from relatum._analysis.analysis import Analyser
from relatum._core.options import DEFAULT_MODEL, Options
from relatum._model.folder import read_model
from relatum._pipeline.model import EncoderParts
from relatum._training.examples import Example
from relatum._training.loop import Checkpoint, Schedule, train_network
from relatum._training.network import Network
from relatum._training.relabel import relabelled
from relatum._training.relations.baselines import SvmTrainer
from relatum._training.relations.instances import WITH_ENCODER, Instance, Vocabulary
from relatum._training.relations.medlda import MedLdaTrainer
from relatum._training.relations.refinement import Refinement

_MEDLDA = MedLdaTrainer(topics=38, smoothing=0.3, iterations=2, max_rounds=1)
_SMOOTH = replace(_MEDLDA, alpha=10.0, smoothing=1.0)
_REFINEMENT = Refinement(epochs=12, margin=3.0, averaging=True)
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
    train, test = read_split(data, TRAIN), read_split(data, TEST)
    seen, unseen = _instances(analyser, train), _instances(analyser, test)
    work.mkdir(parents=True, exist_ok=True)
    for fold in range(FOLDS):
        others = [example for index, example in enumerate(train) if index % FOLDS != fold]
        tuned = fine_tuned(encoder, others, work / f"semeval-{fold}.pt")
        seen[fold::FOLDS] = _with_evidence(tuned, train[fold::FOLDS], seen[fold::FOLDS])
    tuned = fine_tuned(encoder, train, work / "semeval.pt")
    unseen = _with_evidence(tuned, test, unseen)
    print_row("System", "Official F1")
    _print_scores(seen, unseen)
    choices = [tuned.labels.relation_classes[instance.evidence.argmax()] for instance in unseen]
    print_row("the encoder's head", with_interval(official_score([each.label for each in unseen], choices)))


def _instances(analyser: Analyser, examples: Sequence[Example]) -> list[Instance]:
    return [
        described(document, example, analysed(analyser, example))._replace(words=())
        for document, example in enumerate(examples)
    ]


def _with_evidence(
    tuned: EncoderParts, examples: Sequence[Example], instances: Sequence[Instance]
) -> list[Instance]:
    """Fine-tuning spoils the parser, so the other features stay as they were."""
    fresh = _instances(tuned.analyser(Options().thread_count), examples)
    return [old._replace(evidence=new.evidence) for old, new in zip(instances, fresh, strict=True)]


def _print_scores(train: Sequence[Instance], test: Sequence[Instance]) -> None:
    for name, (trainer, least_count) in STACKED.items():
        vocabulary = Vocabulary.of(train, WITH_ENCODER, least_count)
        data = vocabulary.dataset(train)
        chosen = trainer.fit(data, data).scores(vocabulary.dataset(test).bags).argmax(axis=1)
        response = [vocabulary.classes[index] for index in chosen]
        print_row(name, with_interval(official_score([instance.label for instance in test], response)))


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


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    typer.run(main)
