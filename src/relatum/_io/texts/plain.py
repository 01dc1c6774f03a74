"""Files that are one text, exactly as they stand."""

from collections.abc import Iterator
from io import StringIO
from itertools import chain
from typing import TextIO

from relatum._io.texts.records import bounded_lines, is_json_object, json_lines, longest_record
from relatum._io.texts.source import BLOCK, Item, Source, Text


def read_plain(source: Source) -> Iterator[Item]:
    with source.characters() as stream:
        yield Text(source.name, _whole(source, stream), source.name)


def read_markdown(source: Source) -> Iterator[Item]:
    with source.characters() as stream:
        yield Text(source.name, _whole(source, stream), source.name, is_markdown=True)


def read_plain_or_json_lines(source: Source) -> Iterator[Item]:
    with source.characters() as stream:
        longest = longest_record(source)
        first = stream.readline(longest)
        if is_json_object(first):
            yield from json_lines(source, chain([first], bounded_lines(stream, longest)))
        else:
            yield Text(source.name, _whole(source, stream, first), source.name)


def _whole(source: Source, stream: TextIO, start: str = "") -> str:
    text = StringIO()
    text.write(start)
    # One more than the limit may be a byte-order mark. The engine applies the exact limit.
    while text.tell() <= source.reading.max_characters + 1:
        if not text.write(stream.read(BLOCK)):
            return source.decoded(text.getvalue(), source.name).removeprefix("\ufeff")
    raise source.too_long()
