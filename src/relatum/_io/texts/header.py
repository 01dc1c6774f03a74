"""The header of a table as people save it, and the rows below it as records."""

from collections import Counter
from collections.abc import Mapping, Sequence

from relatum._io.texts.columns import USUAL_TEXT_NAMES, count_words, find_column
from relatum._io.texts.records import TextRecord
from relatum._io.texts.source import Source

TOP_ROWS = 21
"""How many rows may hold the header, with the titles above it."""

_MOST_WORDS_OF_A_NAME = 5


def find_header(source: Source, top: Mapping[int, Sequence[str]]) -> int:
    """The line of the first row that names a text column, or that spans the table and reads as names.

    `top` has the first rows that are not empty, by their line.
    """
    rows = {line: cells for line, cells in top.items() if not _is_comment(cells)} or top
    wanted = (source.options.text_column or "text", *USUAL_TEXT_NAMES)
    naming = [line for line, cells in rows.items() if find_column(cells, *wanted)]
    named = next((line for line in naming if _filled(rows[line]) > 1), min(naming, default=None))
    widths = Counter(map(width, rows.values()))
    usual = max(widths, key=lambda each: (widths[each], each))
    for line, cells in rows.items():
        spans = width(cells) >= usual and (_filled(cells) > 1 or named is None)
        if line == named or (spans and _reads_as_names(cells)):
            if line != min(rows):
                source.warn(f"the header is on line {line}, and the lines above it are not read")
            return line
        if spans and named is None and any(map(_is_sentence, cells)):
            break
    line, cells = next(iter(rows.items()))
    if len(cells) == 1 and _reads_as_names(cells):  # the one column, above prose with commas
        return line
    raise source.error("has no header; add a first line that names the columns")


def row_record(where: str, header: Sequence[str], cells: Sequence[str]) -> TextRecord:
    """A column with no name, or with the name of an earlier one, is called by its number."""
    fields: dict[str, str] = {}
    for number, (name, cell) in enumerate(zip(header, cells, strict=False), start=1):
        fields[name if name and name not in fields else f"column {number}"] = cell
    return TextRecord(where, fields)


def width(cells: Sequence[str]) -> int:
    return max((number for number, cell in enumerate(cells, start=1) if cell.strip()), default=0)


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith(("# ", "sep="))  # the second is Excel's hint at the delimiter


def _reads_as_names(cells: Sequence[str]) -> bool:
    return not any(map(_is_sentence, cells)) and 2 * sum(map(bool, map(count_words, cells))) > _filled(cells)


def _is_sentence(cell: str) -> bool:
    """A form's columns may be named by questions."""
    words, last = count_words(cell), cell.rstrip()[-1:]
    return words > 2 if last in (".", "!") else words > _MOST_WORDS_OF_A_NAME and last not in ("?", ":", ")")
