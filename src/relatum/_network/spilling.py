"""The vectors of a book, which would be half of its memory, in a temporary file."""

import weakref
from itertools import repeat
from tempfile import TemporaryFile

import numpy as np

from relatum._core.arrays import Floats, Ints
from relatum._core.errors import InputError

_MOST_IN_MEMORY = 1 << 26
"""In values: 128 MiB, or the vectors of 175,000 words."""


class SpilledRows:
    """As much of an array's interface as the heads use. The file has no name, and goes with this object."""

    def __init__(self, count: int, width: int) -> None:
        self.shape = count, width
        try:
            self._file = TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
            # Written out now, since a full disk would later kill the process that writes through a map.
            self._file.writelines(repeat(bytes(2 * width), count))
            self._file.flush()
        except OSError as error:
            raise InputError(
                f"a text this long needs a temporary file of {2 * count * width >> 20} MiB "
                f"({error.strerror}); set TMPDIR to a folder with room, or split the text"
            ) from error

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice | Ints) -> Floats:
        """A slice is a view, of which only the rows that are used get read."""
        return np.asarray(self._mapped()[rows])

    def __setitem__(self, rows: slice | Ints, values: Floats) -> None:
        self._mapped()[rows] = values

    def take(self, rows: Ints, axis: int) -> Floats:
        return np.asarray(self._mapped()).take(rows, axis=axis)

    def _mapped(self) -> Floats:
        """Anew for each use, or every page that was ever touched would count as the process's."""
        return np.memmap(self._file, np.float16, "r+", shape=self.shape)


HalfRows = Floats | SpilledRows


def half_rows(count: int, width: int) -> HalfRows:
    """Room for vectors in half precision."""
    if count * width <= _MOST_IN_MEMORY:
        return np.empty((count, width), dtype=np.float16)
    return SpilledRows(count, width)
