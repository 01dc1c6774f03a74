"""Parquet: one text a row."""

import json
from collections.abc import Iterator, Sequence

from relatum._core.errors import InputError
from relatum._core.extras import require
from relatum._io.texts.columns import find_columns, find_id_column, text_columns
from relatum._io.texts.records import longest_record, record_item
from relatum._io.texts.source import BLOCK, Item, Source

_ROWS_AT_ONCE = 16


def read_parquet(source: Source) -> Iterator[Item]:
    require("formats", "reading Parquet", "pyarrow")
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(source.seekable(), buffer_size=BLOCK, pre_buffer=False)
        keys = _keys(source, file.schema_arrow.names)
        number = 0
        for group in range(file.num_row_groups):
            sizes = file.metadata.row_group(group)
            if sizes.total_byte_size > longest_record(source) * max(sizes.num_rows, 1):
                raise source.too_long()
            for batch in file.iter_batches(_ROWS_AT_ONCE, [group], list(keys), use_threads=False):
                for row in batch.to_pylist():
                    number += 1
                    record = {keys[name]: value for name, value in row.items()}
                    yield _item(source, record, f"{source.name}:{number}")
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise source.error(f"not a Parquet file, or a damaged one ({error})") from error


def _keys(source: Source, names: Sequence[str]) -> dict[str, str]:
    """The columns to read, each with its key in a record."""
    reading = source.reading
    if reading.saved_results and "schema" in names:
        return {name: name for name in names}
    keys = {name: name for name in ("sentences", "speakers", "mentions") if name in names}
    if "sentences" not in names or text_columns(source, names):
        keys[names[find_columns(source, names)[0]]] = reading.text_column or "text"
    if (id_column := find_id_column(source, names)) is not None:
        keys[names[id_column]] = reading.id_column or "id"
    return keys


def _item(source: Source, record: dict[str, object], where: str) -> Item:
    try:
        if explanations := record.pop("explanations", None):
            record["explanations"] = json.loads(str(explanations))
        if (key := source.reading.text_column or "text") in record and not isinstance(record[key], str):
            return InputError(f"{where}: the text must be a string, not {record[key]!r:.40}")
        return record_item(source, record, where)
    except InputError as error:
        return error
    except ValueError as error:
        return InputError(f"{where}: the explanations are not valid JSON: {error}")
