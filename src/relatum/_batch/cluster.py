"""Sharing texts among Dask workers, with the results in the order of the input."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from threading import Lock
from typing import Any
from uuid import uuid4

import dask.config
from distributed import Client, KilledWorker, LocalCluster

from relatum._batch.work import Result, Setup, process
from relatum._core.document import Document
from relatum._core.errors import InputError, ModelError, RelatumError
from relatum._core.grouping import grouped
from relatum._io.texts import Text
from relatum._pipeline.engine import Engine
from relatum._text.tokenizer import spare_spacy_from_torch

logger = logging.getLogger(__name__)

_LOOPBACK = "127.0.0.1"
# A task takes a second or two: long enough to hide its overhead, and short enough to share out evenly.
_TEXTS_PER_TASK = 64
_CHARACTERS_PER_TASK = 10_000
_TASKS_PER_THREAD = 4
_CLIENT_SETTINGS = {"distributed.admin.large-graph-warning-threshold": "1GB"}
_LOCAL_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    # By default a worker that takes over 15 seconds to restart is given up for good.
    "distributed.deploy.lost-worker-timeout": "1h",
    # Dask's default has every large array fetched from the system anew.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
}

_loading = Lock()


def process_on_cluster(
    jobs: Iterable[Text | Document], setup: Setup, workers: int | None, scheduler: str | None
) -> Iterator[Result]:
    """One result for each job. Only a few tasks for each worker thread are read ahead."""
    setup = replace(setup, options=replace(setup.options, threads=setup.options.threads or 1))
    with ExitStack() as stack:
        tasks: _Tasks | None = None
        for group in grouped(jobs, _TEXTS_PER_TASK, _CHARACTERS_PER_TASK):
            tasks = tasks or _Tasks(stack.enter_context(connected(workers, scheduler)), setup)
            yield from tasks.add(group)
        yield from tasks.finish() if tasks else ()


@contextmanager
def connected(workers: int | None, scheduler: str | None) -> Iterator[Any]:
    """A client of the scheduler at this address, or else of a new cluster that listens on loopback alone."""
    with ExitStack() as stack:
        stack.enter_context(
            dask.config.set(_CLIENT_SETTINGS if scheduler else _CLIENT_SETTINGS | _LOCAL_SETTINGS)
        )
        # A client that loses its scheduler logs tracebacks, which add nothing to our own error.
        client_log = logging.getLogger("distributed.client")
        stack.callback(client_log.setLevel, client_log.level)
        client_log.setLevel(logging.CRITICAL)
        try:
            address = scheduler or stack.enter_context(_local_cluster(workers))
            client: Any = stack.enter_context(Client(address, set_as_default=False))  # type: ignore[no-untyped-call]
        except (OSError, RuntimeError, ValueError) as error:
            failure = (
                f"cannot reach a Dask scheduler at {scheduler}" if scheduler else "cannot start the workers"
            )
            raise RelatumError(f"{failure}: {error}") from error
        if not scheduler:
            client.run(spare_spacy_from_torch)
        if not client.nthreads():
            logger.warning("the scheduler has no workers; waiting for one")
        yield client


def _local_cluster(workers: int | None) -> Any:
    return LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host=_LOOPBACK,
        # The scheduler opens an HTTP port even without a dashboard.
        dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,  # with nothing to spill to disk, a worker that paused would never go on
        silence_logs=logging.CRITICAL,
    )


class _Tasks:
    """The tasks that are under way, oldest first. Dask runs those of a dead worker again."""

    def __init__(self, client: Any, setup: Setup) -> None:
        self._client, self._setup = client, setup
        self._pending: deque[tuple[Sequence[Text | Document], Any]] = deque()

    def add(self, group: Sequence[Text | Document]) -> Iterator[Result]:
        with _loss_reported(self._client):
            self._pending.append((group, self._submit(group)))
            # Asked each time, as workers come and go.
            room = _TASKS_PER_THREAD * max(sum(self._client.nthreads().values()), 1)
        yield from self.finish(leave=room)

    def finish(self, leave: int = 0) -> Iterator[Result]:
        while len(self._pending) > leave:
            with _loss_reported(self._client):
                results = self._collect(*self._pending.popleft())
            yield from results

    def _submit(self, group: Sequence[Text | Document]) -> Any:
        # As arguments, the texts would be searched for the names of other tasks.
        return self._client.submit(partial(_run, self._setup, group), key=f"relatum-{uuid4().hex}")

    def _collect(self, group: Sequence[Text | Document], future: Any) -> list[Result]:
        try:
            return list(future.result())
        except KilledWorker:
            # Dask blames every task that a worker held. Run alone, only the cause fails again.
            for _, other in self._pending:
                other.exception()
            return [self._alone(job) if isinstance(job, Text) else job for job in group]

    def _alone(self, text: Text) -> Result:
        try:
            result: Result = self._submit([text]).result()[0]
        except KilledWorker:
            return InputError(
                f"{text.source}: every worker that tried it died; give them more memory, or split it"
            )
        return result


@contextmanager
def _loss_reported(client: Any) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a client that has closed raises the base class
        if isinstance(error, CancelledError | OSError) or client.status != "running":
            raise RelatumError(f"lost the connection to the Dask scheduler ({error})") from error
        raise


def _run(setup: Setup, group: Sequence[Text | Document]) -> list[Result]:
    return [process(_engine(setup), job) if isinstance(job, Text) else job for job in group]


def _engine(setup: Setup) -> Engine:
    with _loading:  # a worker's threads share one
        return _load(setup)


@lru_cache(maxsize=2)
def _load(setup: Setup) -> Engine:
    if Setup.of(setup.model, setup.options) != setup:
        raise ModelError("a worker has another version of relatum or of the model; install the same on each")
    return setup.engine()
