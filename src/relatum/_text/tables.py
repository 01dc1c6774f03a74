"""Tables in plain text: Markdown's, and lines that tabs, bars or aligned gaps cut into equally many cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, repeat

from relatum._core.document import Span
from relatum._text.blocks import Cell, PlacedBlock
from relatum._text.markup import shown

_BAR = re.compile(r"(?<!\\)[|│]")
_TAB = re.compile(r"\t")
_GAP = re.compile(r"(?<=[^\s.,;:!?\"'”’])  ++(?=\S)")
_RULE = re.compile(r"[-=_*~#:+|│ \t─━═┼├┤┬┴┌┐└┘]{3,}+")
_NOT_A_CELL = re.compile(r".*:|[-+*•◦▪]|\(?\w{1,3}[.)]")
"""Before a tab, a speaker's label or a list's marker."""
_MOST_ALIGNED_WORDS = 6
"""In a cell between gaps. Stray double spaces in prose can line up too."""


def find_tables(cleaned: str, lines: Sequence[Span]) -> dict[Span, PlacedBlock | None]:
    """The row of each of these adjacent lines that is in a table, and None for each rule."""
    rules = {line for line in lines if _RULE.fullmatch(cleaned, *line)}
    rows: dict[Span, PlacedBlock | None] = dict.fromkeys(rules)
    for separator in (_BAR, _TAB, _GAP) if len(lines) > 1 else ():
        cut = [
            (line, [] if line in rows else _cells(cleaned, line, separator))
            for line in lines
            if line not in rules
        ]
        # A ruled table may have ragged rows.
        for shape, run in groupby(
            cut, key=lambda row: _shape(row[0], row[1], separator, is_ruled=bool(rules))
        ):
            table = list(run)
            if shape and len(table) > 1:
                rows.update(_rows(cleaned, table))
    return rows


def _cells(cleaned: str, line: Span, separator: re.Pattern[str]) -> list[Span]:
    edges = [
        line.start,
        *chain.from_iterable(cut.span() for cut in separator.finditer(cleaned, *line)),
        line.end,
    ]
    cells = list(map(Span, edges[::2], edges[1::2]))
    if len(cells) < 2:
        return []
    first, last = (shown(cleaned[slice(*cell)]) for cell in (cells[0], cells[-1]))
    if separator is _BAR:
        return cells[not first : len(cells) - (not last)]
    if separator is _GAP and any(cleaned.count(" ", *cell) >= _MOST_ALIGNED_WORDS for cell in cells):
        return []
    return [] if _NOT_A_CELL.fullmatch(first) and len(cells) == 2 else cells


def _shape(line: Span, cells: list[Span], separator: re.Pattern[str], *, is_ruled: bool) -> tuple[int, ...]:
    """What the rows of one table have in common; empty for a line without cells."""
    if not cells:
        return ()
    if separator is _GAP:
        return tuple(cell.start - line.start for cell in cells)
    return (0,) if is_ruled else (len(cells),)


def _rows(cleaned: str, table: list[tuple[Span, list[Span]]]) -> Iterator[tuple[Span, PlacedBlock]]:
    headers: list[str] = []
    for line, cells in table:
        yield line, PlacedBlock("row", line, cells=tuple(map(Cell, cells, chain(headers, repeat("")))))
        headers = headers or [shown(cleaned[slice(*cell)]) for cell in cells]
