"""One input file, opened so that no reader can take more from it than the limits allow."""

import gzip
import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from io import BufferedReader, BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO

from relatum._core.document import Document
from relatum._core.errors import InputError, too_long
from relatum._io.lines import decode, encoding_of
from relatum._text.blocks import Block, BlockText

logger = logging.getLogger(__name__)

STANDARD_INPUT = Path("-")
CHUNK = 1 << 16

_GZIP_MARK = b"\x1f\x8b"
_SAMPLE_BYTES = 8 << 20


@dataclass(frozen=True)
class Text:
    """A document that is waiting for the model."""

    id: str | int
    text: str | BlockText | Sequence[Sequence[str]]
    source: str
    """The file, and the line if it holds several texts."""
    speakers: Sequence[str | None] | None = None
    mentions: Sequence[Sequence[int]] | None = None


Item = Text | Document | InputError


@dataclass(frozen=True)
class ReadOptions:
    max_characters: int
    text_column: str | None = None
    id_column: str | None = None
    saved_results: bool = False
    """Whether a record that `extract` wrote comes as a `Document`, or as a text to read again."""
    needs_blocks: bool = False
    """Whether a record that was saved without its blocks is read again all the same."""
    whole_page: bool = False
    """Whether a web page is read with its menus and footers."""

    @property
    def max_markup_bytes(self) -> int:
        return 16 * self.max_characters + (16 << 20)

    @property
    def max_tags(self) -> int:
        return self.max_characters // 2 + 500_000

    @property
    def max_record_characters(self) -> int:
        return 12 * self.max_characters + (1 << 20)  # JSON may escape one character as twelve


class Source:
    def __init__(self, name: str, file: BinaryIO, options: ReadOptions) -> None:
        self.name, self.options, self._file = name, options, file
        self._stream: Any = file if hasattr(file, "peek") else BufferedReader(file)
        if self._stream.peek(2).startswith(_GZIP_MARK):
            self._stream = gzip.GzipFile(fileobj=self._stream)
        self._warnings: set[str] = set()
        self._tags = 0

    @property
    def position(self) -> int:
        """How many of the file's own bytes have been read, if that can be told."""
        return self._file.tell() if self._file.seekable() else 0

    def warn(self, message: str) -> None:
        """Once for the file, however many records give cause."""
        if message not in self._warnings:
            self._warnings.add(message)
            logger.warning("%s: %s", self.name, message)

    def error(self, cause: object) -> InputError:
        return InputError(f"{self.name}: {cause}")

    def too_long(self) -> InputError:
        return self.error(too_long(self.options.max_characters))

    def too_much_markup(self) -> InputError:
        return self.error(
            f"its content is over the limit of {self.options.max_markup_bytes:,} bytes; "
            "split it, or raise --max-characters"
        )

    def count_tags(self, count: int) -> None:
        """A parsed tag takes a hundred times the memory of its bytes."""
        self._tags += count
        if self._tags > self.options.max_tags:
            raise self.error(
                f"it is over the limit of {self.options.max_tags:,} tags; split it, or raise --max-characters"
            )

    def part(self, label: object) -> "Source":
        """The same file under the name of one of its sheets or messages."""
        part = copy(self)
        part.name, part._warnings = f"{self.name}:{label}", set()
        return part

    def lines(self) -> Iterator[bytes]:
        """A long line comes in pieces."""
        for piece in iter(lambda: self._stream.readline(CHUNK), b""):
            yield from piece.splitlines(keepends=True)

    def markup(self) -> bytes:
        """All the bytes of a document that holds more than its text."""
        if len(data := self._read(self.options.max_markup_bytes)) > self.options.max_markup_bytes:
            raise self.too_much_markup()
        return data

    def seekable(self) -> BinaryIO:
        return self._file if self._stream is self._file and self._file.seekable() else BytesIO(self.markup())

    def text(self) -> str:
        """The whole file, with its line ends unchanged."""
        most = 4 * (self.options.max_characters + 1)  # UTF-32 with its byte-order mark
        if len(data := self._read(most)) > most:
            raise self.too_long()
        if len(text := decode(data, self.name)) > self.options.max_characters:
            raise self.too_long()
        return text

    def document(self, blocks: Iterable[Block]) -> Text:
        """Stops taking blocks as soon as their text is too long."""
        taken, length = [], 0
        for block in blocks:
            taken.append(block)
            if (length := length + len(block.text)) > self.options.max_characters:
                raise self.too_long()
        return Text(self.name, BlockText.of(taken), self.name)

    def peek(self) -> bytes:
        """The first bytes, which stay to be read. Of a pipe, these are what has arrived so far."""
        if not self._file.seekable():
            return bytes(self._stream.peek(CHUNK))
        start, sample = self._stream.tell(), bytearray()
        with suppress(EOFError):  # a cut gzip file gets its error when the cut is reached
            while len(sample) < _SAMPLE_BYTES and (chunk := self._stream.read1(CHUNK)):
                sample += chunk
        self._stream.seek(start)
        return bytes(sample)

    @contextmanager
    def characters(self, newline: str = "\n") -> Iterator[TextIOWrapper]:
        """The text of a file of any size. A byte that does not fit its encoding becomes a lone surrogate."""
        stream = TextIOWrapper(self._stream, self._encoding, "surrogateescape", newline)
        try:
            yield stream
        except UnicodeDecodeError as error:
            raise self.error(f"not valid {error.encoding} ({error.reason}); save it as UTF-8") from error
        finally:
            if not stream.closed:
                stream.detach()

    @cached_property
    def _encoding(self) -> str:
        sample = self.peek()
        end = len(sample) - len(sample) % 4
        while not sample[max(end - 2, 0) : end].isascii():  # so that the sample ends between characters
            end -= 4
        return encoding_of(sample[:end] if end >= 4096 else sample, self.name)

    def _read(self, most: int) -> bytes:
        """Everything, or else a little more than `most` bytes."""
        data = bytearray()
        while len(data) <= most and (chunk := self._stream.read(CHUNK)):
            data += chunk
        return bytes(data)


@contextmanager
def opened(path: Path, options: ReadOptions) -> Iterator[Source]:
    with ExitStack() as stack:
        file = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
        yield Source(name_of(path), file, options)


def name_of(path: Path) -> str:
    return "stdin" if path == STANDARD_INPUT else str(path)
