"""One input file, opened so that no reader can take more from it than the limits allow."""

import gzip
import logging
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import BufferedReader, BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO

from relatum._core.document import Document
from relatum._core.errors import InputError, too_long
from relatum._io.lines import binary_file, decode_as, encoding_of, wide_encoding

logger = logging.getLogger(__name__)

STANDARD_INPUT = Path("-")
BLOCK = 1 << 16

_GZIP_MARK = b"\x1f\x8b"
_SIGNATURE_BYTES = 16
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_MARKUP_BYTES_PER_CHARACTER = 16
_OTHER_MARKUP_BYTES = 16 << 20


@dataclass(frozen=True)
class Text:
    """A document that is waiting for the model."""

    id: str | int
    text: str | Sequence[Sequence[str]]
    source: str
    """The file, and the line if it holds several texts."""
    speakers: Sequence[str | None] | None = None
    mentions: Sequence[Sequence[int]] | None = None
    is_markdown: bool = False


Item = Text | Document | InputError


@dataclass(frozen=True)
class Reading:
    """How to read the inputs."""

    max_characters: int
    text_column: str | None = None
    id_column: str | None = None
    saved_results: bool = False
    """Whether a record that `extract` wrote comes as a `Document`, or as a text to read again."""


class Source:
    def __init__(self, name: str, file: BinaryIO, reading: Reading) -> None:
        self.name, self.reading, self._file = name, reading, file
        self._stream: Any = file if hasattr(file, "peek") else BufferedReader(file)
        if self._stream.peek(2).startswith(_GZIP_MARK):
            self._stream = gzip.GzipFile(fileobj=self._stream)
        self._warnings: set[str] = set()

    @property
    def position(self) -> int:
        """How many of the file's own bytes have been read, if that can be told."""
        return self._file.tell() if self._file.seekable() else 0

    @property
    def most_markup_bytes(self) -> int:
        return _MARKUP_BYTES_PER_CHARACTER * self.reading.max_characters + _OTHER_MARKUP_BYTES

    def warn(self, message: str) -> None:
        """Once for the file, however many records give cause."""
        if message not in self._warnings:
            self._warnings.add(message)
            logger.warning("%s: %s", self.name, message)

    def error(self, cause: object) -> InputError:
        return InputError(f"{self.name}: {cause}")

    def too_long(self) -> InputError:
        return self.error(too_long(self.reading.max_characters))

    def too_much_markup(self) -> InputError:
        return self.error(
            f"its content is over the limit of {self.most_markup_bytes:,} bytes; "
            "split it, or raise --max-characters"
        )

    def markup(self) -> bytes:
        """All the bytes of a document that holds more than its text."""
        data = bytearray()
        while block := self._stream.read(BLOCK):
            data += block
            if len(data) > self.most_markup_bytes:
                raise self.too_much_markup()
        return bytes(data)

    def seekable(self) -> BinaryIO:
        return self._file if self._stream is self._file and self._file.seekable() else BytesIO(self.markup())

    @contextmanager
    def characters(self, newline: str = "\n") -> Iterator[TextIOWrapper]:
        """The text with its line ends unchanged. Each piece that is used must go through `decoded`."""
        start = self._stream.peek(_SIGNATURE_BYTES)[:_SIGNATURE_BYTES]
        wide = wide_encoding(start)
        if not wide and b"\0" in start:  # one error, not one for each record
            raise binary_file(self.name)
        stream = TextIOWrapper(
            self._stream, wide or "utf-8", "strict" if wide else "surrogateescape", newline
        )
        try:
            yield stream
        except UnicodeDecodeError as error:
            raise self.error(f"not valid {wide} ({error.reason}); save it as UTF-8") from error
        finally:
            if not stream.closed:
                stream.detach()

    def decoded(self, piece: str, where: str) -> str:
        """Bytes that are not UTF-8 are settled record by record, so that a bad one spoils no other."""
        if "\0" not in piece and not _UNDECODED_BYTE.search(piece):
            return piece
        data = piece.encode(errors="surrogateescape")
        text = decode_as(data, encoding_of(data, where), where)
        self.warn("not UTF-8, so read as Windows-1252")
        return text


@contextmanager
def opened(path: Path, reading: Reading) -> Iterator[Source]:
    with ExitStack() as stack:
        file = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
        yield Source(name_of(path), file, reading)


def name_of(path: Path) -> str:
    return "stdin" if path == STANDARD_INPUT else str(path)
