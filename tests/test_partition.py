import numpy as np
import pytest

from relatum._coref.partition import APART, best_partition, sparse_partition, symmetric_matrix
from relatum._training.perceptron import PartitionProblem, fit_partition
from tests.helpers import partitions


def together(labels):
    labels = np.asarray(labels)
    return labels[..., :, None] == labels[..., None, :]


def test_search_nearly_always_finds_the_best_partition():
    random = np.random.default_rng(0)
    every = together(list(partitions(8)))
    found = 0
    for _ in range(200):
        scores = symmetric_matrix(8, random.normal(size=28))
        found += (scores * together(best_partition(scores))).sum() >= (scores * every).sum(
            axis=(1, 2)
        ).max() - 1e-9
    assert found >= 170


def test_a_link_does_not_join_what_must_stay_apart():
    mr_powell, powell, she = best_partition(symmetric_matrix(3, np.array([5.0, APART, 4.0])))
    assert mr_powell == powell != she


@pytest.mark.parametrize("seed", range(10))
def test_solving_parts_alone_changes_nothing(seed):
    scores = symmetric_matrix(30, np.random.default_rng(seed).normal(-1.7, size=435))
    sparse = sparse_partition(
        30, *np.nonzero(np.triu(scores > -0.5, k=1)), lambda one, other: scores[one, other]
    )
    assert (together(sparse) == together(best_partition(scores))).all()


def test_no_nodes():
    assert len(best_partition(np.zeros((0, 0)))) == 0


def test_perceptron_recovers_planted_clusters():
    random = np.random.default_rng(0)

    def problem():
        labels = random.integers(4, size=10)
        same = together(labels)[np.triu_indices(10, k=1)]
        features = np.column_stack([np.ones(45), same + random.normal(0, 0.15, 45), random.normal(size=45)])
        return PartitionProblem(features, np.zeros(45, bool), labels)

    weights = fit_partition([problem() for _ in range(20)], epochs=10, random=random)
    for features, _, labels in (problem() for _ in range(10)):
        assert (together(best_partition(symmetric_matrix(10, features @ weights))) == together(labels)).all()
