"""Reading a corpus file line by line, with errors that say where."""

from collections.abc import Iterator
from pathlib import Path

from relatum._errors import InputError


def read_text(path: Path) -> str:
    """The file's text with its line ends unchanged."""
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def decode(data: bytes, source: str) -> str:
    """UTF-8 text without its byte-order mark."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{source}: not UTF-8 text (byte {error.start}); save it as UTF-8") from error
    if "\0" in text:
        raise InputError(f"{source}: holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text")
    return text


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    # str.splitlines would also split at separators that a word may contain, such as U+2028.
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        yield number, line.removesuffix("\r")
