"""The gradient of a topic model's predictions, through the steps of label-free inference."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import digamma, log_softmax

from relatum._core.arrays import Floats, Ints
from relatum._facts.bags import Bags
from relatum._facts.medlda import MedLda, sampled_product, with_values
from relatum._training.relations.topics import family_totals, normalise


class Parameters(NamedTuple):
    """Unconstrained: β is the softmax of `log_beta` within each family."""

    log_beta: Floats
    means: Floats
    eta: Floats

    def applied_to(self, model: MedLda, families: Ints) -> MedLda:
        return replace(model, beta=normalise(np.exp(self.log_beta), families), means=self.means, eta=self.eta)


def prediction_loss(
    model: MedLda, bags: Bags, labels: Ints, families: Ints, margin: float
) -> tuple[float, Parameters]:
    """The mean cross-entropy of `softmax(η · z̄)`, and its gradient by back-propagation.

    The right class is handicapped by `margin`, which makes this a smooth form of EM's margin constraints.
    """
    steps = list(model.inference_steps(bags))
    truth = np.eye(len(model.eta))[labels]
    log_probabilities = log_softmax(steps[-1].z_bar @ model.eta.T - margin * truth, axis=1)
    d_scores = (np.exp(log_probabilities) - truth) / len(labels)

    d_beta, d_densities = np.zeros_like(model.beta), np.zeros_like(steps[-1].z_bar)
    d_counts = d_scores @ model.eta / model.lengths(bags)
    for index, (_, _, theta, ratios, vector_phi) in reversed(list(enumerate(steps))):
        # counts = theta * (ratios @ β) + weight * vector_phi, where ratios = occurrences / (theta @ β.T)
        d_mixed = d_counts * theta
        d_ratios = sampled_product(ratios, d_mixed, model.beta)
        d_totals = with_values(ratios, -d_ratios * ratios.data**2 / bags.counts.data)
        d_beta += ratios.T @ d_mixed + d_totals.T @ theta
        centred = d_counts - (d_counts * vector_phi).sum(axis=1, keepdims=True)
        d_vector_logits = model.vector_weight * vector_phi * centred
        d_densities += d_vector_logits
        if index:
            d_theta = d_counts * (ratios @ model.beta) + d_totals @ model.beta
            d_counts = (theta * d_theta + d_vector_logits) * _trigamma(steps[index - 1].gamma)

    weighted = model.beta * d_beta
    gradient = Parameters(
        log_beta=weighted - model.beta * family_totals(weighted, families),
        means=(d_densities.T @ bags.vectors - d_densities.sum(axis=0)[:, None] * model.means)
        / model.variance,
        eta=d_scores.T @ steps[-1].z_bar,
    )
    return float(-(log_probabilities * truth).sum() / len(labels)), gradient


def _trigamma(values: Floats) -> Floats:
    """By a central difference, good to 1e-8 of its value. SciPy's `polygamma` is many times slower."""
    step = 1e-4 * values
    slope: Floats = (digamma(values + step) - digamma(values - step)) / (2 * step)
    return slope
