"""Collapsed Gibbs sampling for the relaxed Labeled LDA (Li 2012, eqs. 6.4 to 6.6).

    P(z_i = k | the others) ∝ λ[y_d, k] · (n_dk + α) · (n_wk + s) / (n_tk + s V_t)

Word w is of family t, which has V_t words; s is the smoothing.
"""

import numpy as np
from numba import njit

from relatum._core.arrays import Floats, Ints
from relatum._training.relations.data import Dataset


def sample_topics(
    data: Dataset, label_weights: Floats, alpha: float, smoothing: float, sweeps: int, seed: int
) -> tuple[Floats, Floats]:
    """The (V, K) and (D, K) topic counts, averaged over the second half of the sweeps."""
    random = np.random.default_rng(seed)
    entries = data.bags.counts.tocoo()
    documents, words = (
        np.repeat(index, entries.data.astype(int)).astype(np.int64) for index in entries.coords
    )
    weights, families = label_weights[data.labels], data.families.astype(np.int64)
    topics = label_weights.shape[1]
    by_word, by_document = np.zeros((len(families), topics)), np.zeros((len(weights), topics))
    by_family = np.outer(smoothing * np.bincount(families), np.ones(topics))
    assignments = np.full(len(words), -1)

    word_total, document_total = np.zeros_like(by_word), np.zeros_like(by_document)
    kept = range(sweeps // 2, sweeps)
    for sweep in range(sweeps):
        tokens, counts = (documents, words, families[words]), (by_document, by_word, by_family)
        _sweep(tokens, counts, assignments, weights, alpha, smoothing, random.random(len(words)))
        if sweep in kept:
            word_total += by_word
            document_total += by_document
    return word_total / len(kept), document_total / len(kept)


@njit()  # not cached, since numba cannot even define a cached function where no folder is writable
def _sweep(
    tokens: tuple[Ints, Ints, Ints],
    counts: tuple[Floats, Floats, Floats],
    assignments: Ints,
    weights: Floats,
    alpha: float,
    smoothing: float,
    draws: Floats,
) -> None:
    """Draw each token's topic again, in place. A token without one yet has -1."""
    (documents, words, families), (by_document, by_word, by_family) = tokens, counts
    cumulative = np.empty(weights.shape[1])
    for token in range(len(words)):
        d, w, t, k = documents[token], words[token], families[token], assignments[token]
        if k >= 0:
            by_document[d, k] -= 1
            by_word[w, k] -= 1
            by_family[t, k] -= 1
        total = 0.0
        for k in range(len(cumulative)):
            total += (
                weights[d, k] * (by_document[d, k] + alpha) * (by_word[w, k] + smoothing) / by_family[t, k]
            )
            cumulative[k] = total
        k = 0
        while cumulative[k] < draws[token] * total:
            k += 1
        assignments[token] = k
        by_document[d, k] += 1
        by_word[w, k] += 1
        by_family[t, k] += 1
