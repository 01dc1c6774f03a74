"""Parquet: one record a row."""

import json
from collections.abc import Iterator

import pyarrow
import pyarrow.parquet

from relatum._core.errors import InputError
from relatum._io.texts.columns import CONVERSATION_NAMES, ID_NAMES, SPEAKER_NAMES, find_column
from relatum._io.texts.conversations import read_rows
from relatum._io.texts.records import TextRecord
from relatum._io.texts.source import CHUNK, Item, ReadOptions, Source

_ROWS_AT_ONCE = 16


def read_parquet(source: Source) -> Iterator[Item]:
    try:
        file = pyarrow.parquet.ParquetFile(source.seekable(), buffer_size=CHUNK, pre_buffer=False)
        yield from read_rows(source, _records(source, file))
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise source.error(f"not a Parquet file, or a damaged or encrypted one ({error})") from error


def _records(source: Source, file: pyarrow.parquet.ParquetFile) -> Iterator[TextRecord | InputError]:
    columns, number = _columns(file.schema_arrow.names, source.options), 0
    for group in range(file.num_row_groups):
        sizes = file.metadata.row_group(group)
        if sizes.total_byte_size > source.options.max_record_characters * max(sizes.num_rows, 1):
            raise source.too_long()
        for batch in file.iter_batches(_ROWS_AT_ONCE, [group], columns, use_threads=False):
            for fields in batch.to_pylist():
                where = f"{source.name}:{(number := number + 1)}"
                try:
                    if "schema" in fields and (explanations := fields.pop("explanations", None)):
                        fields["explanations"] = json.loads(str(explanations))
                    yield TextRecord(where, fields)
                except ValueError as error:
                    yield InputError(f"{where}: the explanations are not valid JSON: {error}")


def _columns(names: list[str], options: ReadOptions) -> list[str]:
    """Where the names settle which columns count, the others are not read. They may hold images."""
    text = find_column(names, options.text_column or "text")
    identifier = find_column(names, *([options.id_column] if options.id_column else ID_NAMES))
    if not text or (options.id_column and not identifier) or (options.saved_results and "schema" in names):
        return names
    turns = find_column(names, *SPEAKER_NAMES), find_column(names, *CONVERSATION_NAMES)
    wanted = (text, identifier, *turns, "sentences", "speakers", "mentions")
    return [name for name in names if name in wanted]
