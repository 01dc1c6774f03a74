"""Bootstrap intervals for a mean of F1 scores, such as CoNLL's or SemEval's."""

import numpy as np

from relatum._core.arrays import Floats

_RESAMPLES = 2000


def resampled_f1(counts: Floats) -> Floats:
    """The mean F1 of the sample itself, and then of each resample. Equal sizes are resampled alike.

    `counts` is (documents, scores, 4), with the fields of `Counts` last.
    """
    size = len(counts)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), _RESAMPLES)
    recalled, expected, correct, predicted = np.tensordot(np.vstack([np.ones(size), draws]), counts, 1).T
    recall, precision = recalled / expected.clip(min=1e-9), correct / predicted.clip(min=1e-9)
    return np.asarray((2 * recall * precision / (recall + precision).clip(min=1e-9)).mean(axis=0))


def with_interval(resampled: Floats, sign: str = "") -> str:
    """The score and its 95% interval. For a paired difference, subtract two results and pass "+"."""
    low, high = np.quantile(resampled[1:], [0.025, 0.975])
    return as_interval(resampled[0], low, high, sign)


def as_interval(score: float, low: float, high: float, sign: str = "") -> str:
    return "{} ({} to {})".format(*(f"{100 * each:{sign}.1f}" for each in (score, low, high))).replace(
        "-", "−"
    )
