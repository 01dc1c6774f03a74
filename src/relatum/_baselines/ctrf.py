"""A conditional topic random field (Zhu and Xing 2010), which chapter 8 of Li (2012) proposes for relations.

Each word `w_n` of a document has a topic `z_n`. The topics form a chain, conditioned on features:

    q(z) ∝ Π_n exp(digamma(γ[z_n]) + w[z_n] · f_n + A[z_{n-1}, z_n]) · β[z_n][w_n]
    γ_k  = α + Σ_n q(z_n = k)

`f_n` holds the features of word `n` and of the whole document. The label is `argmax_y η[y] · z̄`.

D documents, P words in all, K topics, V features, C classes.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import digamma, logsumexp

from relatum._core.arrays import Bools, Floats, Ints
from relatum._facts.bags import Bags

Numbers = NDArray[np.inexact[Any]]
"""Training differentiates `forward_backward` by giving it complex numbers."""


class Chains(NamedTuple):
    """The words of many documents: all the first words, then all the second words, and so on."""

    features: csr_array
    """(P, V)"""
    members: csr_array
    """(D, P): 1 for each word of a document."""
    steps: list[tuple[slice, Ints]]
    """For each position, its words and those before them."""

    @classmethod
    def of(cls, bags: Bags) -> Self:
        exists = np.array([np.diff(position.indptr) > 0 for position in bags.words])
        index = exists.cumsum().reshape(exists.shape) - 1
        ends = exists.sum(axis=1).cumsum().tolist()
        steps = [
            (slice(end - present.sum(), end), index[position - 1, present])
            for position, (present, end) in enumerate(zip(exists, ends, strict=True))
        ]
        ones, documents = np.ones(ends[-1], bags.counts.dtype), exists.nonzero()[1]
        members = csr_array((ones, (documents, np.arange(ends[-1]))), shape=(exists.shape[1], ends[-1]))
        return cls(vstack(bags.words, format="csr")[np.flatnonzero(exists)], members, steps)

    def means(self, values: Floats) -> Floats:
        """From (P, K) to (D, K)."""
        return np.asarray(self.members @ values / self.members.sum(axis=1)[:, None])


class Marginals(NamedTuple):
    topics: Numbers
    """(P, K)"""
    transitions: Numbers
    """(K, K): the expected number of each, over all the chains."""
    log_normaliser: Numbers
    """Summed over the chains."""


def forward_backward(chains: Chains, log_potentials: Numbers, log_transitions: Floats) -> Marginals:
    peaks = log_potentials.real.max(axis=1, keepdims=True)
    potentials, transitions = np.exp(log_potentials - peaks), np.exp(log_transitions)
    forward, scales = potentials.copy(), np.empty_like(potentials[:, :1])
    for position, (words, before) in enumerate(chains.steps):
        if position:
            forward[words] *= forward[before] @ transitions
        scales[words] = forward[words].sum(axis=1, keepdims=True)
        forward[words] /= scales[words]
    backward, pairs = np.ones_like(forward), np.zeros(transitions.shape, forward.dtype)
    for words, before in chains.steps[:0:-1]:
        message = potentials[words] * backward[words] / scales[words]
        backward[before] = message @ transitions.T
        pairs += forward[before].T @ message
    return Marginals(forward * backward, pairs * transitions, (np.log(scales) + peaks).sum())


@dataclass(frozen=True)
class Ctrf:
    weights: Floats
    """(V, K). A word's row is log β, up to each topic's normaliser. Any other row is a feature's `w`."""
    is_word: Bools
    """(V,)"""
    log_transitions: Floats
    """(K, K): `A`."""
    eta: Floats
    """(C, K)"""
    alpha: float
    iterations: int
    """Of the updates of q(z) and γ. The first has a uniform γ."""

    def scores(self, bags: Bags) -> Floats:
        """(D, C)"""
        chains = Chains.of(bags)
        log_prior, log_emissions = self.log_potentials(bags, chains)
        _, last = self.inference_steps(chains, log_prior + log_emissions)[-1]
        return chains.means(last.topics.real) @ self.eta.T

    def rescaled(self, sharpness: float, offsets: Floats) -> Self:
        # z̄ sums to 1, so adding to a row of η adds as much to that class's score.
        return replace(self, eta=sharpness * self.eta + offsets[:, None])

    def log_potentials(self, bags: Bags, chains: Chains) -> tuple[Floats, Floats]:
        """(P, K) each: `w · f_n`, and log β, which is 0 for a word outside the vocabulary."""
        identities = chains.features[:, np.flatnonzero(self.is_word)]
        word_weights = self.weights[self.is_word]
        of_documents = chains.members.T @ (bags.counts @ self.weights)
        log_prior = of_documents + chains.features @ self.weights - identities @ word_weights
        return log_prior, identities @ (word_weights - logsumexp(word_weights, axis=0))

    def inference_steps(self, chains: Chains, log_potentials: Floats) -> list[tuple[Floats, Marginals]]:
        """Each iteration's log potentials, with digamma(γ) added, and its q(z)."""
        steps = [(log_potentials, forward_backward(chains, log_potentials, self.log_transitions))]
        while len(steps) < self.iterations:
            tilted = log_potentials + chains.members.T @ digamma(self.gamma(chains, steps[-1][1]))
            steps.append((tilted, forward_backward(chains, tilted, self.log_transitions)))
        return steps

    def gamma(self, chains: Chains, marginals: Marginals) -> Floats:
        return np.asarray(self.alpha + chains.members @ marginals.topics)
