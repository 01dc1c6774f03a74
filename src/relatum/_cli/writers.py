"""The output formats of `extract` and `resolve`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TextIO

from rich.console import Console

from relatum._cli.batch import Writer
from relatum._document import Document
from relatum._errors import OptionError
from relatum._formats.results import json_line
from relatum._views.tables import document_tables

_WIDTH_OFF_TERMINAL = 110


def choose_writer(writers: Mapping[str, Writer], name: str | None, output: Path | None) -> Writer:
    """The named format, else the one that the output's suffix implies. The first is the one for people."""
    readable = next(iter(writers))
    if name is None:
        suffix = output.suffix.lower() if output else ""
        name = {"": readable, ".txt": readable, ".md": readable, ".jsonl": "jsonl", ".ndjson": "jsonl"}.get(
            suffix
        )
        if name is None:
            raise OptionError(
                f"the suffix of {output} implies no format; use .txt or .jsonl, or give --format"
            )
    return writers[name]


def console(stream: TextIO) -> Console:
    return Console(file=stream, width=None if stream.isatty() else _WIDTH_OFF_TERMINAL, highlight=False)


def _tables(documents: Iterable[Document], stream: TextIO) -> None:
    for index, document in enumerate(documents):
        console(stream).print(*[""] * bool(index), *document_tables(document), sep="\n")


def _records(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        print(json_line(document.to_dict()), end="", file=stream, flush=True)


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


EXTRACT_WRITERS: Mapping[str, Writer] = {"table": _tables, "jsonl": _records}
RESOLVE_WRITERS: Mapping[str, Writer] = {"text": _resolved_texts, "jsonl": _resolved_records}
