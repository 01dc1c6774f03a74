"""Working on a few rows at a time."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from relatum._core.arrays import Floats, Ints
from relatum._network.spilling import HalfRows

CACHED_ROWS = 256
"""With this many rows, a head's intermediate arrays stay in the processor's cache."""

_EVERY_HALF = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)


def widened(values: Floats) -> Floats:
    """Half precision as single, and any other as it is. Looking up is twice as fast as `astype`."""
    return _EVERY_HALF.take(values.view(np.uint16)) if values.dtype == np.float16 else values


def softmax(scores: Floats, axis: int) -> Floats:
    """SciPy's spends longer on its arguments than on a short text's scores."""
    weights: Floats = np.exp(scores - scores.max(axis, keepdims=True))
    weights /= weights.sum(axis, keepdims=True)
    return weights


def log_softmax(scores: Floats) -> Floats:
    """Of each row, which must have a finite score."""
    shifted: Floats = scores - scores.max(1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(1, keepdims=True))
    return shifted


def distinct(rows: Ints) -> tuple[Ints, Ints]:
    """What `np.unique` gives with `return_inverse`, but without sorting, for indices of rows."""
    used = np.bincount(rows.ravel()) > 0
    return used.nonzero()[0], (used.cumsum() - 1).take(rows)


def row_slices(count: int, size: int) -> Iterator[slice]:
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def by_slices(function: Callable[[Floats], Sequence[Floats]], rows: HalfRows) -> list[Floats]:
    """Each result of a row-wise function, without a full-precision copy of all the rows."""
    if len(rows) <= CACHED_ROWS:
        return list(function(widened(rows[:])))
    shapes = function(widened(rows[:0]))
    results: list[Floats] = [np.empty((len(rows), *each.shape[1:]), each.dtype) for each in shapes]
    for some in row_slices(len(rows), CACHED_ROWS):
        for result, part in zip(results, function(widened(rows[some])), strict=True):
            result[some] = part
    return results
