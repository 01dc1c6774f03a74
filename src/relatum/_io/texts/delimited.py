"""CSV and TSV as spreadsheets and scripts save them: one text a row."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple, TextIO

from relatum._core.errors import InputError, too_long
from relatum._io.texts.columns import find_columns, text_columns
from relatum._io.texts.source import BLOCK, Item, Source, Text

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"
_LINES_ABOVE_HEADER = 20
_OTHER_CHARACTERS = 1 << 20


class _Header(NamedTuple):
    line: int
    """Counted from 0."""
    names: list[str]
    delimiter: str
    padded: bool
    """Whether a space follows each delimiter."""


def read_delimited(source: Source, usual: str) -> Iterator[Item]:
    csv.field_size_limit(2**31 - 1)  # `_Lines` applies our own limit
    with source.characters(newline="") as stream:
        lines = _Lines(source, stream)
        top = list(_decoded_top(source, lines.top()))
        if not "".join(top).strip():
            return
        header = _find_header(source, top, usual)
        text_column, id_column = find_columns(source, header.names)
        if any(
            line.strip(f'{_DELIMITERS}" \r\n') and not line.startswith("sep=") for line in top[: header.line]
        ):
            source.warn(f"the header is on line {header.line + 1}, and the lines above it are not read")
        lines.drop(header.line + 1)
        while lines.remain():
            where = f"{source.name}:{lines.number}"
            try:
                cells = _next_row(lines, header, where)
                if any(map(str.strip, cells)):
                    _check_width(cells, header, where)
                    identifier = "" if id_column is None else source.decoded(cells[id_column], where).strip()
                    yield Text(identifier or where, source.decoded(cells[text_column], where), where)
            except InputError as error:
                yield error


def _decoded_top(source: Source, lines: Sequence[str]) -> Iterator[str]:
    for index, line in enumerate(lines):
        try:
            yield source.decoded(line, source.name).removeprefix("\ufeff")
        except InputError:
            if index == 0:
                raise
            yield ""  # a bad row, which gets its error when it is reached


def _find_header(source: Source, top: Sequence[str], usual: str) -> _Header:
    """The first line that names a text column and is wider than the titles above it, or else the widest."""
    candidates, widest_above = [], 0
    for index, line in enumerate(top):
        if line.startswith("sep="):  # Excel's hint
            continue
        splits = {
            mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True), [])
            for mark in usual + _DELIMITERS
        }
        delimiter = max(
            splits, key=lambda mark: (bool(text_columns(source, splits[mark])), len(splits[mark]))
        )
        names = [name.strip() for name in splits[delimiter]]
        header = _Header(
            index,
            names,
            delimiter if len(names) > 1 else _NO_DELIMITER,
            padded=delimiter != "\t" and line.count(f"{delimiter} ") == line.count(delimiter) > 0,
        )
        if (width := sum(map(bool, names))) > widest_above:
            if text_columns(source, names):
                return header
            candidates.append(header)
            widest_above = widest_above if line.startswith("#") else width
    if not candidates:
        raise source.error("has no header; add a first line that names the columns")
    return next((header for header in candidates if sum(map(bool, header.names)) > 1), candidates[0])


def _next_row(lines: "_Lines", header: _Header, where: str) -> list[str]:
    reader = csv.reader(
        lines.ahead(), delimiter=header.delimiter, skipinitialspace=header.padded, strict=True
    )
    try:
        cells = next(reader)
    except csv.Error as error:
        lines.take_singly(reader.line_num - 1)
        [line] = lines.drop(1)
        if header.delimiter not in ("\t", _NO_DELIMITER):
            raise InputError(
                f"{where}: a quoted cell does not end properly ({error}); double each quotation mark in it"
            ) from error
        # Such files are often written with no quoting, so a quotation mark is just part of the text.
        return line.rstrip("\r\n").split(header.delimiter)
    lines.drop(reader.line_num)
    return cells


def _check_width(cells: Sequence[str], header: _Header, where: str) -> None:
    """A row of another width has been cut at a delimiter or a line break inside a cell."""
    named = max(index for index, name in enumerate(header.names, start=1) if name)
    if len(cells) < named or any(map(str.strip, cells[len(header.names) :])):
        raise InputError(
            f"{where}: the header has {named} cells, but this row has {len(cells)}; "
            f"put quotation marks round a cell that holds {header.delimiter!r} or a line break"
        )


class _Lines:
    """A stream's lines, which can be looked at more than once before they are dropped."""

    def __init__(self, source: Source, stream: TextIO) -> None:
        self._source, self._stream = source, stream
        self._room = 2 * source.reading.max_characters + _OTHER_CHARACTERS  # quotation marks are doubled
        self._held: deque[str] = deque()
        self._ended = False
        self._singly_before = 0
        self.number = 1

    def top(self) -> list[str]:
        """The start of each line that could be the header."""
        while len(self._held) <= _LINES_ABOVE_HEADER and self._read():
            if len(self._held[-1]) >= BLOCK:
                return list(self._held)[:-1] or [self._held[0][:BLOCK]]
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
                limit = too_long(self._source.reading.max_characters)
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
