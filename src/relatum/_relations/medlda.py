"""MedLDA with a distribution per feature family (Li 2012, section 7.2): the model and its inference.

D documents, K topics, V discrete features, G dimensions of the Gaussian family, C classes.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma, softmax

from relatum._arrays import Bools, Floats, Ints


class Bags(NamedTuple):
    """Documents: (D, V) counts of discrete features, and one (D, G) real vector each."""

    counts: csr_array
    vectors: Floats

    def select(self, rows: Ints | Bools) -> "Bags":
        return Bags(self.counts[rows], self.vectors[rows])


class Posterior(NamedTuple):
    """The variational posterior. φ itself is never stored: φ_dwk = β_wk · tilt_dk · ratios_dw / count_dw."""

    gamma: Floats
    """(D, K)"""
    z_bar: Floats
    """(D, K): the mean of φ over a document's features."""
    tilt: Floats
    ratios: csr_array
    vector_phi: Floats
    """(D, K): φ of the vector."""


@dataclass(frozen=True)
class MedLda:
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

    def probabilities(self, bags: Bags) -> Floats:
        """(D, C). The most probable class is `argmax_y η[y] · z̄`, the rule of eq. 7.19."""
        probabilities: Floats = softmax(self.infer(bags).z_bar @ self.eta.T, axis=1)
        return probabilities

    def lengths(self, bags: Bags) -> Floats:
        """(D, 1): N_d, which is at least 1 so that an empty document has z̄ = 0."""
        lengths: Floats = (bags.counts.sum(axis=1) + self.vector_weight).clip(min=1)[:, None]
        return lengths

    def vector_log_densities(self, vectors: Floats) -> Floats:
        """(D, K), up to a term that is the same for every topic."""
        return np.asarray((vectors @ self.means.T - (self.means**2).sum(axis=1) / 2) / self.variance)

    def infer(self, bags: Bags, label_pull: Floats | None = None, gamma: Floats | None = None) -> Posterior:
        """Alternate the updates of φ and γ, from `gamma` if it is given.

            φ_dnk ∝ β[t_n][k][w_n] · exp(digamma(γ_dk) + g_dk / N_d)
            γ_dk  = α_k + Σ_n φ_dnk

        `label_pull` is g, through which training lets a document's label draw on its topics.
        """
        counts, lengths = bags.counts, self.lengths(bags)
        document_of = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        likelihoods = self.beta[counts.indices]
        log_densities = self.vector_log_densities(bags.vectors)
        pull = 0 if label_pull is None else label_pull / lengths
        gamma = self.alpha + lengths / len(self.alpha) if gamma is None else gamma
        for _ in range(self.iterations):
            log_tilt = digamma(gamma) + pull
            tilt = softmax(log_tilt, axis=1)
            totals = np.einsum("nk,nk->n", likelihoods, tilt[document_of])
            ratios = csr_array((counts.data / totals, counts.indices, counts.indptr), shape=counts.shape)
            vector_phi = softmax(log_tilt + log_densities, axis=1)
            topic_counts = tilt * (ratios @ self.beta) + self.vector_weight * vector_phi
            gamma = self.alpha + topic_counts
        return Posterior(gamma, topic_counts / lengths, tilt, ratios, vector_phi)
