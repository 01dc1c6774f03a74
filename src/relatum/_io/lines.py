"""Turning a file's bytes into text and lines, with errors that say where."""

import codecs
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from relatum._core.errors import InputError

logger = logging.getLogger(__name__)

_WIDE_ENCODINGS = {  # one mark of UTF-32 starts with one of UTF-16, so the order matters
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def read_text(path: Path) -> str:
    """The file's text with its line ends unchanged."""
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    # str.splitlines would also split at separators that a word may contain, such as U+2028.
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        yield number, line.removesuffix("\r")


def decode(data: bytes, source: str) -> str:
    """Unicode text without its byte-order mark, or else, with a warning, Windows-1252."""
    encoding = encoding_of(data, source)
    if encoding == "cp1252":
        logger.warning("%s: not UTF-8, so read as Windows-1252", source)
    return decode_as(data, encoding, source)


def wide_encoding(start: bytes) -> str | None:
    """UTF-16 or UTF-32, if a byte-order mark says so."""
    return next((name for name, marks in _WIDE_ENCODINGS.items() if start.startswith(marks)), None)


def encoding_of(data: bytes, source: str) -> str:
    if wide := wide_encoding(data):
        return wide
    try:
        data.decode()
    except UnicodeDecodeError as error:
        if _CONTROL_BYTE.search(data):
            raise binary_file(source) from error
        # Windows-1252 almost never holds a valid UTF-8 sequence, and would turn a real one into nonsense.
        if not data.decode(errors="ignore").isascii():
            raise InputError(
                f"{source}: not UTF-8 text (byte {error.start}), or only in part; save it as UTF-8"
            ) from error
        return "cp1252"
    return "utf-8-sig"


def decode_as(data: bytes, encoding: str, source: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        raise InputError(f"{source}: not UTF-8 text, nor valid {encoding}; save it as UTF-8") from error
    if "\0" in text:
        raise binary_file(source)
    return text


def binary_file(source: str) -> InputError:
    return InputError(f"{source}: is binary, or UTF-16 without a byte-order mark; save it as UTF-8 text")
