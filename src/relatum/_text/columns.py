"""The names in tables, column by column."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from relatum._core.document import Span
from relatum._text.blocks import Cell, PlacedBlock
from relatum._text.headers import (
    FAMILY_NAME,
    GIVEN_NAME,
    MEANINGS,
    PERSON,
    PLACE,
    SUBJECT_TYPES,
    Meaning,
    is_known,
    normal_header,
    plain_words,
    types_under,
)
from relatum._text.markup import BREAK, shown

_SEPARATORS: Mapping[str | None, re.Pattern[str]] = {
    PERSON: re.compile(rf"[;/&{BREAK}]|,(?! [JS]r\b)|\band\b"),
    PLACE: re.compile(rf"[;,/{BREAK}]"),
    None: re.compile(rf"[;{BREAK}]"),
}
"""Between the names in one cell."""
_NAME_WORD = re.compile(
    r"[^\W\d_a-z][^\s?!:()]*|(?:[a-z]{1,3}['’-]?|\d+)[A-Z]\S*|\d{1,4}|[&+]"
    r"|and|of|the|for|upon|on|at|al|bin|da|de|del|der|di|du|el|la|le|van|von|plc|ltd|inc"
)
_NOT_ONE_NAME = re.compile(r"[,;|/\"“”–—]| - | and |\A\Z|[a-z]{4}\.\Z")
_SHORTEST_LIST = 3
_MOST_NAME_WORDS = 8
_NOT_NAMES = frozenset(
    """n a na none unknown tbd tba tbc yes no true false null nan total various other vacant retired
    unemployed self employed freelance independent remote single not applicable available known private
    pending""".split()
)


class Column(NamedTuple):
    header: str
    """In lower case and in the singular."""
    names: tuple[tuple[Span, ...], ...]
    """For each row, the characters of the names in its cell. A cell with more than names has none."""

    @property
    def meanings(self) -> list[Meaning]:
        return MEANINGS.get(self.header, [])

    @property
    def entity_types(self) -> set[str]:
        """Those that the header allows; empty if it does not tell."""
        return types_under(self.header)


class Table(NamedTuple):
    columns: tuple[Column, ...]
    subject: int | None
    """The column that says whom or what each row is about."""
    header_cells: tuple[Span, ...]
    """If some header is known, so that these cells surely hold no data."""


def read_tables(cleaned: str, blocks: Iterable[PlacedBlock]) -> Iterator[Table]:
    for rows in _tables(blocks):
        headers, header_cells, body = _headers_and_body(cleaned, rows)
        columns = tuple(
            Column(
                header,
                tuple(tuple(_names(cleaned, row[index], header)) if index < len(row) else () for row in body),
            )
            for index, header in enumerate(headers)
        )
        yield Table(columns, _subject(columns), tuple(header_cells))


def name_lists(cleaned: str, blocks: Iterable[PlacedBlock]) -> Iterator[list[Span]]:
    """A run of lines or items that each hold one name is a column without a header."""

    def holds_one_name(block: PlacedBlock) -> bool:
        text = shown(cleaned[slice(*block.span)])
        return not (block.cells or block.label or _NOT_ONE_NAME.search(text)) and _is_name(text)

    for is_list, run in groupby(blocks, key=holds_one_name):
        if is_list and len(names := [block.span for block in run]) >= _SHORTEST_LIST:
            yield names


def with_whole_names(row: PlacedBlock) -> PlacedBlock:
    """A given name and the family name beside it are one cell."""
    for index, (given, family) in enumerate(pairwise(row.cells)):
        if plain_words(given.header) in GIVEN_NAME and plain_words(family.header) in FAMILY_NAME:
            whole = Cell(Span(given.span.start, family.span.end), "full name")
            return row._replace(cells=(*row.cells[:index], whole, *row.cells[index + 2 :]))
    return row


def _tables(blocks: Iterable[PlacedBlock]) -> Iterator[list[tuple[Cell, ...]]]:
    """The rows of each table, from its header row if it has one."""
    above: list[tuple[Cell, ...]] = []
    for has_headers, run in groupby(
        (block.cells for block in blocks), key=lambda row: any(c.header for c in row)
    ):
        rows = list(run)
        if has_headers:
            yield [*above, *rows]
        above = rows[-1:]


def _headers_and_body(
    cleaned: str, rows: Sequence[tuple[Cell, ...]]
) -> tuple[list[str], list[Span], list[list[Span]]]:
    spans = [[cell.span for cell in row] for row in rows]
    headers = [normal_header(cell.header) for cell in max(rows[1:] or rows, key=len)]
    if all(len(row) == 2 for row in spans):
        # A box of facts about one subject has its headers down the side.
        side = [normal_header(shown(cleaned[slice(*row[0])])) for row in spans]
        if sum(map(is_known, side)) > max(sum(map(is_known, headers)), 1):
            return side, [row[0] for row in spans], [[row[1] for row in spans]]
    first_is_header = not any(cell.header for cell in rows[0])
    if any(map(is_known, headers)):
        return headers, spans[0] if first_is_header else [], spans[first_is_header:]
    # A first row that opens with "Ana Ruiz" holds data, but one of single unknown words may not.
    return headers, [], spans[first_is_header and " " not in headers[0] :]


def _subject(columns: Sequence[Column]) -> int | None:
    """A column of people or of plain names; else the first with names, unless it is clearly an attribute."""
    named = [index for index, column in enumerate(columns) if any(column.names)]
    people = (index for index in named if SUBJECT_TYPES.get(columns[index].header, "") in (None, PERSON))
    others = (
        index for index in named[:1] if columns[index].header in SUBJECT_TYPES or not columns[index].meanings
    )
    return next(people, next(others, None))


def _names(cleaned: str, cell: Span, header: str) -> Iterator[Span]:
    # "Ruiz, Ana" is one person where a row is about one.
    kind = (
        None if header in SUBJECT_TYPES and header not in MEANINGS else min(types_under(header), default=None)
    )
    cuts = _SEPARATORS.get(kind, _SEPARATORS[None]).finditer(cleaned, *cell)
    edges = [cell.start, *(edge for cut in cuts for edge in cut.span()), cell.end]
    parts = {
        Span(*part): text
        for part in zip(edges[::2], edges[1::2], strict=True)
        if (text := shown(cleaned[slice(*part)]))
    }
    if all(map(_is_name, parts.values())):
        yield from parts


def _is_name(text: str) -> bool:
    words = text.split()
    return (
        len(words) <= _MOST_NAME_WORDS
        and all(map(_NAME_WORD.fullmatch, words))
        and not (text.islower() or words[0].isdigit() or text == text.swapcase())
        and not _NOT_NAMES.issuperset(plain_words(text).split())
    )
