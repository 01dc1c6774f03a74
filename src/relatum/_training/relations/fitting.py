"""Fitting the relation models on labelled pairs that the encoder did not train on."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import log_softmax

from relatum._core.arrays import Floats
from relatum._facts.extractor import ArgumentTypes, RelationModel
from relatum._facts.medlda import MedLda
from relatum._training.relations.data import Dataset, Trainer
from relatum._training.relations.defaults import LEAST_FEATURE_COUNT
from relatum._training.relations.instances import Instance, Vocabulary


def cross_validated_loss(trainer: Trainer, data: Dataset, folds: int = 3) -> float:
    """The mean negative log likelihood of each fold's labels, under a classifier fitted on the others."""
    total = 0.0
    for held_out in data.folds(folds, seed=1):
        test = data.select(held_out)
        scores = trainer.fit(*data.select(~held_out).split()).scores(test.bags)
        total -= log_softmax(scores, axis=1)[np.arange(len(scores)), test.labels].sum()
    return total / len(data.labels)


def fit_relations(
    instances: Sequence[Instance],
    trainers: Mapping[str, Trainer],
    max_between: int,
    min_confidence: float,
    argument_types: ArgumentTypes | None,
    least_count: int = LEAST_FEATURE_COUNT,
) -> dict[str, RelationModel]:
    features, classes, _ = vocabulary = Vocabulary.of(instances, least_count=least_count)
    data = vocabulary.dataset(instances)
    models = {}
    for name, trainer in trainers.items():
        classifier = trainer.fit(*data.split())
        usage = class_topics(classifier, data).round(4).tolist() if isinstance(classifier, MedLda) else None
        models[name] = RelationModel(
            classifier, features, classes, max_between, min_confidence, argument_types, usage
        )
    return models


def class_topics(model: MedLda, data: Dataset) -> Floats:
    """(C, K): the mean z̄ of each class's documents, inferred without their labels."""
    members = np.eye(data.classes)[data.labels]
    means: Floats = members.T @ model.infer(data.bags).z_bar / members.sum(axis=0).clip(min=1)[:, None]
    return means
