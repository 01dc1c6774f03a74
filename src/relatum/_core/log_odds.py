"""Adjusting a probability by a logistic regression, whose weights are all zero until it is fitted."""

from collections.abc import Mapping
from math import exp, log
from typing import NamedTuple

_SUREST = 0.9999


class Estimate(NamedTuple):
    """A probability, and the evidence that it has left out."""

    probability: float
    features: Mapping[str, float]

    def adjusted(self, weights: Mapping[str, float]) -> float:
        change = sum([weights.get(name, 0.0) * value for name, value in self.features.items()])
        return 1 / (1 + exp(-log_odds(self.probability) - change))


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1 - _SUREST), _SUREST)
    return log(bounded / (1 - bounded))
