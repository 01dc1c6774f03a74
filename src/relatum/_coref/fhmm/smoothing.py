"""From counts to conditional probability tables (Li 2012, section 3.5.1). The last axis is the variable."""

import numpy as np

from relatum._core.arrays import Floats

_LEAST_UNSEEN_MASS = 1e-4


def smooth(counts: Floats, backoff: Floats | None = None) -> Floats:
    """Add-one for a variable of under five values, and simple Good-Turing otherwise.

    Good-Turing shares out the mass for unseen values evenly, or else in proportion to `backoff`.
    """
    if counts.shape[-1] < 5:
        return _normalised(counts + 1)
    totals = counts.sum(axis=-1, keepdims=True)
    seen = good_turing_counts(counts) / totals.clip(min=1)
    unseen = (counts == 0) * (1 if backoff is None else backoff)
    unseen_mass = (1 - seen.sum(axis=-1, keepdims=True)).clip(min=_LEAST_UNSEEN_MASS)
    return _normalised(seen + unseen_mass * unseen / unseen.sum(axis=-1, keepdims=True).clip(min=1e-300))


def good_turing_counts(counts: Floats) -> Floats:
    """r* for each count r, by Gale and Sampson's (1995) method over the whole table. No count grows."""
    r, n = np.unique(counts[counts > 0], return_counts=True)
    if len(r) < 2:
        return counts / 2  # too little to fit a line to
    # Averaging n over the gaps between observed counts straightens the log-log plot.
    lower = np.append(0, r[:-1])
    upper = np.append(r[1:], 2 * r[-1] - lower[-1])
    slope, _ = np.polyfit(np.log(r), np.log(2 * n / (upper - lower)), 1)
    estimates = r * (1 + 1 / r) ** (slope + 1)
    # Turing's own estimate serves until it no longer differs significantly from the line's.
    for index in range(len(r) - 1):
        ratio = n[index + 1] / n[index]
        turing = (r[index] + 1) * ratio
        deviation = (r[index] + 1) * np.sqrt(ratio / n[index] * (1 + ratio))
        if r[index + 1] != r[index] + 1 or abs(turing - estimates[index]) <= 1.96 * deviation:
            break
        estimates[index] = turing
    return np.where(counts > 0, np.minimum(estimates, r)[np.searchsorted(r, counts).clip(max=len(r) - 1)], 0)


def _normalised(weights: Floats) -> Floats:
    normalised: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return normalised
