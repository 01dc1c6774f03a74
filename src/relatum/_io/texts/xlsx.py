"""Excel workbooks: each sheet is read like the same table in CSV."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from relatum._core.errors import InputError
from relatum._io.texts.archive import open_archive
from relatum._io.texts.conversations import read_rows
from relatum._io.texts.header import TOP_ROWS, find_header, row_record, width
from relatum._io.texts.records import TextRecord
from relatum._io.texts.source import Item, Source


def read_xlsx(source: Source) -> Iterator[Item]:
    with open_archive(source, "an Excel workbook") as archive:
        archive.admit(name for name in archive.file.namelist() if not name.startswith("xl/media/"))
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no text
            book = load_workbook(archive.file.fp, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        if hidden := [sheet.title for sheet in book.worksheets if sheet not in sheets]:
            source.warn(f"hidden sheets are not read: {', '.join(hidden)}")
        sheets = [sheet for sheet in sheets if next(_rows(sheet), None)]
        for sheet in sheets:
            table = source.part(sheet.title) if len(sheets) > 1 else source
            try:
                yield from read_rows(table, _records(table, sheet))
            except InputError as error:
                yield error


def _records(source: Source, sheet: Any) -> Iterator[TextRecord]:
    top = dict(islice(_rows(sheet), TOP_ROWS))
    line = find_header(source, top)
    header = [name.strip() for name in top[line]]
    for number, cells in _rows(sheet):
        if number > line:
            yield row_record(f"{source.name}:{number}", header, cells + [""] * len(header))


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, with their numbers."""
    sheet.reset_dimensions()  # many programs declare the wrong size
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        if width(cells := [*map(_shown, values)]):
            yield number, cells


def _shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(unescape(str(value)))
