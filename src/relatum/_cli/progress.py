"""A progress bar on standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn, TimeRemainingColumn

from relatum._batch.run import ProgressBar


def terminal_progress_bar() -> ProgressBar | None:
    return _progress_bar if sys.stderr.isatty() else None


@contextmanager
def _progress_bar(total_bytes: int | None) -> Iterator[Callable[[int], None]]:
    columns = (BarColumn(), TaskProgressColumn(), "{task.fields[documents]:,} documents")
    with Progress(
        *columns,
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        console=Console(file=sys.stderr),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
    ) as bar:
        task, documents = bar.add_task("", total=total_bytes, documents=0), 0

        def advance(done_bytes: int) -> None:
            nonlocal documents
            documents += 1
            bar.update(task, completed=done_bytes, documents=documents)

        with _logging_above_bar():
            yield advance


@contextmanager
def _logging_above_bar() -> Iterator[None]:
    """Rich has replaced `sys.stderr`, but the handlers still hold the real one."""
    handlers = [
        each for each in logging.getLogger("relatum").handlers if isinstance(each, logging.StreamHandler)
    ]
    streams = [handler.stream for handler in handlers]
    for handler in handlers:
        handler.setStream(sys.stderr)
    try:
        yield
    finally:
        for handler, stream in zip(handlers, streams, strict=True):
            handler.setStream(stream)
