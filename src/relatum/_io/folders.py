"""Finding the files under a folder."""

import logging
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from relatum._core.errors import InputError

logger = logging.getLogger(__name__)

_HIDDEN = (".", "~$")  # the second marks Word's lock files


def files_under(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """The files with these suffixes, at any depth and in sorted order. Hidden ones are not looked at."""
    files = []
    for found in search(folder, suffixes):
        if isinstance(found, InputError):
            raise found
        files.append(found)
    return files


def search(
    folder: Path, suffixes: Collection[str], suffix_of: Callable[[Path], str] = lambda path: path.suffix
) -> Iterator[Path | InputError]:
    """The same files lazily, with an error in the place of each folder that cannot be listed."""
    empty, others, example = True, 0, None
    for entry in walk(folder):
        if isinstance(entry, InputError) or (suffix_of(entry).lower() in suffixes and not entry.is_dir()):
            empty = False
            yield entry
        else:
            others, example = others + 1, example or entry
    kinds = ", ".join(suffixes)
    if empty:
        yield InputError(f"{folder}: has no files to read ({kinds})")
    elif others:
        logger.warning(
            "%s: passed over %d entries that are not %s files, such as %s", folder, others, kinds, example
        )


def walk(folder: Path) -> Iterator[Path | InputError]:
    """Every file that is not hidden, and every link to a folder, which is not followed."""
    try:
        names = sorted(entry.name for entry in folder.iterdir() if not entry.name.startswith(_HIDDEN))
        for path in map(folder.joinpath, names):
            yield from walk(path) if path.is_dir() and not path.is_symlink() else [path]
    except OSError as error:
        yield InputError(f"{error.filename}: {error.strerror}")
