"""Users' texts: plain files, JSON Lines, folders of them and standard input."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from relatum._document import Document
from relatum._errors import InputError, too_long
from relatum._formats.folders import files_under
from relatum._formats.lines import decode
from relatum._formats.results import _document

STANDARD_INPUT = Path("-")

_JSON_LINES = (".jsonl", ".ndjson")
_SUFFIXES = (".txt", ".text", ".md", *_JSON_LINES)
_BYTES_PER_CHARACTER = 4
_JSON_BYTES_PER_CHARACTER = 12
"""An escaped surrogate pair."""
_JSON_OTHER_BYTES = 1 << 20


class Text(NamedTuple):
    id: str | int
    text: str
    source: str
    """The file, and the line if it holds several texts."""


def find_files(inputs: Iterable[Path]) -> Iterator[Path | InputError]:
    for path in inputs:
        try:
            yield from files_under(path, _SUFFIXES) if path != STANDARD_INPUT and path.is_dir() else [path]
        except InputError as error:
            yield error


def read_texts(
    path: Path, max_characters: int, saved_results: bool = False
) -> Iterator[Text | Document | InputError]:
    """The texts of one file, lazily. A bad one comes as an error in its place, so that the rest still come.

    Standard input is JSON Lines if its first line is a JSON object.
    """
    name = "stdin" if path == STANDARD_INPUT else str(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as stream:
            longest_line = _JSON_BYTES_PER_CHARACTER * max_characters + _JSON_OTHER_BYTES
            first = stream.readline(longest_line) if path == STANDARD_INPUT else b""
            if path.suffix.lower() in _JSON_LINES or _is_json_object(first):
                for number, line in enumerate(chain(BytesIO(first), _lines(stream, longest_line)), start=1):
                    if len(line) >= longest_line:
                        yield InputError(f"{name}:{number}: {too_long(max_characters)}")
                    elif line.strip():
                        yield _record(line, f"{name}:{number}", saved_results)
            else:
                yield _plain_text(first, stream, name, max_characters)
    except OSError as error:
        yield InputError(f"{name}: {error.strerror}")


def _plain_text(first: bytes, stream: BinaryIO, name: str, max_characters: int) -> Text | InputError:
    most_bytes = _BYTES_PER_CHARACTER * (max_characters + 1)
    data = bytearray(first)
    while len(data) <= most_bytes and (more := stream.read(1 << 20)):
        data += more
    if len(data) > most_bytes:
        return InputError(f"{name}: {too_long(max_characters)}")
    try:
        return Text(name, decode(bytes(data), name), name)
    except InputError as error:
        return error


def _lines(stream: BinaryIO, longest: int) -> Iterator[bytes]:
    """Of a longer line only the start is kept."""
    while line := stream.readline(longest):
        yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(longest)


def _record(line: bytes, source: str, saved_results: bool) -> Text | Document | InputError:
    try:
        record = json.loads(decode(line, source))
    except InputError as error:
        return error
    except (RecursionError, ValueError) as error:
        return InputError(f"{source}: not valid JSON: {getattr(error, 'msg', error)}")
    if saved_results and isinstance(record, dict) and "schema" in record:
        try:
            return _document(record)
        except (LookupError, TypeError, ValueError) as error:
            return InputError(f"{source}: not a record of `relatum extract` ({error!r})")
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        return InputError(f'{source}: expected a JSON object with a string under "text"')
    identifier = source if record.get("id") is None else record["id"]
    if type(identifier) not in (str, int):
        return InputError(f'{source}: "id" must be a string or a whole number')
    return Text(identifier, record["text"], source)


def _is_json_object(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (RecursionError, ValueError):
        return False
