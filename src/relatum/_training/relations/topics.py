"""What the topic models' trainers share: their settings, their start, and the M-step of LDA."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma, polygamma

from relatum._core.arrays import Floats, Ints
from relatum._facts.bags import Bags
from relatum._facts.medlda import MedLda, Posterior
from relatum._training.relations.data import Dataset


@dataclass(frozen=True, kw_only=True)
class TopicSettings:
    topics: int = 70
    """At least one for each class that occurs."""
    alpha: float = 1.0
    smoothing: float = 0.1
    variance: float = 0.05
    vector_weight: float = 30.0
    iterations: int = 3
    seed: int = 0

    def class_of_topics(self, data: Dataset) -> Ints:
        """Each class gets a topic, and the rest go by the square roots of the classes' sizes."""
        sizes = np.bincount(data.labels, minlength=data.classes)
        shares = np.minimum(sizes, 1)
        for _ in range(min(self.topics, len(data.labels)) - shares.sum()):
            shares[np.where(shares < sizes, np.sqrt(sizes) / (shares + 1), 0).argmax()] += 1
        return np.repeat(np.arange(data.classes), shares)

    def clustered_start(self, data: Dataset) -> MedLda:
        """Topics from the counts of clusters within each class. A random start ends several points lower."""
        from sklearn.cluster import kmeans_plusplus  # an extra, which only relations need
        from sklearn.metrics import pairwise_distances_argmin
        from sklearn.preprocessing import normalize

        class_of = self.class_of_topics(data)
        points = data.bags.vectors if data.bags.vectors.shape[1] else normalize(data.bags.counts)
        topic_of = np.zeros(len(data.labels), dtype=int)
        for label, first, count in zip(
            *np.unique(class_of, return_index=True, return_counts=True), strict=True
        ):
            members = np.flatnonzero(data.labels == label)
            centres, seeds = kmeans_plusplus(points[members], count, random_state=self.seed)
            topic_of[members] = first + pairwise_distances_argmin(points[members], centres)
            topic_of[members[seeds]] = first + np.arange(count)
        proportions = np.eye(len(class_of))[topic_of]
        return self.model(data, data.bags.counts.T @ proportions, proportions)

    def model(self, data: Dataset, feature_counts: Floats, proportions: Floats) -> MedLda:
        """From (V, K) counts and each document's (D, K) shares of the topics, with η still zero."""
        topics = proportions.shape[1]
        return MedLda(
            alpha=np.full(topics, self.alpha),
            beta=normalise(feature_counts + self.smoothing, data.families),
            means=proportions.T @ data.bags.vectors / proportions.sum(axis=0).clip(min=1e-9)[:, None],
            eta=np.zeros((data.classes, topics)),
            variance=self.variance,
            vector_weight=self.vector_weight if data.bags.vectors.shape[1] else 0.0,
            iterations=self.iterations,
        )


def update_topics(
    model: MedLda, bags: Bags, posterior: Posterior, families: Ints, smoothing: float
) -> MedLda:
    """β[t][k][w] ∝ smoothing + Σ φ_dnk over the occurrences of w; the means are the φ-weighted vectors."""
    expected = model.beta * (posterior.ratios.T @ posterior.theta)
    mass = posterior.vector_phi.sum(axis=0)[:, None]
    means = np.where(mass > 1e-9, posterior.vector_phi.T @ bags.vectors / mass.clip(min=1e-9), model.means)
    return replace(model, beta=normalise(expected + smoothing, families), means=means)


def update_alpha(alpha: Floats, gamma: Floats) -> Floats:
    """Newton's method for the Dirichlet's likelihood, whose Hessian is diagonal plus a constant."""
    log_theta = (digamma(gamma) - digamma(gamma.sum(axis=1, keepdims=True))).mean(axis=0)
    for _ in range(50 if len(alpha) > 1 else 0):
        gradient = digamma(alpha.sum()) - digamma(alpha) + log_theta
        diagonal, constant = -polygamma(1, alpha), polygamma(1, alpha.sum())
        step = (gradient - (gradient / diagonal).sum() / (1 / constant + (1 / diagonal).sum())) / diagonal
        while (step >= alpha).any():
            step /= 2
        alpha = alpha - step
    return alpha


def family_totals(values: Floats, families: Ints) -> Floats:
    """(V, K): for each feature, the sum of `values` over its family."""
    size = len(families)
    members = csr_array(
        (np.ones(size), (families, np.arange(size))), shape=(families.max(initial=0) + 1, size)
    )
    totals: Floats = (members @ values)[families]
    return totals


def normalise(weights: Floats, families: Ints) -> Floats:
    return weights / family_totals(weights, families)
