"""JSON Lines and JSON lists: one text a record."""

import json
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import count
from typing import Any, TextIO

from relatum._core.document import Document
from relatum._core.errors import InputError, too_long
from relatum._io.results.jsonl import parse_record
from relatum._io.texts.source import BLOCK, Item, Source, Text

_CHARACTERS_PER_CHARACTER = 12
"""An escaped surrogate pair."""
_OTHER_CHARACTERS = 1 << 20
_KEYS_SHOWN = 12
_SPACE = re.compile(r"[\s\ufeff]*")


def read_json_lines(source: Source) -> Iterator[Item]:
    with source.characters() as stream:
        yield from json_lines(source, bounded_lines(stream, longest_record(source)))


def read_json(source: Source) -> Iterator[Item]:
    """A list of objects or strings, or objects one after another, without holding the whole file."""
    with source.characters() as stream:
        scanner = _Scanner(source, stream)
        is_list = scanner.take("[")
        for number in count(1):
            if scanner.take("]") if is_list else scanner.ended():
                break
            yield _parsed(source, scanner.value(), f"{source.name}:{number}", strings=is_list)
            if is_list and not scanner.take(",") and scanner.peek() != "]":
                raise scanner.error("expected a comma or the end of the list")
        if not scanner.ended():
            raise scanner.error("there is more after the end of the list")


def json_lines(source: Source, lines: Iterable[str]) -> Iterator[Item]:
    for number, line in enumerate(lines, start=1):
        where = f"{source.name}:{number}"
        if len(line) >= longest_record(source):
            yield InputError(f"{where}: {too_long(source.reading.max_characters)}")
        elif number == 1 and line.strip() == "[":
            yield InputError(f"{where}: not valid JSON Lines; a JSON list needs the suffix .json")
        elif not _SPACE.fullmatch(line):
            yield _parsed(source, line.removeprefix("\ufeff"), where)


def longest_record(source: Source) -> int:
    return _CHARACTERS_PER_CHARACTER * source.reading.max_characters + _OTHER_CHARACTERS


def bounded_lines(stream: TextIO, longest: int) -> Iterator[str]:
    """Of a longer line only the start is kept."""
    while line := stream.readline(longest):
        yield line
        while line and not line.endswith("\n"):
            line = stream.readline(BLOCK)


def is_json_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line.removeprefix("\ufeff")), dict)
    except (RecursionError, ValueError):
        return False


def record_item(source: Source, record: dict[str, Any], where: str) -> Item:
    """The text, or the saved result, that a record stands for."""
    reading = source.reading
    if reading.saved_results and "schema" in record:
        return _saved_result(record, where)
    text_key, id_key = reading.text_column or "text", reading.id_column or "id"
    if text_key not in record or (reading.id_column and id_key not in record):
        # An export from a table may have its headers' capitals.
        record = {key.casefold(): value for key, value in record.items()} | record
        text_key, id_key = (key if key in record else key.casefold() for key in (text_key, id_key))
    if reading.id_column and id_key not in record:
        raise InputError(f'{where}: the record has no "{reading.id_column}", which --id-column names')
    identifier = where if record.get(id_key) is None else record[id_key]
    if type(identifier) not in (str, int):
        raise InputError(f'{where}: "{id_key}" must be a string or a whole number')
    text = record.get(text_key)
    if isinstance(text, str):
        return Text(identifier, text, where, _speakers(source, record, text), _mentions(source, record))
    if text is None and not reading.text_column and isinstance(record.get("sentences"), list):
        return Text(identifier, record["sentences"], where, record.get("speakers"), record.get("mentions"))
    strings = [key for key, value in record.items() if isinstance(value, str)][:_KEYS_SHOWN]
    advice = f"; --text-column can name another key ({', '.join(strings)})" if strings else ""
    raise InputError(f'{where}: expected a JSON object with a string under "{text_key}"{advice}')


def _saved_result(record: dict[str, Any], where: str) -> Document:
    try:
        return parse_record(record)
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{where}: not a record of `relatum extract` ({error!r})") from error


def _parsed(source: Source, written: str, where: str, *, strings: bool = False) -> Item:
    try:
        record = json.loads(source.decoded(written, where))
        if strings and isinstance(record, str):
            return Text(where, record, where)
        return record_item(source, record if isinstance(record, dict) else {}, where)
    except InputError as error:
        return error
    except (RecursionError, ValueError) as error:
        return InputError(f"{where}: not valid JSON: {getattr(error, 'msg', error)}")


# Beside `text`, these two keys often mean something else: a cast list, or the accounts that a post names.


def _speakers(source: Source, record: dict[str, Any], text: str) -> list[str | None] | None:
    if not (speakers := record.get("speakers")):
        return None
    if (
        isinstance(speakers, list)
        and len(speakers) == sum(1 for _ in StringIO(text, newline=""))
        and all(speaker is None or (isinstance(speaker, str) and speaker.strip()) for speaker in speakers)
    ):
        return speakers
    source.warn('"speakers" is ignored where it is not a list with a name for each line of the text')
    return None


def _mentions(source: Source, record: dict[str, Any]) -> list[list[int]] | None:
    if not (mentions := record.get("mentions")):
        return None
    if isinstance(mentions, list) and all(
        isinstance(pair, list) and [*map(type, pair)] == [int, int] for pair in mentions
    ):
        return mentions
    source.warn('"mentions" is ignored where it is not a list of [start, end] offsets')
    return None


class _Scanner:
    """Cuts JSON values off the front of a stream."""

    def __init__(self, source: Source, stream: TextIO) -> None:
        self._source, self._stream = source, stream
        self._buffer, self._start, self._lines_dropped = "", 0, 0

    def peek(self) -> str:
        """The next character that is not white space, if there is one."""
        while True:
            if space := _SPACE.match(self._buffer, self._start):
                self._start = space.end()
            if self._start < len(self._buffer) or not self._read_more():
                return self._buffer[self._start : self._start + 1]

    def ended(self) -> bool:
        return not self.peek()

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self._start += found
        return found

    def value(self) -> str:
        """The next value as it is written."""
        self.peek()
        while True:
            try:
                _, end = json.JSONDecoder().raw_decode(self._buffer, self._start)
            except (RecursionError, ValueError) as error:
                position = getattr(error, "pos", self._start)
                failure = self.error(getattr(error, "msg", error), position)
                if not self._read_more():
                    raise failure from error
            else:
                written, self._start = self._buffer[self._start : end], end
                return written

    def error(self, cause: object, position: int | None = None) -> InputError:
        name = self._source.name
        line = self._lines_dropped + self._buffer.count("\n", 0, position or self._start) + 1
        if len(self._buffer) - self._start >= longest_record(self._source):
            cause = f"{cause}, or {too_long(self._source.reading.max_characters)}"
        return InputError(f"{name}:{line}: not valid JSON, or cut off, so the rest is not read: {cause}")

    def _read_more(self) -> bool:
        """Doubles what is pending, up to the limit, so that parsing it anew takes linear time in all."""
        pending = len(self._buffer) - self._start
        more = self._stream.read(min(max(pending, BLOCK), longest_record(self._source) - pending))
        if more:
            self._lines_dropped += self._buffer.count("\n", 0, self._start)
            self._buffer, self._start = self._buffer[self._start :] + more, 0
        return bool(more)
