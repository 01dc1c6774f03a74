"""Finding the files under a folder."""

import logging
import os
from collections.abc import Collection
from pathlib import Path

from relatum._errors import InputError

logger = logging.getLogger(__name__)


def files_under(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """The files with these suffixes, at any depth and in sorted order. Hidden ones are not looked at."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}") from error

    found: list[Path] = []
    others: list[Path] = []
    for parent, subfolders, names in os.walk(folder, onerror=refuse):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        others += (path for name in subfolders if (path := Path(parent, name)).is_symlink())
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            (found if path.suffix.lower() in suffixes else others).append(path)
    kinds = ", ".join(suffixes)
    if not found:
        raise InputError(f"{folder}: has no files to read ({kinds})")
    if others:
        logger.warning(
            "%s: passed over %d entries that are not %s files, such as %s",
            folder,
            len(others),
            kinds,
            min(others),
        )
    return sorted(found)
