"""From the probabilities of a proposition's parts to that of the whole."""

from collections.abc import Mapping

from scipy.special import expit, logit

from relatum._facts.propositions import Proposition

UNCALIBRATED: Mapping[str, float] = {"log odds": 1.0}
"""The weights that leave a probability as it is."""

_LEAST_DOUBT = 1e-4


def calibration_features(proposition: Proposition) -> dict[str, float]:
    bounded = min(max(proposition.probability, _LEAST_DOUBT), 1 - _LEAST_DOUBT)
    return {"log odds": float(logit(bounded)), "bias": 1.0, **proposition.signals}


def calibrated(proposition: Proposition, weights: Mapping[str, float]) -> Proposition:
    """By logistic regression."""
    score = sum(weights.get(name, 0) * value for name, value in calibration_features(proposition).items())
    return proposition._replace(probability=float(expit(score)))
