"""JSON Lines, and JSON with a list of records."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, TextIO

from relatum._core.errors import InputError, too_long
from relatum._io.texts.columns import count_words, listed, wordiest
from relatum._io.texts.records import TextRecord, is_complete, read_records
from relatum._io.texts.source import CHUNK, Item, Source

_DEEPEST_NESTING = 200
# Python's json module writes a missing number as NaN, which is not JSON.
_NAN, _CUT_NAN = re.compile(r'(?<!\\)": NaN'), re.compile(r'"(?::(?: (?:Na?)?)?)?\Z')
_DEPTH_CHANGES = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def read_json_lines(source: Source) -> Iterator[Item]:
    with source.characters(newline="") as stream:
        yield from read_records(source, _line_records(source, stream))


def read_json(source: Source) -> Iterator[Item]:
    with source.characters() as stream:
        yield from read_records(source, _list_records(source, stream))


def _line_records(source: Source, stream: TextIO) -> Iterator[TextRecord | InputError]:
    longest = source.options.max_record_characters
    for number, line in enumerate(iter(lambda: stream.readline(longest), ""), start=1):
        where = f"{source.name}:{number}"
        if len(line) == longest:
            yield InputError(f"{where}: {too_long(source.options.max_characters)}")
            while line and not line.endswith(("\r", "\n")):
                line = stream.readline(CHUNK)
        elif number == 1 and line.strip() == "[":
            yield InputError(f"{where}: not valid JSON Lines; a JSON list needs the suffix .json")
            return
        elif line := line.removeprefix("\ufeff").strip():  # files that were joined each keep their mark
            try:
                yield _record(json.loads(line), where)
            except (RecursionError, ValueError) as error:
                yield InputError(f"{where}: not valid JSON: {getattr(error, 'msg', error)}")


def _record(value: object, where: str) -> TextRecord | InputError:
    if isinstance(value, dict):
        return TextRecord(where, value)
    return InputError(f"{where}: expected a JSON object, not {value!r:.40}")


def _list_records(source: Source, stream: TextIO) -> Iterator[TextRecord | InputError]:
    from ijson import JSONError

    number, text_key = 1, source.options.text_column or "text"
    try:
        for value in _values(source, stream):
            yield _record({text_key: value} if isinstance(value, str) else value, f"{source.name}:{number}")
            number += 1
    except InputError as error:
        yield error
    except (JSONError, ValueError) as error:
        where = f"{source.name}:{number}"
        yield InputError(f"{where}: not valid JSON, or cut off, so the rest is not read: {error!s:.100}")


def _values(source: Source, stream: TextIO) -> Iterator[Any]:
    """The items of a list one at a time, or values that follow one another, or the list that one wraps."""
    import ijson

    feed, depth, item_depth = _Feed(source, stream), 0, 0
    builder = ijson.ObjectBuilder()
    # The compiled backend would turn a lone surrogate into "?".
    for event, value in ijson.get_backend("python").basic_parse(feed, multiple_values=True):
        if (depth := depth + _DEPTH_CHANGES.get(event, 0)) > _DEEPEST_NESTING:
            raise ValueError(f"it is nested more than {_DEEPEST_NESTING} deep")
        if (event, depth) in (("start_array", 1), ("end_array", 0)):
            item_depth = depth
            continue
        builder.event(event, float(value) if isinstance(value, Decimal) else value)
        if depth == item_depth:
            yield from [builder.value] if item_depth else _unwrapped(source, builder.value)
            builder, feed.pending = ijson.ObjectBuilder(), 0


def _unwrapped(source: Source, value: Any) -> list[Any]:
    """The records of an object such as {"articles": [...]}, or else the object as the one record."""
    if not isinstance(value, dict) or is_complete(value, source.options):
        return [value]
    keys = wordiest({key: _words_within(each) for key, each in value.items()})
    if not keys or any(isinstance(value[key], str) for key in keys):
        return [value]
    if len(keys) > 1:
        raise source.error(f"the records could be under any of {listed(keys)}; save the right list by itself")
    source.warn(f'reading the records under "{keys[0]}"')
    return inner if isinstance(inner := value[keys[0]], list) else _unwrapped(source, inner)


def _words_within(value: object) -> int:
    if isinstance(value, dict | list):
        return sum(map(_words_within, value.values() if isinstance(value, dict) else value))
    return count_words(value)


class _Feed:
    """The stream as the UTF-8 that ijson reads, up to the limit on one record."""

    def __init__(self, source: Source, stream: TextIO) -> None:
        self._source, self._stream = source, stream
        self.pending = 0
        """How many characters have been read since the last whole record."""

    def read(self, size: int) -> bytes:
        room = self._source.options.max_record_characters - self.pending
        if room <= 0:
            raise self._source.too_long()
        # Ever larger pieces, or the parser would copy a long string once for each.
        piece = self._stream.read(size and min(max(size, self.pending), room))
        piece += self._stream.read(len(": NaN")) if _CUT_NAN.search(piece[-5:]) else ""
        self.pending += len(piece)
        return _NAN.sub('": null', piece).encode(errors="surrogateescape")
