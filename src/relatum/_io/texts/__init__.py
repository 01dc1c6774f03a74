"""Users' texts: files of many kinds, folders of them and standard input."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from gzip import BadGzipFile
from pathlib import Path
from pkgutil import resolve_name

from relatum._core.errors import InputError, RelatumError
from relatum._core.extras import require
from relatum._io.folders import search, walk
from relatum._io.texts.source import STANDARD_INPUT, Item, ReadOptions, Source, Text, name_of, opened

__all__ = [
    "STANDARD_INPUT",
    "Item",
    "ReadOptions",
    "Text",
    "find_files",
    "list_files",
    "read_texts",
]


# A reader is imported, with its libraries, only when a file of its kind comes.
_READERS = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown"), "plain:read_plain"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html:read_html"),
    ".docx": "docx:read_docx",
    ".rtf": "rtf:read_rtf",
    ".pdf": "pdf:read_pdf",
    ".epub": "epub:read_epub",
    ".eml": "mail:read_mail",
    ".mbox": "mail:read_mailbox",
    **dict.fromkeys((".vtt", ".srt"), "subtitles:read_subtitles"),
    **dict.fromkeys((".jsonl", ".ndjson"), "json_records:read_json_lines"),
    ".json": "json_records:read_json",
    **dict.fromkeys((".csv", ".tsv"), "delimited:read_delimited"),
    ".xlsx": "xlsx:read_xlsx",
    ".conllu": "conll:read_conllu_words",
    **dict.fromkeys((".conll", ".gold_conll", ".v4_gold_conll"), "conll:read_conll2012_words"),
    ".parquet": "parquet:read_parquet",
}
_NEEDING_THE_EXTRA = {
    "parquet:read_parquet": ("reading Parquet", "pyarrow"),
    "pdf:read_pdf": ("reading PDF", "pypdfium2"),
    "html:read_html": ("reading HTML", "trafilatura"),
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


def read_texts(path: Path, options: ReadOptions) -> Iterator[tuple[Item, int]]:
    """The texts of one file, lazily, each with the number of its bytes that have been read.

    A bad one comes as an error in its place, so that the rest still come.
    """
    try:
        with opened(path, options) as source:
            for item in _reader(path)(source):
                yield item, source.position
    except InputError as error:
        yield error, 0
    except RelatumError as error:  # a missing extra
        yield InputError(f"{name_of(path)}: {error}"), 0
    except (BadGzipFile, EOFError, zlib.error) as error:
        yield InputError(f"{name_of(path)}: the compressed data is damaged or cut off ({error})"), 0
    except OSError as error:
        yield InputError(f"{name_of(path)}: {error.strerror}"), 0


def _reader(path: Path) -> Callable[[Source], Iterator[Item]]:
    name = _READERS.get(
        _suffix(path), "plain:read_plain_or_json_lines" if path == STANDARD_INPUT else "plain:read_plain"
    )
    if name in _NEEDING_THE_EXTRA:
        require("formats", *_NEEDING_THE_EXTRA[name])
    reader: Callable[[Source], Iterator[Item]] = resolve_name(f"{__name__}.{name}")
    return reader


def _is_folder(path: Path) -> bool:
    return path != STANDARD_INPUT and path.is_dir()


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
