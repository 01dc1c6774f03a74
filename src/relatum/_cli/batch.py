"""Running the pipeline over many inputs, where one bad document must not lose the others."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import TextIO

import typer

from relatum._document import Document
from relatum._engine import Engine
from relatum._errors import InputError, OptionError
from relatum._files import replacing
from relatum._formats.texts import STANDARD_INPUT, find_files, read_texts
from relatum._model import Model
from relatum._options import Options

logger = logging.getLogger(__name__)

Writer = Callable[[Iterable[Document], TextIO], None]


def run_batch(
    inputs: Sequence[Path], output: Path | None, write: Writer, model: str, options: Options
) -> None:
    """Write every document that can be read. If any cannot, say why and exit with status 1."""
    output = None if output == STANDARD_INPUT else output
    files = list(find_files(inputs))
    if output:
        _check_output(output, files)
    engine = Engine(Model.load(model), options)
    failed = False

    def documents() -> Iterator[Document]:
        nonlocal failed
        for result in _results(engine, files, options.max_characters):
            if isinstance(result, InputError):
                logger.error("%s", result)
                failed = True
            else:
                yield result

    results = documents()
    first = next(results, None)
    if first or not failed:  # a run that has only errors leaves an existing output as it was
        with _opened(output) as stream:
            write(chain([first] if first else [], results), stream)
    if failed:
        raise typer.Exit(1)


def _results(
    engine: Engine, files: Iterable[Path | InputError], max_characters: int
) -> Iterator[Document | InputError]:
    for file in files:
        for item in read_texts(file, max_characters) if isinstance(file, Path) else [file]:
            if isinstance(item, InputError):
                yield item
                continue
            try:
                yield engine.read(item.text, item.id)
            except InputError as error:
                yield InputError(f"{item.source}: {error}")


def _check_output(output: Path, files: Iterable[Path | InputError]) -> None:
    if output.is_dir():
        raise OptionError(f"{output} is a folder; give -o a file")
    if not output.parent.is_dir():
        raise OptionError(f"cannot write {output}: there is no folder {output.parent}")
    if output.resolve() in {file.resolve() for file in files if isinstance(file, Path)}:
        raise OptionError(f"{output} is also an input; write the results somewhere else")


@contextmanager
def _opened(output: Path | None) -> Iterator[TextIO]:
    """UTF-8 whatever the locale, and with line ends as they are."""
    if output is None:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        yield sys.stdout
        sys.stdout.flush()
        return
    with replacing(output) as binary:
        stream = TextIOWrapper(binary, encoding="utf-8", newline="")
        try:
            yield stream
        finally:
            stream.detach()
