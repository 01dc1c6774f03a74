"""MedLDA with a distribution per feature family (Li 2012, section 7.2): the model and its inference.

D documents, K topics, V discrete features, G dimensions of the Gaussian family, C classes.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma

from relatum._core.arrays import Floats
from relatum._facts.bags import Bags
from relatum._network.rows import softmax

_CACHED_ENTRIES = 512
"""Few enough that their rows stay in the processor's cache."""


class Posterior(NamedTuple):
    """The variational posterior. φ itself is never stored: φ_dwk = β_wk · θ_dk · ratios_dw / count_dw."""

    gamma: Floats
    """(D, K)"""
    z_bar: Floats
    """(D, K): the mean of φ over a document's features, or the prior's if it has none."""
    theta: Floats
    """(D, K): exp E[log θ], times the label term, normalised."""
    ratios: csr_array
    vector_phi: Floats
    """(D, K): φ of the vector."""


@dataclass(frozen=True)
class MedLda:
    """Topics, and a linear map from a document's topics to its class. The LDA baselines are such too."""

    alpha: Floats
    """(K,)"""
    beta: Floats
    """(V, K). Each column sums to 1 within each family."""
    means: Floats
    """(K, G)"""
    eta: Floats
    """(C, K). After training it is scaled and shifted so that η · z̄ are calibrated logits."""
    variance: float
    """Of the Gaussian family, in every topic and dimension."""
    vector_weight: float
    """How many features the vector counts as."""
    iterations: int
    """Of inference. A fixed number makes a document's result independent of the others in its batch."""

    def scores(self, bags: Bags) -> Floats:
        """(D, C). The most probable class is `argmax_y η[y] · z̄`, the rule of eq. 7.19."""
        return self.infer(bags).z_bar @ self.eta.T

    def rescaled(self, sharpness: float, offsets: Floats) -> Self:
        # z̄ sums to 1, so adding to a row of η adds as much to that class's score.
        return replace(self, eta=sharpness * self.eta + offsets[:, None])

    def lengths(self, bags: Bags) -> Floats:
        """(D, 1): N_d, but never 0."""
        lengths: Floats = (bags.counts.sum(axis=1) + self.vector_weight).clip(min=1e-12)[:, None]
        return lengths

    def vector_log_densities(self, vectors: Floats) -> Floats:
        """(D, K), up to a term that is the same for every topic."""
        return np.asarray((vectors @ self.means.T - (self.means**2).sum(axis=1) / 2) / self.variance)

    def infer(self, bags: Bags, label_gradient: Floats | None = None) -> Posterior:
        return deque(self.inference_steps(bags, label_gradient), maxlen=1).pop()

    def inference_steps(
        self, bags: Bags, label_gradient: Floats | None = None, gamma: Floats | None = None
    ) -> Iterator[Posterior]:
        """Alternate the updates of φ and γ, from `gamma` if it is given.

            φ_dnk ∝ β[t_n][k][w_n] · exp(digamma(γ_dk) + g_dk / N_d)
            γ_dk  = α_k + Σ_n φ_dnk

        `label_gradient` is g. Training passes it; prediction does not know the label.
        """
        counts, lengths = bags.counts, self.lengths(bags)
        log_densities = self.vector_log_densities(bags.vectors)
        prior = self.alpha / self.alpha.sum()
        gradient = 0 if label_gradient is None else label_gradient / lengths
        gamma = self.alpha + lengths / len(self.alpha) if gamma is None else gamma
        for _ in range(self.iterations):
            log_theta = digamma(gamma) + gradient
            theta = softmax(log_theta, axis=1)
            ratios = with_values(counts, counts.data / sampled_product(counts, theta, self.beta))
            vector_phi = softmax(log_theta + log_densities, axis=1)
            topic_counts = theta * (ratios @ self.beta) + self.vector_weight * vector_phi
            gamma = self.alpha + topic_counts
            z_bar = np.where(topic_counts.any(axis=1, keepdims=True), topic_counts / lengths, prior)
            yield Posterior(gamma, z_bar, theta, ratios, vector_phi)


def sampled_product(pattern: csr_array, rows: Floats, columns: Floats) -> Floats:
    """The entries of `rows @ columns.T` where `pattern` has one, in the order of `pattern.data`."""
    row_of = np.repeat(np.arange(pattern.shape[0]), np.diff(pattern.indptr))
    product = np.empty(pattern.nnz)
    for start in range(0, pattern.nnz, _CACHED_ENTRIES):
        block = slice(start, start + _CACHED_ENTRIES)
        product[block] = np.einsum("nk,nk->n", rows[row_of[block]], columns[pattern.indices[block]])
    return product


def with_values(pattern: csr_array, values: Floats) -> csr_array:
    return csr_array((values, pattern.indices, pattern.indptr), shape=pattern.shape)
