"""Writing a file or a folder so that it is never seen half written.

The content goes to a hidden draft beside the target. A lock shows that the draft's writer is alive, so
whoever holds it can remove the drafts that a killed process left.
"""

import glob
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO, TextIO

from relatum._core.errors import RelatumError

_TOKEN_BYTES = 4


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` if the block ends without an exception."""
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        with naming_errors(path), path.open("wb") as stream:
            yield stream
        return
    with _drafting(path) as (target, draft):
        with open(draft, "xb", opener=partial(os.open, mode=_draft_mode(target, 0o666))) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def replacing_text(path: Path) -> Iterator[TextIO]:
    """The same in UTF-8, with line ends as they are written."""
    with replacing(path) as binary:
        stream = TextIOWrapper(binary, encoding="utf-8", newline="")
        try:
            yield stream
        finally:
            stream.detach()


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """An empty folder that takes the place of `path` if the block ends without an exception."""
    path.resolve().parent.mkdir(parents=True, exist_ok=True)
    with _drafting(path) as (target, draft):
        draft.mkdir(_draft_mode(target, 0o777))
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
            target.rename(_backup(target))
        draft.rename(target)


@contextmanager
def locked(lock: Path, output: Path) -> Iterator[None]:
    """Keeps other processes from writing `output`. The system frees the lock if this one is killed."""
    from filelock import FileLock, Timeout  # slow to import, and only writers need it

    try:
        held = FileLock(lock, blocking=False).acquire()
    except Timeout as error:
        raise RelatumError(
            f"another run is writing {output}; wait for it, or write somewhere else"
        ) from error
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows cannot remove an open file
                lock.unlink()


@contextmanager
def naming_errors(name: object, *hidden: Path) -> Iterator[None]:
    """A failed write, as on a full disk, names no file, or a `hidden` one that means nothing to the user."""
    try:
        yield
    except OSError as error:
        if error.filename is None or any(map(Path(str(error.filename)).is_relative_to, hidden)):
            error.filename = str(name)
        raise


def remove_drafts(folder: Path, pattern: str = "*") -> None:
    """Those of the targets whose names match. The caller must hold a lock that keeps their writers out."""
    for draft in folder.glob(f".{pattern}.{'[0-9a-f]' * 2 * _TOKEN_BYTES}.part"):
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink()


@contextmanager
def _drafting(path: Path) -> Iterator[tuple[Path, Path]]:
    """The real target, and a name for its draft."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(_TOKEN_BYTES)}.part")
    lock = target.with_name(f".{target.name}.lock")
    with naming_errors(path, draft, lock):
        target.parent.stat()  # the lock would create a missing folder
        with locked(lock, path):
            _tidy(target)
            try:
                yield target, draft
            finally:
                _tidy(target)


def _tidy(target: Path) -> None:
    remove_drafts(target.parent, glob.escape(target.name))
    if (backup := _backup(target)).is_dir():
        if target.exists():
            shutil.rmtree(backup)
        else:  # the writer stopped between its two renames
            backup.rename(target)


def _backup(target: Path) -> Path:
    return target.with_name(f".{target.name}.old.part")


def _draft_mode(target: Path, usual: int) -> int:
    """Only its owner can read a draft until it takes the permissions of the target that it replaces."""
    return usual & 0o700 if target.exists() else usual
