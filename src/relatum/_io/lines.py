"""Turning a file's bytes into text and lines, with errors that say where."""

import logging
from collections.abc import Iterator
from io import StringIO
from pathlib import Path

from relatum._core.errors import InputError

logger = logging.getLogger(__name__)

# With ASCII listed, the library settles on plausible UTF-8 at once. Without it, "€" can lose to "â‚¬".
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
_MOST_NOISE = 0.5  # the default refuses short texts that have a symbol or two


def read_text(path: Path) -> str:
    """The file's text with its line ends unchanged."""
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    # str.splitlines would also split at separators that a word may contain, such as U+2028.
    for number, line in enumerate(StringIO(read_text(path), newline=None), start=1):
        yield number, line.removesuffix("\n")


def decode(data: bytes, source: str) -> str:
    try:
        return data.decode(encoding_of(data, source))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{source}:{line}: the file is UTF-8, but the byte {error.object[error.start]:#04x} is not; "
            "mend that character"
        ) from error


def encoding_of(data: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=_MOST_NOISE, chunk_size=4096).best()
    if (match is None or match.encoding == "cp1252") and _is_mostly_utf8(data):
        return "utf_8_sig"
    if match is None or "\0" in str(match):
        raise InputError(
            f"{source}: is binary, or not UTF-8 text, Windows-1252, or UTF-16 with a byte-order mark; "
            "save it as UTF-8"
        )
    if match.encoding == "cp1252":
        logger.warning("%s: read as Windows-1252", source)
    return "utf_8_sig" if match.encoding in ("ascii", "utf_8") else match.encoding


def _is_mostly_utf8(data: bytes) -> bool:
    """As Windows-1252, all its other accents and quotation marks would be spoilt for one bad byte's sake."""
    text = data.decode(errors="ignore")
    good, bad = len(text) - len(text.encode("ascii", "ignore")), len(data) - len(text.encode())
    return good >= bad and "\0" not in text
