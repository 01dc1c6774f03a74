"""Windows of different lengths, packed into the rows of one batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from relatum._core.arrays import Bools, Ints
from relatum._network.subwords import Window

_PADDING = -1


@dataclass(frozen=True)
class Packed:
    """The first three arrays are (rows, length). The others count their cells in reading order."""

    ids: Ints
    positions: Ints
    """Within the window."""
    windows: Ints
    """Which window each subword belongs to. Attention must stay inside it."""
    earlier_words: Ints
    """(words, reach): the cell of the word `d` places before each, or its own where there is none."""
    reachable: Bools
    """(words, reach): whether there is one in its window."""

    @property
    def words(self) -> Ints:
        """The cell of each word that is not context, window by window."""
        return self.earlier_words[:, 0]

    @classmethod
    def of(cls, windows: Sequence[Window], reach: int) -> Self:
        lengths = [len(window.ids) for window in windows]
        # Rows a little longer than the longest window often leave less padding.
        choices = range(max(lengths), max(lengths) * 3 // 2 + 1, 16)
        length = min(choices, key=lambda each: (max(_first_fit(lengths, each)) // each + 1) * each)
        starts = _first_fit(lengths, length)
        ids, positions, numbers = np.zeros((3, (max(starts) // length + 1) * length), dtype=np.int64)
        numbers[:] = _PADDING
        earlier_words, reachable = [], []
        for number, (window, start) in enumerate(zip(windows, starts, strict=True)):
            cells = slice(start, start + len(window.ids))
            ids[cells], positions[cells], numbers[cells] = window.ids, np.arange(len(window.ids)), number
            own = np.arange(window.context, len(window.first_subwords))[:, None]
            earlier = own - np.arange(max(reach, 1))
            earlier_words.append(start + window.first_subwords[np.where(earlier >= 0, earlier, own)])
            reachable.append(earlier >= 0)
        return cls(
            ids.reshape(-1, length),
            positions.reshape(-1, length),
            numbers.reshape(-1, length),
            np.concatenate(earlier_words),
            np.concatenate(reachable),
        )


def _first_fit(lengths: Sequence[int], length: int) -> list[int]:
    """Each window's first cell. Longest first, each goes in the first row that has room for it."""
    starts = [0] * len(lengths)
    used: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        row = next((row for row, taken in enumerate(used) if taken + lengths[index] <= length), len(used))
        if row == len(used):
            used.append(0)
        starts[index] = row * length + used[row]
        used[row] += lengths[index]
    return starts
