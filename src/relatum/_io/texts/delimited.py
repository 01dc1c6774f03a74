"""CSV and TSV as spreadsheets and scripts save them."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import TextIO

from clevercsv import Detector

from relatum._core.errors import InputError, too_long
from relatum._io.texts.conversations import read_rows
from relatum._io.texts.header import TOP_ROWS, find_header, row_record, width
from relatum._io.texts.records import TextRecord
from relatum._io.texts.source import Item, Source

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"
_SAMPLED_CHARACTERS = 20_000
_SHORT_LINE = 200


def read_delimited(source: Source) -> Iterator[Item]:
    csv.field_size_limit(2**31 - 1)  # `_Lines` applies our own limit
    with source.characters(newline="") as stream:
        yield from read_rows(source, _records(source, _Lines(source, stream)))


def _records(source: Source, lines: "_Lines") -> Iterator[TextRecord | InputError]:
    top = lines.top()
    dialect = Detector().detect(_sample(top), delimiters=_DELIMITERS)
    delimiter = (dialect and dialect.delimiter) or _NO_DELIMITER
    reader = csv.reader(top, delimiter=delimiter, skipinitialspace=True)
    rows = {}
    for cells in filter(width, reader):
        rows[reader.line_num] = [cell.strip() for cell in cells]
    if not rows:
        return
    header = rows[line := find_header(source, rows)]
    written = lines.drop(line)[-1]
    padded = delimiter != "\t" and written.count(f"{delimiter} ") == written.count(delimiter) > 0
    delimiter = delimiter if len(header) > 1 else _NO_DELIMITER
    while lines.remain():
        where = f"{source.name}:{lines.number}"
        try:
            cells = _next_row(lines, delimiter, padded, where)
        except InputError as error:
            yield error
            continue
        if len(cells) >= width(header) and 0 < width(cells) <= len(header):
            yield row_record(where, header, cells)
        elif width(cells):
            yield InputError(
                f"{where}: the header has {width(header)} cells, but this row has {len(cells)}; "
                f"put quotation marks round a cell that holds {delimiter!r} or a line break"
            )


def _sample(top: list[str]) -> str:
    """The lines above the first with a long cell. The punctuation of prose would pass for delimiters."""
    sample = ""
    for line in top:
        if (len(line) > _SHORT_LINE or line.count('"') % 2) and any(mark in sample for mark in _DELIMITERS):
            break
        sample += line
    return sample[:_SAMPLED_CHARACTERS].encode(errors="replace").decode()


def _next_row(lines: "_Lines", delimiter: str, padded: bool, where: str) -> list[str]:
    reader = csv.reader(lines.ahead(), delimiter=delimiter, skipinitialspace=padded, strict=True)
    try:
        cells = next(reader)
    except csv.Error as error:
        lines.take_singly(reader.line_num - 1)
        [line] = lines.drop(1)
        if delimiter not in ("\t", _NO_DELIMITER):
            raise InputError(
                f"{where}: a quoted cell does not end properly ({error}); double each quotation mark in it"
            ) from error
        # Such files are often written with no quoting, so a quotation mark is just part of the text.
        return line.rstrip("\r\n").split(delimiter)
    lines.drop(reader.line_num)
    return cells


class _Lines:
    """A stream's lines, which can be read again, so that a row with an open quote spoils no other."""

    def __init__(self, source: Source, stream: TextIO) -> None:
        self._source, self._stream = source, stream
        self._room = 2 * source.options.max_characters + (1 << 20)  # quotation marks are doubled
        self._held: deque[str] = deque()
        self._ended = False
        self._singly_before = 0
        self.number = 1

    def top(self) -> list[str]:
        """The lines that could hold the header."""
        while len(self._held) < TOP_ROWS and sum(map(len, self._held)) < _SAMPLED_CHARACTERS and self._read():
            pass
        return list(self._held)

    def remain(self) -> bool:
        return bool(self._held) or self._read()

    def ahead(self) -> Iterator[str]:
        size = 0
        for line in chain(self._held, iter(lambda: self._held[-1] if self._read() else "", "")):
            if (size := size + len(line)) >= self._room:
                # Inside a cell that may span lines, there is no telling where the next row starts.
                self._held.clear()
                self._ended = True
                limit = too_long(self._source.options.max_characters)
                raise InputError(f"{self._source.name}:{self.number}: the rest is not read, as {limit}")
            yield line
            if self.number < self._singly_before:
                return

    def take_singly(self, count: int) -> None:
        """No row may run on from one of the next lines. An open quote has been tried over them already."""
        self._singly_before = max(self._singly_before, self.number + count)

    def drop(self, count: int) -> list[str]:
        self.number += count
        return [self._held.popleft() for _ in range(count)]

    def _read(self) -> bool:
        if line := "" if self._ended else self._stream.readline(self._room):
            self._held.append(line)
        return bool(line)
