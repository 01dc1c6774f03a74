"""Maximum likelihood for the antecedent mixture."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from relatum._core.arrays import Bools, Floats, Ints


class Choices(NamedTuple):
    """One row per expert: a candidate antecedent or "new". Each mention's rows are adjacent."""

    features: Floats | csr_array
    mention: Ints
    right: Bools

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        offsets = np.cumsum([0, *(part.mention.max(initial=-1) + 1 for part in parts)])
        return cls(
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.mention + offset for part, offset in zip(parts, offsets, strict=False)]),
            np.concatenate([part.right for part in parts]),
        )


def negative_log_likelihood(weights: Floats, choices: Choices) -> tuple[float, Floats]:
    """Of eq. 6, with its gradient. Every mention must have a right expert."""
    _, starts, mention = np.unique(choices.mention, return_index=True, return_inverse=True)

    def softmax(scores: Floats) -> tuple[Floats, Floats]:
        log_totals = np.logaddexp.reduceat(scores, starts)
        return log_totals, np.exp(scores - log_totals[mention])

    scores = choices.features @ weights
    log_all, prior = softmax(scores)
    log_right, posterior = softmax(np.where(choices.right, scores, -np.inf))
    return float((log_all - log_right).sum()), (prior - posterior) @ choices.features


def fit_mixture(choices: Choices, penalty: float, starts: int = 1) -> Floats:
    """The best of runs from zero and from random points: the sum in the logarithm makes it non-convex."""

    def objective(weights: Floats) -> tuple[float, Floats]:
        loss, gradient = negative_log_likelihood(weights, choices)
        return loss + penalty * float(weights @ weights) / 2, gradient + penalty * weights

    points = np.random.default_rng(0).normal(size=(starts, choices.features.shape[1]))
    points[0] = 0
    runs = (
        minimize(objective, point, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}) for point in points
    )
    best: Floats = min(runs, key=lambda run: run.fun).x
    return best
