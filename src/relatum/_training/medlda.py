"""Variational EM for MedLDA (Li 2012, section 7.2.3)."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import digamma, log_softmax, polygamma
from sklearn.cluster import KMeans

from relatum._arrays import Bools, Floats, Ints
from relatum._relations.medlda import Bags, MedLda, Posterior
from relatum._training.margin import fit_eta, label_pull, multipliers


class LabelledBags(NamedTuple):
    bags: Bags
    labels: Ints

    def select(self, rows: Ints | Bools) -> "LabelledBags":
        return LabelledBags(self.bags.select(rows), self.labels[rows])


@dataclass(frozen=True)
class MedLdaTrainer:
    topics_per_class: int = 3
    shared_topics: int = 12
    """They start from the largest class, which for relations is NO-REL with its many kinds of pair."""
    cost: float = 2.0
    alpha: float = 1.0
    smoothing: float = 0.5
    variance: float = 4.0
    vector_weight: float = 30.0
    iterations: int = 4
    max_rounds: int = 8
    seed: int = 0

    def fit(self, training: LabelledBags, validation: LabelledBags, families: Ints, classes: int) -> MedLda:
        """The model from the round that does best on `validation`. `families[w]` numbers feature w's family.

        The hinge objective can rise between rounds, so it cannot tell when to stop.
        """
        bags, labels = training
        model = self._start(training, families, classes)
        posterior = model.infer(bags)
        rounds: list[tuple[float, MedLda]] = []
        for _ in range(self.max_rounds):
            model = replace(model, eta=fit_eta(model.eta, posterior.z_bar, labels, self.cost))
            rounds.append(self._finish(model, training, validation))
            if len(rounds) > 2 and min(loss for loss, _ in rounds[-2:]) > min(loss for loss, _ in rounds):
                break
            mu = multipliers(model.eta, posterior.z_bar, labels, self.cost)
            posterior = model.infer(bags, label_pull(model.eta, posterior.z_bar, labels, mu))
            model = update_topics(model, bags, posterior, families, self.smoothing)
            model = replace(model, alpha=update_alpha(model.alpha, posterior.gamma))
        return min(rounds, key=lambda entry: entry[0])[1]

    def _start(self, training: LabelledBags, families: Ints, classes: int) -> MedLda:
        """Topics from the counts of each class's clusters. A random start ends several points lower."""
        (counts, vectors), labels = training
        sizes = np.bincount(labels, minlength=classes)
        memberships = []
        for label in np.flatnonzero(sizes):
            members = np.flatnonzero(labels == label)
            wanted = self.topics_per_class + self.shared_topics * (label == sizes.argmax())
            topics = min(wanted, len(np.unique(vectors[members], axis=0)))
            membership = np.zeros((len(labels), topics))
            membership[members, KMeans(topics, random_state=self.seed).fit_predict(vectors[members])] = 1
            memberships.append(membership)
        topic_of = np.hstack(memberships)
        return MedLda(
            alpha=np.full(topic_of.shape[1], self.alpha),
            beta=_normalise(counts.T @ topic_of + self.smoothing, families),
            means=topic_of.T @ vectors / topic_of.sum(axis=0)[:, None],
            eta=np.zeros((classes, topic_of.shape[1])),
            variance=self.variance,
            vector_weight=self.vector_weight,
            iterations=self.iterations,
        )

    def _finish(
        self, model: MedLda, training: LabelledBags, validation: LabelledBags
    ) -> tuple[float, MedLda]:
        """A model for prediction, and its loss on `validation`.

        In training the label leaks into z̄ through g, so η is fitted again on z̄ inferred without it.
        """
        eta = fit_eta(model.eta, model.infer(training.bags).z_bar, training.labels, self.cost)
        loss, sharpness, offsets = _calibrate(model.infer(validation.bags).z_bar @ eta.T, validation.labels)
        # z̄ sums to 1, so adding to a row of η adds as much to that class's score.
        return loss, replace(model, eta=sharpness * eta + offsets[:, None])


def update_topics(
    model: MedLda, bags: Bags, posterior: Posterior, families: Ints, smoothing: float
) -> MedLda:
    """β[t][k][w] ∝ smoothing + Σ φ_dnk over the occurrences of w; the means are the φ-weighted vectors."""
    expected = model.beta * (posterior.ratios.T @ posterior.tilt)
    mass = posterior.vector_phi.sum(axis=0)[:, None]
    means = np.where(mass > 1e-9, posterior.vector_phi.T @ bags.vectors / mass.clip(min=1e-9), model.means)
    return replace(model, beta=_normalise(expected + smoothing, families), means=means)


def update_alpha(alpha: Floats, gamma: Floats) -> Floats:
    """Newton's method for the Dirichlet's likelihood, whose Hessian is diagonal plus a constant."""
    log_theta = (digamma(gamma) - digamma(gamma.sum(axis=1, keepdims=True))).mean(axis=0)
    for _ in range(50):
        gradient = digamma(alpha.sum()) - digamma(alpha) + log_theta
        diagonal, constant = -polygamma(1, alpha), polygamma(1, alpha.sum())
        step = (gradient - (gradient / diagonal).sum() / (1 / constant + (1 / diagonal).sum())) / diagonal
        while (step >= alpha).any():
            step /= 2
        alpha = alpha - step
    return alpha


def _calibrate(margins: Floats, labels: Ints) -> tuple[float, float, Floats]:
    """The loss, scale and class offsets of the likeliest logits that can be made from these margins.

    Without offsets, the hinge leans towards the largest class.
    """
    truth = np.eye(margins.shape[1])[labels]

    def objective(point: Floats) -> tuple[float, Floats]:
        sharpness, offsets = point[0], point[1:]
        log_probabilities = log_softmax(sharpness * margins + offsets, axis=1)
        errors = np.exp(log_probabilities) - truth
        loss = -(log_probabilities * truth).sum() + offsets @ offsets / 2
        return loss, np.append((errors * margins).sum(), errors.sum(axis=0) + offsets)

    best = minimize(objective, np.append(1.0, np.zeros(margins.shape[1])), jac=True, method="L-BFGS-B")
    return best.fun, best.x[0], best.x[1:]


def _normalise(weights: Floats, families: Ints) -> Floats:
    totals = np.zeros((families.max(initial=-1) + 1, weights.shape[1]))
    np.add.at(totals, families, weights)
    return weights / totals[families]
