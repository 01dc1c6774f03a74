"""The files that a call is given."""

import os
from collections.abc import Iterable
from pathlib import Path

from relatum._core.errors import OptionError

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def corpus_paths(given: Paths) -> list[Path]:
    """One or several, none of which is the folder of an unfinished run."""
    from relatum._batch.receipts import require_finished

    paths = [Path(given)] if isinstance(given, str | os.PathLike) else list(map(Path, given))
    if not paths:
        raise OptionError("give at least one file or folder of labelled text")
    require_finished(paths)
    return paths
