"""Sharing texts among Dask workers, with the results in the order of the input."""

import pickle
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Lock
from typing import Any
from uuid import uuid4

from distributed import KilledWorker
from distributed.protocol.pickle import dumps

from relatum._batch.cluster import check_cluster, check_worker, connected, not_installed
from relatum._batch.work import Job, Result, Setup, process
from relatum._core.errors import InputError, RelatumError
from relatum._core.grouping import grouped
from relatum._io.texts import Item, Text
from relatum._pipeline.engine import Engine

# A task takes a second or two: long enough to hide its overhead, and short enough to share out evenly.
_TEXTS_PER_TASK = 64
_CHARACTERS_PER_TASK = 10_000
_TASKS_PER_THREAD = 4

_loading = Lock()


def process_on_cluster(
    jobs: Iterable[Job], setup: Setup, workers: int | None, scheduler: str | None
) -> Iterator[Result]:
    """One result for each job. Only a few tasks for each worker thread are read ahead."""
    setup = replace(setup, options=replace(setup.options, threads=setup.options.threads or 1))
    with ExitStack() as stack:
        tasks: _Tasks | None = None
        for group in grouped(jobs, _TEXTS_PER_TASK, _CHARACTERS_PER_TASK):
            if tasks is None:
                client = stack.enter_context(connected(workers, scheduler))
                if scheduler:
                    with _failures_reported(client):
                        check_cluster(client, setup)
                tasks = _Tasks(client, setup)
            yield from tasks.add([job.content for job in group])
        yield from tasks.finish() if tasks else ()


class _Tasks:
    """The tasks that are under way, oldest first. Dask runs those of a dead worker again."""

    def __init__(self, client: Any, setup: Setup) -> None:
        self._client, self._setup = client, setup
        self._pending: deque[tuple[Sequence[Item], Any]] = deque()

    def add(self, group: Sequence[Item]) -> Iterator[Result]:
        with _failures_reported(self._client):
            self._pending.append((group, self._submit(group)))
            # Asked each time, as workers come and go.
            room = _TASKS_PER_THREAD * max(sum(self._client.nthreads().values()), 1)
        yield from self.finish(leave=room)

    def finish(self, leave: int = 0) -> Iterator[Result]:
        while len(self._pending) > leave:
            with _failures_reported(self._client):
                results = self._collect(*self._pending.popleft())
            yield from results

    def _submit(self, group: Sequence[Item]) -> Any:
        # Unpickled inside the task: a worker that joins late without relatum then fails it, and does not die.
        call = dumps(_Call(self._setup, group))  # type: ignore[no-untyped-call]
        return self._client.submit(pickle.loads, call, key=f"relatum-{uuid4().hex}")

    def _collect(self, group: Sequence[Item], future: Any) -> list[Result]:
        try:
            return list(future.result())
        except KilledWorker:
            # Dask blames every task that a worker held. Run alone, only the cause fails again.
            for _, other in self._pending:
                other.exception()
            return [self._alone(item) if isinstance(item, Text) else item for item in group]

    def _alone(self, text: Text) -> Result:
        try:
            result: Result = self._submit([text]).result()[0]
        except KilledWorker:
            return InputError(
                f"{text.source}: every worker that tried it died; give them more memory, or split it"
            )
        return result


@dataclass
class _Call:
    """Unpickles to the results of its group."""

    setup: Setup
    group: Sequence[Item]

    def __reduce__(self) -> tuple[object, ...]:
        return _run, (self.setup, self.group)


@contextmanager
def _failures_reported(client: Any) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise not_installed("a worker", error) from error
    except Exception as error:  # a client that has closed raises the base class
        if isinstance(error, CancelledError | OSError) or client.status != "running":
            raise RelatumError(f"lost the connection to the Dask scheduler ({error})") from error
        raise


def _run(setup: Setup, group: Sequence[Item]) -> list[Result]:
    return [process(_engine(setup), item) if isinstance(item, Text) else item for item in group]


def _engine(setup: Setup) -> Engine:
    with _loading:  # a worker's threads share one
        return _load(setup)


@lru_cache(maxsize=2)
def _load(setup: Setup) -> Engine:
    check_worker(setup)  # it may have joined since the cluster was checked
    return setup.engine()
