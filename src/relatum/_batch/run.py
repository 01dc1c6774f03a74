"""Running the pipeline over many inputs, where one bad document must not lose the others."""

import logging
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, Any

from relatum._batch.inputs import InputFiles
from relatum._batch.work import Job, Result, Setup, process
from relatum._core.chosen import with_only
from relatum._core.document import Document
from relatum._core.errors import InputError, OptionError
from relatum._core.extras import require
from relatum._core.options import Options
from relatum._io.results.overwriting import has_content, nothing_to_write
from relatum._io.texts import Text
from relatum._pipeline.engine import Engine

logger = logging.getLogger(__name__)

ProgressBar = Callable[[int | None], AbstractContextManager[Callable[[int], None]]]
"""Takes the inputs' size, and gives a function to call after each document with the bytes that are done."""


@dataclass
class BatchRun:
    inputs: InputFiles
    model: str
    options: Options
    workers: int | None = None
    scheduler: str | None = None
    progress_bar: ProgressBar | None = None
    failed: bool = field(default=False, init=False)
    """Whether an error has been reported."""
    _absent: set[str] = field(default_factory=set, init=False)

    def __post_init__(self) -> None:
        if self.workers and self.scheduler:
            raise OptionError("--workers starts a cluster and --scheduler joins one; give only one of them")
        if self._on_cluster:
            require("cluster", "--scheduler" if self.scheduler else "--workers", "distributed")

    @cached_property
    def setup(self) -> Setup:
        return Setup.of(self.model, self.options)

    @contextmanager
    def documents(self, outputs: Sequence[Path | IO[Any]] = ()) -> Iterator[Iterator[Document] | None]:
        """Every document that can be read, lazily and in order, or None if there are only errors.

        If one of `outputs` holds earlier results, an absent input raises an error at once, and an input
        without any text raises one at the end of the iteration, so that those results are not replaced.
        """
        earlier = next((each for each in outputs if isinstance(each, Path) and has_content(each)), None)
        if not self.inputs.options.saved_results and not self._on_cluster:
            _ = self._engine  # a bad model or option is reported before any input is read
        self.check_inputs(earlier)
        with closing(self.results(self.inputs.jobs(outputs))) as results:
            documents = _some_text((each for each in results if isinstance(each, Document)), earlier)
            first = next(documents, None)
            yield None if self.failed and not first else chain([first] if first else [], documents)

    def check_inputs(self, earlier: Path | None) -> None:
        """Report the inputs that are absent, or refuse them if there are `earlier` results to lose."""
        for error in self.inputs.absent():
            if earlier:
                raise InputError(f"{error}. {earlier} is left as it was")
            self.report(error)
            self._absent.add(str(error))

    def results(self, jobs: Iterable[Job]) -> Generator[Result, None, None]:
        """One result for each job, in order. Errors are also reported."""
        positions: deque[int] = deque()

        def noted() -> Iterator[Job]:
            for job in jobs:
                positions.append(job.position)
                if isinstance(job.content, Document) and (chosen := self.options.predicates):
                    job = job._replace(content=with_only(job.content, chosen, kinds={}))
                yield job

        with ExitStack() as stack:
            bar = self.progress_bar
            advance = stack.enter_context(bar(self.inputs.total_bytes())) if bar else lambda _: None
            for result in stack.enter_context(closing(self._process(noted()))):
                if isinstance(result, InputError):
                    self.report(result)
                advance(positions.popleft())
                yield result

    def report(self, error: InputError | str) -> None:
        if str(error) not in self._absent:  # the readers come upon those again
            logger.error("%s", error)
        self.failed = True

    @property
    def _on_cluster(self) -> bool:
        return bool(self.scheduler) or (self.workers or 1) > 1

    @cached_property
    def _engine(self) -> Engine:
        return self.setup.engine()

    def _process(self, jobs: Iterable[Job]) -> Generator[Result, None, None]:
        if self._on_cluster:
            from relatum._batch.tasks import process_on_cluster

            yield from process_on_cluster(jobs, self.setup, self.workers, self.scheduler)
        else:
            for content, *_ in jobs:
                yield process(self._engine, content) if isinstance(content, Text) else content


def _some_text(documents: Iterable[Document], earlier: Path | None) -> Iterator[Document]:
    has_text = False
    for document in documents:
        has_text = has_text or bool(document.text.strip())
        yield document
    if earlier and not has_text:
        raise nothing_to_write(earlier)
