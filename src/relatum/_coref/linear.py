"""Linear scores over named features, so that a model's weights can be read and features added later."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from relatum._core.arrays import Bools, Floats

Features = Iterator[tuple[str, Floats | Bools]]
"""Each feature's name and its value for every row. They come one at a time, to bound memory."""

Weights = Mapping[str, float]
"""A feature without a weight counts for nothing."""


def linear_scores(weights: Weights, features: Features, rows: int) -> Floats:
    scores = np.zeros(rows)
    for name, values in features:
        scores += weights.get(name, 0.0) * values
    return scores


def feature_matrix(features: Mapping[str, Floats | Bools], names: Iterable[str], rows: int) -> Floats:
    """(rows, names), with zeros for a name that `features` lacks."""
    return np.column_stack([features.get(name, np.zeros(rows)) for name in names]).astype(np.float64)
