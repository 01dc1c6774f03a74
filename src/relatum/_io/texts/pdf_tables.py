"""Finding the tables among the lines of a PDF, by the gaps between their cells."""

import re
from collections.abc import Iterator

from relatum._io.texts.pdf_layout import Line, Word

_LIST_MARK = re.compile(r"\W|\(?\w{1,3}[.)]")
_MOST_LINES_IN_A_CELL = 3
# In the height of a line's letters.
_STEP_WITHIN_A_CELL, _STEP_BETWEEN_ROWS = 1.3, 3


def tables_apart(lines: list[Line]) -> Iterator[tuple[list[Line], list[list[str]]]]:
    """Each stretch of prose, with the rows of the table that follows it."""
    start = at = 0
    while at < len(lines):
        rows, end = _table_at(lines, at)
        if len(rows) > 1:
            yield lines[start:at], rows
            start = end
        at = max(end, at + 1)
    yield lines[start:], []


def _table_at(lines: list[Line], start: int) -> tuple[list[list[str]], int]:
    """The rows from this line on, and the line after them."""
    columns = lines[start].cells
    if len(columns) < 2 or (len(columns) == 2 and _LIST_MARK.fullmatch(_text(columns[0]))):
        return [], start
    rows: list[list[str]] = []
    end = kept = start
    for at in range(start, len(lines)):
        line, above = lines[at], lines[max(at - 1, start)]
        step = (line.bottom - above.bottom) / line.size if line.page == above.page else _STEP_BETWEEN_ROWS
        if len(line.cells) > len(columns):  # the first row had an empty cell
            rows, columns = [_spread(row, columns, line.cells) for row in rows], line.cells
        places = [_column_of(cell, columns) for cell in line.cells]
        if len(places) == 1 and (step >= _STEP_BETWEEN_ROWS or not _fits(line, columns, places[0])):
            break
        # A cell that wraps goes on just below itself, and the next cell then starts higher up.
        if (
            not rows
            or (places[0] == 0 and any(rows[-1][1:]))
            or (step > _STEP_WITHIN_A_CELL and len(places) > 1)
        ):
            rows.append([""] * len(columns))
        for place, cell in zip(places, line.cells, strict=True):
            rows[-1][place] += _text(cell) + " "
        if any(rows[-1][1:]):  # lines under the first column alone may be the prose that follows
            end, kept = at + 1, len(rows)
        elif at - end >= _MOST_LINES_IN_A_CELL:
            break
    return rows[:kept], end


def _spread(row: list[str], columns: list[list[Word]], more: list[list[Word]]) -> list[str]:
    wider = [""] * len(more)
    for text, column in zip(row, columns, strict=True):
        wider[_column_of(column, more)] += text
    return wider


def _column_of(cell: list[Word], columns: list[list[Word]]) -> int:
    """The one that it overlaps most, or else the nearest."""
    overlaps = [min(cell[-1].right, each[-1].right) - max(cell[0].left, each[0].left) for each in columns]
    return overlaps.index(max(overlaps))


def _fits(line: Line, columns: list[list[Word]], place: int) -> bool:
    starts_after = place == 0 or line.left > columns[place - 1][-1].right
    return starts_after and (place == len(columns) - 1 or line.right < columns[place + 1][0].left)


def _text(cell: list[Word]) -> str:
    return " ".join(word.text for word in cell)
