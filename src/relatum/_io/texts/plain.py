"""Files that are one text, exactly as they stand."""

import re
from collections.abc import Iterator

from relatum._io.texts.json_records import read_json_lines
from relatum._io.texts.source import Item, Source, Text

_JSON_OBJECT = re.compile(rb'[\s\0\xef\xbb\xbf\xfe\xff]*\{[\s\0]*["}]')  # in any of our encodings


def read_plain(source: Source) -> Iterator[Item]:
    yield Text(source.name, source.text(), source.name)


def read_plain_or_json_lines(source: Source) -> Iterator[Item]:
    return read_json_lines(source) if _JSON_OBJECT.match(source.peek()) else read_plain(source)
