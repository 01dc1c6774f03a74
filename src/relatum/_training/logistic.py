"""Logistic regression."""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from relatum._core.arrays import Bools, Floats
from relatum._core.log_odds import Estimate, log_odds

_DIGITS = 3


def fit_logistic(features: csr_array, truth: Bools, penalty: float, offsets: Floats | float = 0.0) -> Floats:
    def objective(weights: Floats) -> tuple[float, Floats]:
        scores = features @ weights + offsets
        loss = np.logaddexp(0, scores).sum() - scores[truth].sum() + penalty * weights @ weights / 2
        return loss, (expit(scores) - truth) @ features + penalty * weights

    start = np.zeros(features.shape[1])
    weights: Floats = minimize(objective, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    return weights


def fit_adjustment(outcomes: Iterable[tuple[Estimate, bool]], penalty: float) -> dict[str, float]:
    """The weights for `Estimate.adjusted`. The penalty keeps a few outcomes from moving the estimates far."""
    columns: dict[str, int] = {}
    values, indices, bounds, offsets, truth = list[float](), list[int](), [0], [], []
    for (probability, features), outcome in outcomes:
        values += features.values()
        indices += (columns.setdefault(name, len(columns)) for name in features)
        bounds.append(len(values))
        offsets.append(log_odds(probability))
        truth.append(outcome)
    if not columns:
        return {}
    matrix = csr_array((values, indices, bounds), shape=(len(truth), len(columns)), dtype=float)
    weights = fit_logistic(matrix, np.array(truth), penalty, np.array(offsets))
    return dict(sorted(zip(columns, weights.round(_DIGITS).tolist(), strict=True)))
