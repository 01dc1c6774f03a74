"""Users' texts: files of many kinds, folders of them and standard input."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from gzip import BadGzipFile
from pathlib import Path

from relatum._core.errors import InputError, RelatumError
from relatum._io.folders import search, walk
from relatum._io.texts.delimited import read_delimited
from relatum._io.texts.docx import read_docx
from relatum._io.texts.html import read_html
from relatum._io.texts.parquet import read_parquet
from relatum._io.texts.pdf import read_pdf
from relatum._io.texts.plain import read_markdown, read_plain, read_plain_or_json_lines
from relatum._io.texts.records import read_json, read_json_lines
from relatum._io.texts.source import STANDARD_INPUT, Item, Reading, Source, Text, name_of, opened

__all__ = ["STANDARD_INPUT", "Item", "Reading", "Text", "find_files", "list_files", "read_texts"]

_READERS: Mapping[str, Callable[[Source], Iterator[Item]]] = {
    **dict.fromkeys((".txt", ".text"), read_plain),
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    ".docx": read_docx,
    ".pdf": read_pdf,
    **dict.fromkeys((".jsonl", ".ndjson"), read_json_lines),
    ".json": read_json,
    ".csv": partial(read_delimited, usual=","),
    ".tsv": partial(read_delimited, usual="\t"),
    ".parquet": read_parquet,
}


def find_files(inputs: Iterable[Path]) -> Iterator[Path | InputError]:
    for path in inputs:
        yield from search(path, _READERS, _suffix) if _is_folder(path) else [path]


def list_files(inputs: Iterable[Path]) -> Iterator[Path]:
    """The same files, without a word about the rest."""
    for path in inputs:
        if _is_folder(path):
            yield from (file for file in walk(path) if isinstance(file, Path) and _suffix(file) in _READERS)
        else:
            yield path


def read_texts(path: Path, reading: Reading) -> Iterator[tuple[Item, int]]:
    """The texts of one file, lazily, each with the number of its bytes that have been read.

    A bad one comes as an error in its place, so that the rest still come.
    """
    read = read_plain_or_json_lines if path == STANDARD_INPUT else _READERS.get(_suffix(path), read_plain)
    try:
        with opened(path, reading) as source:
            for item in read(source):
                yield item, source.position
    except InputError as error:
        yield error, 0
    except RelatumError as error:  # a missing extra
        yield InputError(f"{name_of(path)}: {error}"), 0
    except (BadGzipFile, EOFError, zlib.error) as error:
        yield InputError(f"{name_of(path)}: the compressed data is damaged or cut off ({error})"), 0
    except OSError as error:
        yield InputError(f"{name_of(path)}: {error.strerror}"), 0


def _is_folder(path: Path) -> bool:
    return path != STANDARD_INPUT and path.is_dir()


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
