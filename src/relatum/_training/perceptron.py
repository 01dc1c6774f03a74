"""The voted perceptron for correlation clustering (McCallum and Wellner 2003)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relatum._core.arrays import Bools, Floats, Ints
from relatum._coref.partition import APART, best_partition, symmetric_matrix


class PartitionProblem(NamedTuple):
    """One document. Its pairs are in the order of `np.triu_indices(len(labels), k=1)`."""

    features: Floats
    incompatible: Bools
    labels: Ints


def fit_partition(problems: Sequence[PartitionProblem], epochs: int, random: np.random.Generator) -> Floats:
    """The average of the weights after each document, which stands in for their vote."""
    weights, total = np.zeros((2, problems[0].features.shape[1]))
    for _ in range(epochs):
        for index in random.permutation(len(problems)):
            features, incompatible, gold = problems[index]
            scores = np.where(incompatible, APART, features @ weights)
            predicted = best_partition(symmetric_matrix(len(gold), scores))
            earlier, later = np.triu_indices(len(gold), k=1)
            errors = 1 * ((gold[earlier] == gold[later]) & ~incompatible) - (
                predicted[earlier] == predicted[later]
            )
            # Errors grow with the square of a cluster's size, so one bad document must not swamp the rest.
            weights += errors @ features / np.sqrt(max(np.abs(errors).sum(), 1))
            total += weights
    average: Floats = total / (epochs * len(problems))
    return average
