"""Rounding weights to 8-bit integers."""

import numpy as np

from relatum._core.arrays import Floats, Ints


def quantise_rows(weights: Floats, limit: int) -> tuple[Ints, Floats]:
    """Integers from `-limit` to `limit`, and the scale of each row that turns them back into `weights`."""
    scales = (np.abs(weights).max(axis=1).clip(min=1e-12) / limit).astype(np.float32)
    return np.rint(weights / scales[:, None]).astype(np.int8), scales
