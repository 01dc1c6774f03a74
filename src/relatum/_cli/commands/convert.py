"""`relatum convert`."""

import logging
import sys
from collections.abc import Iterable
from io import StringIO
from pathlib import Path
from typing import Annotated, Literal

import typer

from relatum._core.errors import InputError, OptionError
from relatum._core.files import replacing
from relatum._io.corpora.finding import Labelled, corpus_files
from relatum._io.results.export import write_brat, write_conll2012, write_conllu, write_jsonl

logger = logging.getLogger(__name__)

_WRITERS = {"conllu": write_conllu, "conll": write_conll2012, "jsonl": write_jsonl}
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
) -> None:
    """Write labelled documents in another format, and say what it cannot hold."""
    target = format or output.suffix.lower().removeprefix(".")
    if target not in (*_WRITERS, "brat"):
        raise OptionError(f"{output} implies no format; use .conllu, .conll or .jsonl, or give --format")
    files = list(corpus_files(inputs))
    if output.resolve() in {file.path.resolve() for file in files}:
        raise OptionError(f"{output} is also an input; write the results somewhere else")
    documents = (document for file in files for document in file.read())
    if target != "brat":
        _write_file(documents, target, output)
    elif output == _STANDARD_OUTPUT:
        raise OptionError("brat is a folder of files, so it cannot go to standard output")
    else:
        write_brat(documents, output)
    for source in dict.fromkeys(file.format for file in files if file.format.unread):
        logger.warning("not read from %s, and so not converted: %s", source.name, source.unread)


def _write_file(documents: Iterable[Labelled], target: str, output: Path) -> None:
    if output != _STANDARD_OUTPUT and (output.is_dir() or not output.parent.is_dir()):
        raise OptionError(f"cannot write {output}; give -o a file in a folder that exists")
    _WRITERS[target](documents, written := StringIO())
    try:
        content = written.getvalue().encode()
    except UnicodeEncodeError as error:
        raise InputError("a document has a lone surrogate, which only JSON Lines can hold") from error
    if output == _STANDARD_OUTPUT:
        sys.stdout.buffer.write(content)
    else:
        with replacing(output) as stream:
            stream.write(content)
