"""Logistic regressions for a user's predicates, which start from what their descriptions say."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from relatum._core.arrays import Bools, Floats
from relatum._facts.matchers import Matched, regressed

FOLDS = 3

_PRECISIONS = (3.0, 0.5, 0.1, 0.02)
_SLOPE_SCALE = 0.1
"""The log odds by description are far larger than the other features, which would slow the search."""
_MOST_STEPS = 100


class Labelled(NamedTuple):
    """Ordered pairs of mentions."""

    features: Floats
    by_description: Floats
    """(pairs, predicates), like the next."""
    holds: Bools

    @classmethod
    def of(cls, matched: Matched, holds: Bools) -> Self:
        return cls(
            np.concatenate(matched.features), np.concatenate(matched.by_description), np.concatenate(holds)
        )

    @classmethod
    def join(cls, parts: Iterable[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def select(self, rows: slice) -> Self:
        return type(self)(self.features[rows], self.by_description[rows], self.holds[rows])

    def log_odds(self, weights: Floats) -> Floats:
        return regressed(weights.astype(self.features.dtype), self.features, self.by_description)

    def losses(self, log_odds: Floats) -> Floats:
        """Of each predicate."""
        return np.asarray(-log_expit(np.where(self.holds, log_odds, -log_odds)).sum(axis=0, dtype=float))


def cross_validated(folds: Sequence[Labelled]) -> Floats:
    """(features + 1, predicates). Each is drawn towards its description as strongly as the folds say."""
    losses = np.zeros((len(_PRECISIONS), folds[0].holds.shape[1]))
    for index, fold in enumerate(folds if len(folds) > 1 else ()):
        others, weights = Labelled.join([*folds[:index], *folds[index + 1 :]]), None
        for row, precision in enumerate(_PRECISIONS):
            weights = fitted_weights(others, np.array(precision), weights)
            losses[row] += fold.losses(fold.log_odds(weights))
    return fitted_weights(Labelled.join(folds), np.take(_PRECISIONS, losses.argmin(axis=0)))


def fitted_weights(pairs: Labelled, precisions: Floats, start: Floats | None = None) -> Floats:
    """The likeliest under a Gaussian prior, whose mean leaves the log odds by description as they are."""
    prior = np.zeros((pairs.features.shape[1] + 1, pairs.holds.shape[1]))
    scales = np.ones((len(prior), 1))
    prior[-1], scales[-1] = 1, _SLOPE_SCALE

    def objective(flat: Floats) -> tuple[float, Floats]:
        moves = flat.reshape(prior.shape)
        log_odds = pairs.log_odds(prior + scales * moves)
        errors = expit(log_odds) - pairs.holds
        gradient = np.vstack([pairs.features.T @ errors, (errors * pairs.by_description).sum(axis=0)])
        loss = pairs.losses(log_odds).sum() + (precisions * moves**2).sum() / 2
        return float(loss), (scales * gradient + precisions * moves).ravel()

    moves = np.zeros_like(prior) if start is None else (start - prior) / scales
    best = minimize(objective, moves.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": _MOST_STEPS})
    return np.asarray(prior + scales * best.x.reshape(prior.shape))
