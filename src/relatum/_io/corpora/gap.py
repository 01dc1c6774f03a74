"""GAP: a pronoun and two names that it may refer to, one passage a row."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from relatum._core.document import Span
from relatum._core.errors import InputError
from relatum._io.lines import numbered_lines


class Candidate(NamedTuple):
    span: Span
    is_antecedent: bool


class GapItem(NamedTuple):
    """Spans count characters of `text`."""

    id: str
    text: str
    pronoun: Span
    candidates: tuple[Candidate, ...]


def read_gap(path: Path) -> Iterator[GapItem]:
    rows = ((number, line.split("\t")) for number, line in numbered_lines(path) if line.strip())
    _, header = next(rows, (0, []))
    for number, cells in rows:
        try:
            if len(cells) != len(header):
                raise ValueError(f"expected {len(header)} tab-separated columns, found {len(cells)}")
            row = dict(zip(header, cells, strict=True))
            candidates = tuple(Candidate(_span(row, name), _truth(row[f"{name}-coref"])) for name in "AB")
            yield GapItem(row["ID"], row["Text"], _span(row, "Pronoun"), candidates)
        except KeyError as error:
            raise InputError(f"{path}: not a GAP file: it has no column {error}") from error
        except ValueError as error:
            raise InputError(f"{path}:{number}: {error}") from error


def _span(row: dict[str, str], column: str) -> Span:
    offset = row[f"{column}-offset"].strip()
    if not offset.removeprefix("+").isdecimal():
        raise ValueError(f"{column}-offset must be a count of characters, but is {offset!r}")
    start = int(offset)
    if not row[column] or not row["Text"].startswith(row[column], start):
        raise ValueError(f"the text does not have {row[column]!r} at offset {start}")
    return Span(start, start + len(row[column]))


def _truth(cell: str) -> bool:
    if cell.upper() not in ("TRUE", "FALSE"):
        raise ValueError(f"expected TRUE or FALSE, found {cell!r}")
    return cell.upper() == "TRUE"
