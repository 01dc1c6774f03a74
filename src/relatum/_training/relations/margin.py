"""MedLDA's convex step: η and the multipliers μ, with z̄ fixed.

    min_η  ½‖η‖² + C Σ_d max_y [Δ(y ≠ y_d) − (η[y_d] − η[y]) · z̄_d] + Σ_d [log δ_d − η[y_d] · z̄_d]
    δ_d = Σ_k z̄_dk Σ_c exp η[c, k]

The max is softened to a log-sum-exp, which amounts to an entropy term on the dual and changes a
document's hinge by at most `SOFTNESS · log(classes)`. The soft max's weights, times C, are then μ.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from relatum._core.arrays import Floats, Ints

SOFTNESS = 0.05


def margin_objective(eta: Floats, z_bar: Floats, labels: Ints, cost: float) -> tuple[float, Floats]:
    """The objective above and its (classes, topics) gradient."""
    truth = np.eye(len(eta))[labels]
    violations = _violations(eta, z_bar, truth)
    log_totals = logsumexp(violations / SOFTNESS, axis=1, keepdims=True)
    multipliers = cost * np.exp(violations / SOFTNESS - log_totals)
    delta = _delta(eta, z_bar)
    value = (
        (eta**2).sum() / 2
        + cost * SOFTNESS * log_totals.sum()
        + np.log(delta).sum()
        - (eta[labels] * z_bar).sum()
    )
    gradient = eta + (multipliers - (cost + 1) * truth).T @ z_bar + np.exp(eta) * (z_bar / delta).sum(axis=0)
    return float(value), gradient


def fit_eta(start: Floats, z_bar: Floats, labels: Ints, cost: float, max_steps: int = 300) -> Floats:
    def objective(flat: Floats) -> tuple[float, Floats]:
        value, gradient = margin_objective(flat.reshape(start.shape), z_bar, labels, cost)
        return value, gradient.ravel()

    result = minimize(objective, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": max_steps})
    eta: Floats = result.x.reshape(start.shape)
    return eta


def multipliers(eta: Floats, z_bar: Floats, labels: Ints, cost: float) -> Floats:
    """(documents, classes): μ_d(y). The entry for y_d itself is the slack's, and has no effect."""
    weights: Floats = softmax(_violations(eta, z_bar, np.eye(len(eta))[labels]) / SOFTNESS, axis=1)
    return cost * weights


def label_gradient(eta: Floats, z_bar: Floats, labels: Ints, mu: Floats) -> Floats:
    """g_dk = η[y_d, k] − Σ_c exp η[c, k] / δ_d + Σ_y μ_d(y) (η[y_d, k] − η[y, k])"""
    margin_term = mu.sum(axis=1, keepdims=True) * eta[labels] - mu @ eta
    gradient: Floats = eta[labels] - np.exp(eta).sum(axis=0) / _delta(eta, z_bar) + margin_term
    return gradient


def _delta(eta: Floats, z_bar: Floats) -> Floats:
    delta: Floats = (z_bar @ np.exp(eta).sum(axis=0))[:, None]
    return delta


def _violations(eta: Floats, z_bar: Floats, truth: Floats) -> Floats:
    scores = z_bar @ eta.T
    violations: Floats = 1 - truth + scores - (scores * truth).sum(axis=1, keepdims=True)
    return violations
