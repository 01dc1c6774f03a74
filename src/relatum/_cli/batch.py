"""Running the pipeline over many inputs, where one bad document must not lose the others."""

import logging
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from relatum._batch.work import Result, Setup, process
from relatum._cli.progress import progress_bar
from relatum._core.document import Document
from relatum._core.errors import InputError, OptionError
from relatum._core.extras import require
from relatum._core.options import Options
from relatum._io.texts import STANDARD_INPUT, Reading, Text, find_files, list_files, read_texts
from relatum._pipeline.engine import Engine

logger = logging.getLogger(__name__)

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


class Job(NamedTuple):
    content: Text | Document
    position: int
    """How many bytes of all the inputs it took to get this far."""

    @property
    def text(self) -> object:
        return self.content.text


@dataclass
class Batch:
    """The documents of some inputs."""

    inputs: Sequence[Path]
    model: str
    options: Options
    text_column: str | None = None
    id_column: str | None = None
    workers: int | None = None
    scheduler: str | None = None
    _: KW_ONLY
    saved_results: bool = False
    """Whether records that `extract` wrote pass through as they are, without the model being loaded."""
    failed: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        if self.workers and self.scheduler:
            raise OptionError("--workers starts a cluster and --scheduler joins one; give only one of them")
        if self._on_cluster:
            require("cluster", "--scheduler" if self.scheduler else "--workers", "distributed")

    @cached_property
    def setup(self) -> Setup:
        return Setup.of(self.model, self.options)

    def check_output(self, output: Path) -> None:
        """Refuse, before any work is done, a file that cannot or must not be written."""
        if output.is_dir():
            raise OptionError(f"{output} is a folder; give -o a file")
        if not output.parent.is_dir():
            raise OptionError(f"cannot write {output}: there is no folder {output.parent}")
        files = list_files(self.inputs) if output.exists() else self.inputs
        if output.resolve() in map(Path.resolve, files):
            raise OptionError(f"{output} is also an input; write the results somewhere else")

    @contextmanager
    def documents(self, *, progress: bool = True) -> Iterator[Iterator[Document]]:
        """Every document that can be read, lazily and in order.

        Each other one is logged, and then the command exits with status 1 after the block. If there are only
        errors, the block does not run, so an existing output stays as it was.
        """
        if not self.saved_results and not self._on_cluster:
            _ = self._engine  # a bad model or option is reported before any input is read
        with closing(self.results(self.jobs(), progress=progress)) as results:
            documents = (result for result in results if isinstance(result, Document))
            first = next(documents, None)
            if first or not self.failed:
                yield chain([first] if first else [], documents)
        if self.failed:
            raise typer.Exit(1)

    def jobs(self) -> Iterator[Job]:
        """What the inputs hold, lazily. Whatever cannot be read is reported."""
        reading = Reading(self.options.max_characters, self.text_column, self.id_column, self.saved_results)
        earlier = 0
        for file in find_files(self.inputs):
            if isinstance(file, InputError):
                self.report(file)
                continue
            for item, position in read_texts(file, reading):
                if isinstance(item, InputError):
                    self.report(item)
                else:
                    yield Job(item, earlier + position)
            earlier += _size(file)

    def results(self, jobs: Iterable[Job], *, progress: bool = True) -> Generator[Result, None, None]:
        """One result for each job, in order. Errors are also reported."""
        positions: deque[int] = deque()

        def contents() -> Iterator[Text | Document]:
            for job in jobs:
                positions.append(job.position)
                yield job.content

        with ExitStack() as stack:
            shown = progress and sys.stderr.isatty()
            advance = stack.enter_context(progress_bar(self._total_bytes())) if shown else lambda _: None
            for result in stack.enter_context(closing(self._process(contents()))):
                if isinstance(result, InputError):
                    self.report(result)
                advance(positions.popleft())
                yield result

    def report(self, error: InputError | str) -> None:
        logger.error("%s", error)
        self.failed = True

    @property
    def _on_cluster(self) -> bool:
        return bool(self.scheduler) or (self.workers or 1) > 1

    @cached_property
    def _engine(self) -> Engine:
        return self.setup.engine()

    def _process(self, jobs: Iterable[Text | Document]) -> Generator[Result, None, None]:
        if self._on_cluster:
            from relatum._batch.cluster import process_on_cluster

            yield from process_on_cluster(jobs, self.setup, self.workers, self.scheduler)
        else:
            yield from (process(self._engine, job) if isinstance(job, Text) else job for job in jobs)

    def _total_bytes(self) -> int | None:
        return None if STANDARD_INPUT in self.inputs else sum(map(_size, list_files(self.inputs))) or None


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:  # reading it has reported this, or will
        return 0
