"""Fitting a conditional topic random field by gradient descent, through the inference of prediction."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax, polygamma, softmax

from relatum._baselines.ctrf import Chains, Ctrf, forward_backward
from relatum._core.arrays import Bools, Floats, Ints
from relatum._facts.bags import Bags
from relatum._training.relations.calibration import calibrate
from relatum._training.relations.data import Dataset

_BATCH = 400
_COMPLEX_STEP = 1e-5


class CtrfGradient(NamedTuple):
    weights: Floats
    log_transitions: Floats
    eta: Floats


def objective(
    model: Ctrf, bags: Bags, labels: Ints, margin: float, likelihood_weight: float
) -> tuple[float, CtrfGradient]:
    """A soft hinge loss on the labels plus the words' negative log likelihood, and its gradient.

    The likelihood is `Z(prior · β) / Z(prior)`, at uniform topic proportions.
    """
    chains = Chains.of(bags)
    log_prior, log_emissions = model.log_potentials(bags, chains)
    steps = model.inference_steps(chains, log_prior + log_emissions)
    z_bar = chains.means(steps[-1][1].topics.real)
    truth = np.eye(len(model.eta), dtype=z_bar.dtype)[labels]
    log_probabilities = log_softmax(z_bar @ model.eta.T - margin * truth, axis=1)
    d_scores = np.exp(log_probabilities) - truth

    posterior, prior = steps[0][1], forward_backward(chains, log_prior, model.log_transitions)
    d_prior = likelihood_weight * (prior.topics - posterior.topics).real
    d_emissions = -likelihood_weight * posterior.topics.real
    d_transitions = likelihood_weight * (prior.transitions - posterior.transitions).real
    d_counts = d_scores @ model.eta / chains.members.sum(axis=1)[:, None]
    for index, (log_potentials, _) in reversed(list(enumerate(steps))):
        # Marginals are the gradient of log Z, so their Jacobian is symmetric: passing a gradient back through
        # them is differentiating them in its direction, which a complex step does without cancellation.
        direction = 1j * _COMPLEX_STEP * (chains.members.T @ d_counts)
        moved = forward_backward(chains, log_potentials + direction, model.log_transitions)
        d_potentials = moved.topics.imag / _COMPLEX_STEP
        d_prior += d_potentials
        d_emissions += d_potentials
        d_transitions += moved.transitions.imag / _COMPLEX_STEP
        if index:
            trigamma = polygamma(1, model.gamma(chains, steps[index - 1][1])).astype(z_bar.dtype)
            d_counts = chains.members @ d_potentials * trigamma

    d_weights = bags.counts.T @ (chains.members @ d_prior) + chains.features.T @ d_prior
    d_log_beta = chains.features[:, np.flatnonzero(model.is_word)].T @ d_emissions
    beta = softmax(model.weights[model.is_word], axis=0)
    d_weights[model.is_word] = d_log_beta - beta * d_log_beta.sum(axis=0)
    log_likelihood = (posterior.log_normaliser - prior.log_normaliser).real
    loss = -(log_probabilities * truth).sum() - likelihood_weight * log_likelihood
    return float(loss), CtrfGradient(d_weights, d_transitions, d_scores.T @ z_bar)


@dataclass(frozen=True, kw_only=True)
class CtrfTrainer:
    topics_per_class: int = 2
    alpha: float = 10.0
    iterations: int = 2
    margin: float = 3.0
    """In logits."""
    likelihood_weight: float = 0.01
    sharpness: float = 8.0
    """The scale of η at the start."""
    epochs: int = 6
    rate: float = 0.015
    eta_rate: float = 0.2
    transition_rate: float = 0.3
    """With 0, neighbouring topics are independent."""
    dropout: float = 0.15
    """The share of the documents' features that each step leaves out."""
    seed: int = 0

    def fit(self, training: Dataset, validation: Dataset) -> Ctrf:
        *_, model = islice(self.models(training), self.epochs)
        return calibrate(model, validation).classifier

    def models(self, data: Dataset) -> Iterator[Ctrf]:
        """AdaGrad. After each epoch, the mean of the epochs so far, each weighing as much as its number."""
        random = np.random.default_rng(self.seed)
        model = self._start(data, random)
        parameters = model.weights, model.log_transitions, model.eta
        rates = self.rate, self.transition_rate, self.eta_rate
        squares, means = ([np.zeros_like(values) for values in parameters] for _ in range(2))
        single = Bags(
            data.bags.counts.astype(np.float32),
            data.bags.vectors,
            tuple(position.astype(np.float32) for position in data.bags.words),
        )
        for epoch in count(1):
            for rows in np.array_split(random.permutation(len(data.labels)), len(data.labels) // _BATCH + 1):
                batch = single.select(rows)
                batch.counts.data *= (random.random(batch.counts.nnz) >= self.dropout) / (1 - self.dropout)
                _, gradient = objective(model, batch, data.labels[rows], self.margin, self.likelihood_weight)
                for values, slope, square, rate in zip(parameters, gradient, squares, rates, strict=True):
                    square += slope**2
                    values -= rate * slope / np.sqrt(square + 1)
            means = [old + 2 / (epoch + 1) * (new - old) for old, new in zip(means, parameters, strict=True)]
            yield replace(model, weights=means[0], log_transitions=means[1], eta=means[2])

    def _start(self, data: Dataset, random: np.random.Generator) -> Ctrf:
        """Each class has topics of its own. Noise lets them grow apart."""
        owns = np.eye(data.classes, dtype=np.float32).repeat(self.topics_per_class, axis=1)
        eta = self.sharpness * (data.classes * owns - 1)
        weights = random.normal(scale=0.01, size=(len(data.families), eta.shape[1])).astype(np.float32)
        is_word: Bools = data.families == data.families.max()  # WORD is the last family by name
        transitions = np.zeros((eta.shape[1],) * 2, np.float32)
        return Ctrf(weights, is_word, transitions, eta, self.alpha, self.iterations)
