"""The output formats of `extract`, `resolve` and `chunk`."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import TextIO

from rich.console import Console

from relatum._batch.shards import Writer
from relatum._core.document import Document
from relatum._core.files import naming_errors, replacing_text
from relatum._core.options import ChunkOptions
from relatum._io.results.export import write_conll2012, write_conllu
from relatum._io.results.jsonl import json_line
from relatum._io.results.parquet import write_parquet
from relatum._pipeline.chunks.packing import chunks
from relatum._views.page import write_page
from relatum._views.tables import document_tables

_WIDTH_OFF_TERMINAL = 110


@contextmanager
def opened(output: Path | None) -> Iterator[TextIO]:
    """UTF-8 whatever the locale, and with line ends as they are."""
    if output:
        with replacing_text(output) as stream:
            yield stream
        return
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    with naming_errors("standard output"):
        yield sys.stdout
        sys.stdout.flush()


def console(stream: TextIO) -> Console:
    return Console(file=stream, width=None if stream.isatty() else _WIDTH_OFF_TERMINAL, highlight=False)


def write_tables(documents: Iterable[Document], stream: TextIO, *, all_facts: bool = False) -> None:
    for index, document in enumerate(documents):
        console(stream).print(*[""] * bool(index), *document_tables(document, all_facts=all_facts), sep="\n")


def _records(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        print(json_line(document.to_dict()), end="", file=stream, flush=True)


def _parquet(documents: Iterable[Document], stream: TextIO) -> None:
    write_parquet(documents, stream.buffer)


def _resolved_texts(documents: Iterable[Document], stream: TextIO) -> None:
    """A lone text comes out exactly. Several have a blank line between them."""
    separator = ""
    for document in documents:
        print(separator, document.resolved_text(), sep="", end="", file=stream, flush=True)
        separator = "\n" if document.text.endswith("\n") else "\n\n"


def _resolved_records(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        print(
            json_line({"id": document.id, "text": document.text, "resolved": document.resolved_text()}),
            end="",
            file=stream,
            flush=True,
        )


def write_chunks(documents: Iterable[Document], stream: TextIO, *, options: ChunkOptions) -> None:
    for document in documents:
        stream.writelines(json_line(chunk.to_dict()) for chunk in chunks(document, options))
        stream.flush()


EXTRACT_WRITERS: Mapping[str, Writer] = {
    "table": write_tables,
    "jsonl": _records,
    "parquet": _parquet,
    "html": write_page,
    "conllu": write_conllu,
    "conll": write_conll2012,
}
RESOLVE_WRITERS: Mapping[str, Writer] = {"text": _resolved_texts, "jsonl": _resolved_records}
