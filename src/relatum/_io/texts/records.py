"""One text a record, by the same rule for CSV, JSON, Parquet and Excel."""

import re
from collections.abc import Iterable, Iterator, Mapping
from io import StringIO
from itertools import chain
from typing import Any, NamedTuple

from relatum._core.document import Document
from relatum._core.errors import InputError
from relatum._io.results.jsonl import parse_record
from relatum._io.texts.columns import ID_NAMES, SPEAKER_NAMES, choose_text_column, find_column, listed
from relatum._io.texts.source import Item, ReadOptions, Source, Text

_SAMPLED_RECORDS = 50
_UNDECODED_BYTE = re.compile("[\0\udc80-\udcff]")


class TextRecord(NamedTuple):
    where: str
    fields: dict[str, Any]


def read_records(source: Source, records: Iterable[TextRecord | InputError]) -> Iterator[Item]:
    options, rest = source.options, iter(records)
    sample: list[TextRecord | InputError] = []
    for record in rest:
        sample.append(record)
        if len(sample) == _SAMPLED_RECORDS or (
            isinstance(record, TextRecord) and is_complete(record.fields, options)
        ):
            break
    try:
        column = _text_column(source, [record.fields for record in sample if isinstance(record, TextRecord)])
    except InputError as error:
        yield from (record for record in sample if isinstance(record, InputError))
        yield error
        return
    for record in chain(sample, rest):
        try:
            yield _item(source, record, column) if isinstance(record, TextRecord) else record
        except InputError as error:
            yield error


def is_complete(fields: Mapping[str, Any], options: ReadOptions) -> bool:
    """Whether a record can be read with no choice to make."""
    if options.saved_results and "schema" in fields:
        return True
    has_text = find_column(fields, options.text_column or "text") or _has_sentences(fields, options)
    return bool(has_text and (not options.id_column or find_column(fields, options.id_column)))


def _has_sentences(fields: Mapping[str, Any], options: ReadOptions) -> bool:
    return not options.text_column and isinstance(fields.get("sentences"), list)


def _text_column(source: Source, sample: list[dict[str, Any]]) -> str:
    options = source.options
    if not sample or is_complete(sample[-1], options):
        return options.text_column or "text"
    names = dict.fromkeys(chain.from_iterable(sample))
    for option, name in (("--text-column", options.text_column), ("--id-column", options.id_column)):
        if name and not find_column(names, name):
            raise source.error(f"{option} {name} is not among the columns: {listed(names)}")
    return find_column(names, options.text_column or "text") or choose_text_column(source, sample)


def _item(source: Source, record: TextRecord, column: str) -> Item:
    where, fields = record
    lacks_blocks = source.options.needs_blocks and fields.get("blocks") is None
    if source.options.saved_results and "schema" in fields and not lacks_blocks:
        return saved_result(record)
    text = fields.get(find_column(fields, column) or column)
    if text is None and _has_sentences(fields, source.options):
        return Text(
            _id(source, record), fields["sentences"], where, fields.get("speakers"), fields.get("mentions")
        )
    if not isinstance(text, str):
        raise InputError(f'{where}: expected a string under "{column}", not {text!r:.40}')
    if _UNDECODED_BYTE.search(text):
        raise InputError(f"{where}: is binary, or not in the encoding of the file's start; save it as UTF-8")
    return Text(_id(source, record), text, where, _speakers(source, fields, text), _mentions(source, fields))


def _id(source: Source, record: TextRecord) -> str | int:
    chosen = source.options.id_column
    column = find_column(record.fields, *([chosen] if chosen else ID_NAMES))
    if chosen and not column:
        raise InputError(f'{record.where}: the record has no "{chosen}", which --id-column names')
    match record.fields[column] if column else None:
        case str(value):
            return value.strip() or record.where
        case int(value) if not isinstance(value, bool):
            return value
        case float(value) if value.is_integer():  # a column of numbers with a gap, as pandas saves it
            return int(value)
        case value if value is None or value != value:  # the gap is null or NaN
            return record.where
    raise InputError(f'{record.where}: "{column}" must be a string or a whole number')


def saved_result(record: TextRecord) -> Document:
    try:
        return parse_record(record.fields)
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{record.where}: not a record of `relatum extract` ({error!r})") from error


# Beside a text, "speakers" and "mentions" often mean something else: a cast list, or the accounts in a post.


def _speakers(source: Source, fields: Mapping[str, Any], text: str) -> list[str | None] | None:
    lines = sum(1 for _ in StringIO(text, newline=""))
    if not (speakers := fields.get("speakers")):
        speaker = fields.get(find_column(fields, *SPEAKER_NAMES) or "speaker")
        return [speaker.strip()] * lines if isinstance(speaker, str) and speaker.strip() and lines else None
    if (
        isinstance(speakers, list)
        and len(speakers) == lines
        and all(speaker is None or (isinstance(speaker, str) and speaker.strip()) for speaker in speakers)
    ):
        return speakers
    source.warn('"speakers" is ignored where it is not a list with a name for each line of the text')
    return None


def _mentions(source: Source, fields: Mapping[str, Any]) -> list[list[int]] | None:
    if not (mentions := fields.get("mentions")):
        return None
    if isinstance(mentions, list) and all(
        isinstance(pair, list) and [*map(type, pair)] == [int, int] for pair in mentions
    ):
        return mentions
    source.warn('"mentions" is ignored where it is not a list of [start, end] offsets')
    return None
