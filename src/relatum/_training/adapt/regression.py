"""Softmax regression for a network's last layers, drawn towards the weights that they started with."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from relatum._core.arrays import Bools, Floats

Weights = tuple[Floats, ...]
"""A (width, outputs) matrix for each layer."""

_PENALTIES = (3000.0, 300.0, 30.0, 3.0, 0.3)
_CURVATURE = 0.05
"""A typical p(1 - p)."""
_SAMPLED_ROWS = 4000


class Contests(NamedTuple):
    """Choices among options. The layers' outputs, side by side, score the last of the options."""

    inputs: tuple[Floats, ...]
    """Per layer: (contests, rows, width)."""
    offsets: Floats
    """(contests, options), added to the scores. -inf marks an option that is not there."""
    right: Bools
    """(contests, options). Any of several may be chosen."""

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        inputs, offsets, right = zip(*parts, strict=True)
        layers = tuple(np.concatenate(layer, dtype=np.float32) for layer in zip(*inputs, strict=True))
        return cls(layers, np.concatenate(offsets), np.concatenate(right))

    def loss(self, weights: Weights) -> tuple[float, Weights]:
        """The negative log likelihood and its gradient."""
        rows = [layer.reshape(-1, layer.shape[2]) for layer in self.inputs]
        columns = [layer.shape[1] * each.shape[1] for layer, each in zip(self.inputs, weights, strict=True)]
        first = self.offsets.shape[1] - sum(columns)
        scores = self.offsets.astype(np.float64)
        scores[:, first:] += np.hstack(
            [
                (inputs @ each.astype(np.float32)).reshape(-1, count)
                for inputs, each, count in zip(rows, weights, columns, strict=True)
            ]
        )
        right = np.where(self.right, scores, -np.inf)
        log_all, log_right = (logsumexp(each, axis=1, keepdims=True) for each in (scores, right))
        errors = (np.exp(scores - log_all) - np.exp(right - log_right))[:, first:]
        # Smaller errors would be denormal in single precision, on which a CPU is many times slower.
        errors = np.where(abs(errors) < 1e-12, 0, errors).astype(np.float32)
        by_layer = np.split(errors, np.cumsum(columns)[:-1], axis=1)
        gradients = tuple(
            inputs.T @ part.reshape(-1, each.shape[1])
            for inputs, part, each in zip(rows, by_layer, weights, strict=True)
        )
        return float((log_all - log_right).sum()), gradients


def cross_fit(folds: Sequence[Contests | None], start: Weights) -> list[Weights]:
    """For each fold the weights fitted on the others, and last those fitted on all.

    The penalty is lowered while that makes the folds likelier under the weights that did not see them.
    """
    present = [fold for fold in folds if fold]
    others = [[other for other in present if other is not fold] for fold in folds]
    best_loss, best_penalty, best = np.inf, _PENALTIES[0], [start] * len(folds)
    for penalty in _PENALTIES:
        fitted = [fit(parts, start, penalty, guess) for parts, guess in zip(others, best, strict=True)]
        loss = sum(fold.loss(weights)[0] for fold, weights in zip(folds, fitted, strict=True) if fold)
        if loss >= best_loss:
            break
        best_loss, best_penalty, best = loss, penalty, fitted
    return [*best, fit(present, start, best_penalty, best[0])]


def fit(parts: Sequence[Contests], start: Weights, penalty: float, guess: Weights) -> Weights:
    """Minimise the loss plus `penalty` · ‖weights - start‖² / 2, searching from `guess`."""
    if not parts:
        return start
    # Hidden units are strongly correlated. In whitened coordinates L-BFGS needs far fewer steps.
    bases = [_whitening([part.inputs[layer] for part in parts], penalty) for layer in range(len(start))]
    bounds = np.cumsum([each.size for each in start])

    def weights_at(point: Floats) -> Weights:
        steps = np.split(point, bounds[:-1])
        return tuple(
            each + basis @ step.reshape(each.shape)
            for each, basis, step in zip(guess, bases, steps, strict=True)
        )

    def objective(point: Floats) -> tuple[float, Floats]:
        weights = weights_at(point)
        moves = [each - origin for each, origin in zip(weights, start, strict=True)]
        losses, gradients = zip(*(part.loss(weights) for part in parts), strict=True)
        total = sum(losses) + penalty * sum((move**2).sum() for move in moves) / 2
        by_layer = zip(bases, moves, *gradients, strict=True)
        return total, np.concatenate(
            [(basis.T @ (penalty * move + sum(slopes))).ravel() for basis, move, *slopes in by_layer]
        )

    options = {"ftol": 2e-4, "maxiter": 60}
    return weights_at(
        minimize(objective, np.zeros(bounds[-1]), jac=True, method="L-BFGS-B", options=options).x
    )


def _whitening(inputs: Sequence[Floats], penalty: float) -> Floats:
    """The inverse square root of a rough Hessian."""
    hessian = penalty * np.eye(inputs[0].shape[2])
    for part in inputs:
        rows = part.reshape(-1, part.shape[2])
        sample = rows[:: 1 + len(rows) // _SAMPLED_ROWS].astype(np.float64)
        hessian += _CURVATURE * len(part) / max(len(sample), 1) * (sample.T @ sample)
    values, vectors = np.linalg.eigh(hessian)
    basis: Floats = vectors / np.sqrt(values)
    return basis
