"""Sharing requests among the workers. One takes only short texts, so that those never wait for a long one."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from threading import Condition, Thread

from relatum._core.errors import RelatumError
from relatum._integrations.server.worker import LoadAnswerer, Query, Worker


@dataclass(eq=False)
class Ticket:
    """A query on its way through the pool."""

    query: Query
    answer: Future[list[bytes]] = field(default_factory=Future)
    progress: float | None = None
    """None until a worker has it."""
    is_abandoned: bool = False


class Pool:
    """Each worker has a thread here, which takes the oldest ticket that the worker may have."""

    def __init__(self, workers: int, queue_size: int) -> None:
        self._room = {True: workers + queue_size, False: workers + 1 + queue_size}
        self._admitted: Counter[bool] = Counter()
        """Tickets that wait or run, by whether they are long. Long ones cannot crowd short ones out."""
        self._count = workers
        self._waiting: list[Ticket] = []
        self._workers: list[Worker] = []
        self._changed = Condition()
        self._is_closed = False

    @contextmanager
    def running(self, load_short: LoadAnswerer, load_any: LoadAnswerer) -> Iterator[None]:
        """Enters once every worker has its model."""
        loaders = [load_short, *[load_any] * self._count]
        try:
            self._workers.extend(map(Worker, loaders))
            for number, load in enumerate(loaders):
                self._workers[number].wait_until_ready()
                Thread(target=self._supervise, args=(number, load), daemon=True).start()
            yield
        finally:
            self.close()

    def submit(self, query: Query) -> Ticket | None:
        """None if the queue is full."""
        with self._changed:
            if self._admitted[query.is_long] >= self._room[query.is_long]:
                return None
            self._admitted[query.is_long] += 1
            self._waiting.append(ticket := Ticket(query))
            self._changed.notify_all()
            return ticket

    def abandon(self, ticket: Ticket) -> None:
        with self._changed:
            ticket.is_abandoned = True
            if ticket in self._waiting:
                self._waiting.remove(ticket)
                self._admitted[ticket.query.is_long] -= 1

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.kill()

    def _supervise(self, number: int, load: LoadAnswerer) -> None:
        def living_worker() -> Worker:
            with self._changed:
                if not self._workers[number].is_alive and not self._is_closed:
                    self._workers[number] = Worker(load)
            return self._workers[number]

        while ticket := self._take(short_only=number == 0):
            try:
                outcome = partial(ticket.answer.set_result, _answer(living_worker(), ticket))
            except (OSError, RelatumError) as error:
                outcome = partial(ticket.answer.set_exception, error)
            with self._changed:  # first, so that the client's next request finds room
                self._admitted[ticket.query.is_long] -= 1
            outcome()
            if ticket.is_abandoned:
                living_worker()  # a stopped one is replaced before the next request needs it

    def _take(self, *, short_only: bool) -> Ticket | None:
        with self._changed:
            while not self._is_closed:
                for ticket in self._waiting:
                    if not (short_only and ticket.query.is_long):
                        self._waiting.remove(ticket)
                        return ticket
                self._changed.wait()
        return None


def _answer(worker: Worker, ticket: Ticket) -> list[bytes]:
    ticket.progress = 0.0
    # A short text is done sooner than a new worker would be ready.
    return worker.answer(
        ticket.query,
        on_progress=partial(setattr, ticket, "progress"),
        should_stop=lambda: ticket.is_abandoned and ticket.query.is_long,
    )
