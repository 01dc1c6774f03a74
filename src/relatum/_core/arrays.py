"""Names for the array types used throughout, and masks that cost a short text less than `np.isin`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Strings = NDArray[np.str_]


def is_among(values: Ints | Strings, choices: Sequence[int] | Sequence[str]) -> Bools:
    """For a few choices."""
    return np.asarray((values == np.array(choices)[:, None]).any(axis=0))


def mask_of(indices: Ints | Sequence[int], size: int) -> Bools:
    """An index past the end marks nothing."""
    return np.bincount(np.asarray(indices, dtype=np.intp), minlength=size)[:size] > 0
