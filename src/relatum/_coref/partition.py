"""Correlation clustering: the partition with the highest sum of pair scores inside its clusters."""

from collections.abc import Callable

import numpy as np

from relatum._core.arrays import Floats, Ints

APART = -1e9
"""The score of two nodes that must not share a cluster. It is finite so that sums can be undone."""

PairScorer = Callable[[Ints, Ints], Floats]
"""Scores the pairs `(earlier[p], later[p])`."""


def best_partition(scores: Floats) -> Ints:
    """A cluster label for each node of a symmetric matrix, by greedy merging and then single moves."""
    scores = scores - np.diag(scores.diagonal())
    labels = np.arange(len(scores))
    while _merge(scores, labels) | _move(scores, labels):
        pass
    return labels


def sparse_partition(size: int, earlier: Ints, later: Ints, score: PairScorer) -> Ints:
    """The same for many nodes, of which only the given pairs may attract each other.

    No good cluster spans nodes that no chain of positive pairs connects, so each connected part is
    solved alone.
    """
    labels = np.arange(size)
    if not len(earlier):
        return labels
    attract = score(earlier, later) > 0
    part_of = _connected_components(size, earlier[attract], later[attract])
    parts = np.split(np.argsort(part_of, kind="stable"), np.bincount(part_of).cumsum())
    for nodes in (part for part in parts if len(part) > 1):
        rows, columns = np.triu_indices(len(nodes), k=1)
        pair_scores = score(nodes[rows], nodes[columns])
        labels[nodes] = nodes[best_partition(symmetric_matrix(len(nodes), pair_scores))]
    return labels


def symmetric_matrix(size: int, upper: Floats) -> Floats:
    """The matrix with these values above the diagonal, in the order of `np.triu_indices`."""
    matrix = np.zeros((size, size))
    matrix[np.triu_indices(size, k=1)] = upper
    return matrix + matrix.T


def _connected_components(size: int, ones: Ints, others: Ints) -> Ints:
    """Each node's root, by union-find. Importing SciPy's would add a tenth to the time to a first result."""
    parents = list(range(size))

    def root(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    for one, other in zip(ones.tolist(), others.tolist(), strict=True):
        parents[root(one)] = root(other)
    return np.array([root(node) for node in range(size)], dtype=np.int64)


def _merge(scores: Floats, labels: Ints) -> bool:
    """Merge the two clusters that gain most, for as long as any do."""
    membership = np.eye(len(labels))[labels]
    gains = membership.T @ scores @ membership
    merged = False
    while len(labels):
        np.fill_diagonal(gains, 0)
        kept, absorbed = divmod(int(gains.argmax()), len(gains))
        if gains[kept, absorbed] <= 1e-6:
            break
        gains[kept] = gains[:, kept] = gains[kept] + gains[absorbed]
        gains[absorbed] = gains[:, absorbed] = 0
        labels[labels == absorbed] = kept
        merged = True
    return merged


def _move(scores: Floats, labels: Ints) -> bool:
    """Move each node to the cluster that suits it best. An unused label stands for a new cluster."""
    moved = False
    for node, row in enumerate(scores):
        fit = np.bincount(labels, weights=row, minlength=len(labels))
        if fit.max() > fit[labels[node]] + 1e-6:
            labels[node], moved = fit.argmax(), True
    return moved
