"""Running the pipeline over many inputs, where one bad document must not lose the others."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from io import TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import Annotated, TextIO

import typer

from relatum._document import Document
from relatum._engine import Engine
from relatum._errors import InputError, OptionError
from relatum._files import replacing
from relatum._formats.texts import STANDARD_INPUT, Text, find_files, read_texts
from relatum._model import Model
from relatum._options import Options

logger = logging.getLogger(__name__)

Writer = Callable[[Iterable[Document], TextIO], None]

TextColumn = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The column or key that holds the text.", rich_help_panel="Input"),
]
IdColumn = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The column or key that holds the id.", rich_help_panel="Input"),
]
Workers = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Share the work among N processes.", rich_help_panel="Cluster"),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Use this Dask scheduler's workers.", rich_help_panel="Cluster"),
]


@dataclass
class Batch:
    """The documents of some inputs."""

    inputs: Sequence[Path]
    model: str
    options: Options
    _: KW_ONLY
    text_column: str | None = None
    id_column: str | None = None
    workers: int | None = None
    scheduler: str | None = None
    saved_results: bool = False
    """Whether records that `extract` wrote pass through as they are, without the model being loaded."""

    @cached_property
    def _files(self) -> list[Path | InputError]:
        return list(find_files(self.inputs))

    @cached_property
    def _engine(self) -> Engine:
        return Engine(Model.load(self.model), self.options)

    def check_output(self, output: Path) -> None:
        """Refuse, before any work is done, a file that cannot or must not be written."""
        if output.is_dir():
            raise OptionError(f"{output} is a folder; give -o a file")
        if not output.parent.is_dir():
            raise OptionError(f"cannot write {output}: there is no folder {output.parent}")
        if output.resolve() in {file.resolve() for file in self._files if isinstance(file, Path)}:
            raise OptionError(f"{output} is also an input; write the results somewhere else")

    @contextmanager
    def documents(self) -> Iterator[Iterator[Document]]:
        """Every document that can be read, lazily and in order.

        Each other one is logged, and then the command exits with status 1 after the block. If there are only
        errors, the block does not run, so an existing output stays as it was.
        """
        failed = False

        def good() -> Iterator[Document]:
            nonlocal failed
            for result in self._results():
                if isinstance(result, InputError):
                    logger.error("%s", result)
                    failed = True
                else:
                    yield result

        results = good()
        first = next(results, None)
        if first or not failed:
            yield chain([first] if first else [], results)
        if failed:
            raise typer.Exit(1)

    def _results(self) -> Iterator[Document | InputError]:
        limit = self.options.max_characters
        for file in self._files:
            for item in read_texts(file, limit, self.saved_results) if isinstance(file, Path) else [file]:
                if not isinstance(item, Text):
                    yield item
                    continue
                try:
                    yield self._engine.read(item.text, item.id)
                except InputError as error:
                    yield InputError(f"{item.source}: {error}")


def run_batch(
    inputs: Sequence[Path], output: Path | None, write: Writer, model: str, options: Options
) -> None:
    """Write every document that can be read. If any cannot, say why and exit with status 1."""
    output = None if output == STANDARD_INPUT else output
    batch = Batch(inputs, model, options)
    if output:
        batch.check_output(output)
    with batch.documents() as documents, _opened(output) as stream:
        write(documents, stream)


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
