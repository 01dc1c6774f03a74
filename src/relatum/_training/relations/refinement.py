"""Refining a topic model by gradient descent.

EM tunes the topics for documents whose label is known. This tunes them for the inference of prediction.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from relatum._core.arrays import Ints
from relatum._facts.bags import Bags
from relatum._facts.medlda import MedLda
from relatum._training.relations.data import Dataset
from relatum._training.relations.topics import normalise
from relatum._training.relations.unrolled import Parameters, prediction_loss

_BATCHES = 12
_FIRST_MOMENT_DECAY, _SECOND_MOMENT_DECAY = 0.8, 0.99


@dataclass(frozen=True, kw_only=True)
class Refinement:
    epochs: int
    rate: float = 0.05
    dropout: float = 0.3
    """The share of the features that each step leaves out."""
    margin: float = 0.0
    """In logits."""
    penalty: float = 0.0
    """The precision of a Gaussian prior on log β, centred on where it starts."""
    temperature: float = 1.0
    """Above 1, descent starts from the `flattened` topics."""
    averaging: bool = False
    """Whether each model is a mean of the epochs so far, which steadies it on sparse features."""

    def models(self, start: MedLda, class_of_topics: Ints, data: Dataset, seed: int) -> Iterator[MedLda]:
        """The model after each epoch."""
        if self.temperature > 1:
            start = flattened(start, class_of_topics, data, self.temperature)
        epochs = self.descend(start, data, seed)
        for parameters in islice(averaged(epochs) if self.averaging else epochs, self.epochs):
            yield parameters.applied_to(start, data.families)

    def descend(self, model: MedLda, data: Dataset, seed: int) -> Iterator[Parameters]:
        """Adam. Yields after each epoch."""
        random, size = np.random.default_rng(seed), len(data.labels)
        centre = np.log(model.beta)
        parameters = Parameters(centre.copy(), model.means.copy(), model.eta.copy())
        # Each step is in proportion to the scale on which its parameter matters.
        rates = self.rate * np.array([1, model.variance / 10, model.eta.std() / 2])
        momenta, squares = ([np.zeros_like(values) for values in parameters] for _ in range(2))
        step = 0
        while True:
            for rows in np.array_split(random.permutation(size), min(_BATCHES, size)):
                step += 1
                batch = _with_dropout(data.bags.select(rows), self.dropout, random)
                _, gradient = prediction_loss(model, batch, data.labels[rows], data.families, self.margin)
                gradient.log_beta[:] += self.penalty / size * (parameters.log_beta - centre)
                for values, slope, momentum, square, rate in zip(
                    parameters, gradient, momenta, squares, rates, strict=True
                ):
                    momentum += (1 - _FIRST_MOMENT_DECAY) * (slope - momentum)
                    square += (1 - _SECOND_MOMENT_DECAY) * (slope**2 - square)
                    # Without a floor, rare features would take full-sized steps on noise.
                    floor = 1e-12 + np.sqrt(square.sum() / max(square.size, 1)) / 3
                    values -= (
                        rate * np.sqrt(1 - _SECOND_MOMENT_DECAY**step) * momentum / (np.sqrt(square) + floor)
                    )
                model = parameters.applied_to(model, data.families)
            yield Parameters(*map(np.copy, parameters))


def flattened(model: MedLda, class_of_topics: Ints, data: Dataset, temperature: float) -> MedLda:
    """Topics drawn towards their geometric mean, and an η that scores a class by its own topics' mean share.

    Sharp topics give each feature one whole vote, however weak its evidence, and EM's η is small for a rare
    class. Here a feature adds to a class's score about as much as log β favours that class's topics.
    """
    log_beta = np.log(model.beta)
    common = log_beta.mean(axis=1, keepdims=True)
    owns = np.eye(data.classes)[:, class_of_topics]
    votes = len(class_of_topics) * owns / owns.sum(axis=1, keepdims=True).clip(min=1) - 1
    log_sizes = np.log1p(np.bincount(data.labels, minlength=data.classes))
    return replace(
        model,
        beta=normalise(np.exp(common + (log_beta - common) / temperature), data.families),
        variance=model.variance * temperature,
        eta=model.lengths(data.bags).mean() * votes + log_sizes[:, None],
    )


def averaged(epochs: Iterator[Parameters]) -> Iterator[Parameters]:
    """Running means in which each epoch weighs as much as its number."""
    mean = next(epochs)
    yield mean
    for number, latest in enumerate(epochs, start=2):
        mean = Parameters(
            *(old + 2 / (number + 1) * (new - old) for old, new in zip(mean, latest, strict=True))
        )
        yield mean


def _with_dropout(bags: Bags, dropout: float, random: np.random.Generator) -> Bags:
    counts = bags.counts.copy()
    counts.data *= (random.random(counts.nnz) >= dropout) / (1 - dropout)
    counts.eliminate_zeros()
    return Bags(counts, bags.vectors)
