"""`relatum convert`."""

import logging
from collections.abc import Iterable
from io import StringIO
from pathlib import Path
from typing import Annotated, Literal

import typer

from relatum._batch.receipts import require_finished
from relatum._cli import options as option
from relatum._cli.writers import opened
from relatum._core.errors import InputError, OptionError
from relatum._io.corpora.finding import Labelled, corpus_files
from relatum._io.results.export import write_brat, write_conll2012, write_conllu, write_jsonl
from relatum._io.results.overwriting import check_output, has_content, nothing_to_write

logger = logging.getLogger(__name__)

_WRITERS = {"conllu": write_conllu, "conll": write_conll2012, "jsonl": write_jsonl}
_OWN_FORMAT = {"conllu": "CoNLL-U", "conll": "CoNLL-2012"}
_STANDARD_OUTPUT = Path("-")


def convert(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...",
            help="Files or folders of CoNLL-U, CoNLL-2012, brat, JSON Lines, ACE 2005, i2b2 2011, "
            "Knowtator, GAP, DocRED or SemEval-2010.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A file, - for standard output, or a new folder for brat.")
    ],
    format: Annotated[
        Literal["conllu", "conll", "jsonl", "brat"] | None,
        typer.Option(help="By default, the output's suffix."),
    ] = None,
    force: option.Force = False,
) -> None:
    """Write labelled documents in another format, and say what it cannot hold."""
    target = format or output.suffix.lower().removeprefix(".")
    if target not in (*_WRITERS, "brat"):
        raise OptionError(f"{output} implies no format; use .conllu, .conll or .jsonl, or give --format")
    require_finished(inputs)
    files = list(corpus_files(inputs))
    if target != "brat" and output != _STANDARD_OUTPUT:
        check_output(output, target, (file.path for file in files), force=force)
    documents = (document for file in files for document in file.read())
    if target != "brat":
        _write_file(documents, target, output)
    elif output == _STANDARD_OUTPUT:
        raise OptionError("brat is a folder of files, so it cannot go to standard output")
    else:
        write_brat(documents, output)
    for source in dict.fromkeys(file.format for file in files if file.format.unread):
        if _OWN_FORMAT.get(target) != source.name:  # such a file keeps all its columns
            logger.warning("not read from %s, and so not converted: %s", source.name, source.unread)


def _write_file(documents: Iterable[Labelled], target: str, output: Path) -> None:
    _WRITERS[target](documents, written := StringIO())
    path = None if output == _STANDARD_OUTPUT else output
    if path and has_content(path) and not written.getvalue():
        raise nothing_to_write(path)
    try:
        content = written.getvalue().encode()
    except UnicodeEncodeError as error:
        raise InputError("a document has a lone surrogate, which only JSON Lines can hold") from error
    with opened(path) as stream:
        stream.buffer.write(content)
