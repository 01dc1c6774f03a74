"""Turning a classifier's scores into logits."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from relatum._core.arrays import Floats
from relatum._facts.bags import Classifier
from relatum._training.relations.data import Dataset

C = TypeVar("C", bound=Classifier)


class Calibrated(NamedTuple, Generic[C]):
    loss: float
    """The mean negative log likelihood of the data that it was calibrated on."""
    classifier: C


def calibrate(classifier: C, held_out: Dataset) -> Calibrated[C]:
    """Platt scaling with one slope and an offset per class. A hinge alone leans towards the largest class."""
    margins = classifier.scores(held_out.bags)
    spread = float(margins.std()) or 1.0
    margins = margins / spread
    truth = np.eye(held_out.classes)[held_out.labels]

    def objective(point: Floats) -> tuple[float, Floats]:
        sharpness, offsets = point[0], point[1:]
        log_probabilities = log_softmax(sharpness * margins + offsets, axis=1)
        errors = np.exp(log_probabilities) - truth
        # The priors keep a few separable rows from giving infinite confidence or turning the order round.
        loss = -(log_probabilities * truth).sum() + offsets @ offsets / 4 + (sharpness - 1) ** 2 / 20
        slope = (errors * margins).sum() + (sharpness - 1) / 10
        return loss, np.append(slope, errors.sum(axis=0) + offsets / 2)

    bounds = [(0.1, None), *[(None, None)] * held_out.classes]
    best = minimize(objective, np.append(1.0, np.zeros(held_out.classes)), jac=True, bounds=bounds)
    return Calibrated(best.fun / len(truth), classifier.rescaled(best.x[0] / spread, best.x[1:]))
