"""GAP: a pronoun and two names that it may refer to, one passage a row."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from relatum._core.document import Span
from relatum._core.errors import InputError
from relatum._io.lines import numbered_lines

_HEADER = re.compile(r"pronoun[\W_]?offset", re.IGNORECASE)
_COLUMNS = ("ID", "Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "A-coref", "B", "B-offset", "B-coref")
_COUNT = re.compile(r"\+?(\d{1,9})(?:\.0+)?")


class GapName(NamedTuple):
    span: Span
    is_antecedent: bool


class GapItem(NamedTuple):
    """Spans count characters of `text`."""

    id: str
    text: str
    pronoun: Span
    candidates: tuple[GapName, ...]


def read_gap(path: Path) -> Iterator[GapItem]:
    """Any lines above the header are titles."""
    lines = ((number, line) for number, line in numbered_lines(path) if line.strip(' \t,;"'))
    header = next((line for _, line in lines if _HEADER.search(line)), "")
    separator = max("\t,;", key=header.count)
    names = list(map(_plain, header.split(separator)))
    if missing := [column for column in _COLUMNS if _plain(column) not in names]:
        raise InputError(f"{path}: not a GAP file: it has no column {missing[0]!r}")
    for number, line in lines:
        try:
            yield _read_row(line, separator, names)
        except (csv.Error, ValueError) as error:
            raise InputError(f"{path}:{number}: {error}") from error


def _read_row(line: str, separator: str, names: list[str]) -> GapItem:
    """A spreadsheet quotes its cells. In the published files, a quotation mark is part of the text."""
    if not line.startswith('"'):
        with suppress(csv.Error, ValueError):
            return _item(_unquoted(line, separator), names)
        return _item(line.split(separator), names)
    return _item(_unquoted(line, separator), names)


def _unquoted(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, strict=True))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _item(cells: list[str], names: list[str]) -> GapItem:
    if len(cells) != len(names):
        raise ValueError(f"expected {len(names)} columns, found {len(cells)}")
    row = {column: cells[names.index(_plain(column))] for column in _COLUMNS}
    candidates = tuple(GapName(_span(row, name), _truth(row[f"{name}-coref"].strip())) for name in "AB")
    return GapItem(row["ID"].strip(), row["Text"], _span(row, "Pronoun"), candidates)


def _span(row: dict[str, str], column: str) -> Span:
    offset, words = row[f"{column}-offset"].strip(), row[column].strip()
    if not (count := _COUNT.fullmatch(offset)):
        raise ValueError(f"{column}-offset must be a count of characters, but is {offset!r}")
    start = int(count[1])
    if not words or not row["Text"].startswith(words, start):
        raise ValueError(f"the text does not have {words!r} at offset {start}")
    return Span(start, start + len(words))


def _truth(cell: str) -> bool:
    if cell.upper() not in ("TRUE", "FALSE"):
        raise ValueError(f"expected TRUE or FALSE, found {cell!r}")
    return cell.upper() == "TRUE"
