"""Refining a topic model by the gradient of its predictions, through the steps of label-free inference.

EM tunes the topics for documents whose label is known. This tunes them for the inference of prediction.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import digamma, log_softmax

from relatum._arrays import Floats, Ints
from relatum._relations.bags import Bags
from relatum._relations.medlda import MedLda, sampled_product, with_values
from relatum._training.relations.data import Dataset
from relatum._training.relations.topics import family_totals, normalise

_BATCHES = 12
_MOMENTUM, _MEMORY = 0.8, 0.99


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
    for index, (_, _, tilt, ratios, vector_phi) in reversed(list(enumerate(steps))):
        # counts = tilt * (ratios @ β) + weight * vector_phi, where ratios = occurrences / (tilt @ β.T)
        d_mixed = d_counts * tilt
        d_ratios = sampled_product(ratios, d_mixed, model.beta)
        d_totals = with_values(ratios, -d_ratios * ratios.data**2 / bags.counts.data)
        d_beta += ratios.T @ d_mixed + d_totals.T @ tilt
        centred = d_counts - (d_counts * vector_phi).sum(axis=1, keepdims=True)
        d_vector_logits = model.vector_weight * vector_phi * centred
        d_densities += d_vector_logits
        if index:
            d_tilt = d_counts * (ratios @ model.beta) + d_totals @ model.beta
            d_counts = (tilt * d_tilt + d_vector_logits) * _trigamma(steps[index - 1].gamma)

    weighted = model.beta * d_beta
    gradient = Parameters(
        log_beta=weighted - model.beta * family_totals(weighted, families),
        means=(d_densities.T @ bags.vectors - d_densities.sum(axis=0)[:, None] * model.means)
        / model.variance,
        eta=d_scores.T @ steps[-1].z_bar,
    )
    return float(-(log_probabilities * truth).sum() / len(labels)), gradient


def averaged(epochs: Iterator[Parameters]) -> Iterator[Parameters]:
    """Running means in which each epoch weighs as much as its number."""
    mean = next(epochs)
    yield mean
    for number, latest in enumerate(epochs, start=2):
        mean = Parameters(
            *(old + 2 / (number + 1) * (new - old) for old, new in zip(mean, latest, strict=True))
        )
        yield mean


def descend(
    model: MedLda, data: Dataset, rate: float, dropout: float, margin: float, seed: int
) -> Iterator[Parameters]:
    """Adam, pausing after each epoch. Dropping features stands in for a penalty."""
    random = np.random.default_rng(seed)
    parameters = Parameters(np.log(model.beta), model.means.copy(), model.eta.copy())
    # Each step is in proportion to the scale on which its parameter matters.
    rates = rate * np.array([1, model.variance / 10, model.eta.std() / 2])
    momenta, energies = ([np.zeros_like(values) for values in parameters] for _ in range(2))
    step = 0
    while True:
        for rows in np.array_split(random.permutation(len(data.labels)), min(_BATCHES, len(data.labels))):
            step += 1
            batch = _thinned(data.bags.select(rows), dropout, random)
            _, gradient = prediction_loss(model, batch, data.labels[rows], data.families, margin)
            for values, slope, momentum, energy, size in zip(
                parameters, gradient, momenta, energies, rates, strict=True
            ):
                momentum += (1 - _MOMENTUM) * (slope - momentum)
                energy += (1 - _MEMORY) * (slope**2 - energy)
                # The floor spares rare features, whose gradients are all noise, a full-sized step.
                floor = 1e-12 + np.sqrt(energy.sum() / max(energy.size, 1)) / 3
                values -= size * np.sqrt(1 - _MEMORY**step) * momentum / (np.sqrt(energy) + floor)
            model = parameters.applied_to(model, data.families)
        yield Parameters(*map(np.copy, parameters))


def _thinned(bags: Bags, dropout: float, random: np.random.Generator) -> Bags:
    counts = bags.counts.copy()
    counts.data *= (random.random(counts.nnz) >= dropout) / (1 - dropout)
    counts.eliminate_zeros()
    return Bags(counts, bags.vectors)


def _trigamma(values: Floats) -> Floats:
    """By a central difference, good to 1e-8 of its value. SciPy's `polygamma` is many times slower."""
    step = 1e-4 * values
    slope: Floats = (digamma(values + step) - digamma(values - step)) / (2 * step)
    return slope
