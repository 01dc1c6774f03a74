"""A process that answers one request at a time, and the server's handle on it."""

import gc
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Literal, NamedTuple

from relatum._core.chosen import ChosenPredicate
from relatum._core.errors import RelatumError
from relatum._core.interrupts import interrupts_held
from relatum._core.options import ChunkOptions

SHORT_TEXT = 10_000
"""In characters: about a second's work."""

_CHARACTERS_PER_ENCODING = 200
"""As much text as takes the time of a predicate's description or example."""
_POLL_SECONDS = 0.1
_LONGEST_PIECE = 1 << 18  # sending a piece takes the server several copies of it


class Query(NamedTuple):
    route: Literal["extract", "resolve", "chunk", "explain"]
    text: str
    id: str | int | None = None
    explain: bool = False
    offset: int = 0
    max_words: int = ChunkOptions.max_words
    predicates: tuple[ChosenPredicate, ...] = ()
    """In place of the server's."""

    @property
    def is_long(self) -> bool:
        encoded = sum(1 + len(each.examples) for each in self.predicates if not each.is_built_in)
        return len(self.text) + _CHARACTERS_PER_ENCODING * encoded > SHORT_TEXT


OnProgress = Callable[[float], None]
Answerer = Callable[[Query], Iterable[str]]
"""Gives the answer's JSON in pieces."""
LoadAnswerer = Callable[[OnProgress], Answerer]
"""Is pickled, and called in the worker."""


class WorkerError(RelatumError):
    """The process ended without an answer."""


class Worker:
    def __init__(self, load: LoadAnswerer) -> None:
        """Starts the process, without waiting for its model."""
        context = get_context("spawn")  # onnxruntime does not survive a fork
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, load), daemon=True)
        with interrupts_held(), theirs:
            self._process.start()
        self._is_ready = False

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def wait_until_ready(self) -> None:
        """Raises the error of a model that cannot be loaded."""
        if not self._is_ready:
            self._receive()
            self._is_ready = True

    def answer(self, query: Query, on_progress: OnProgress, should_stop: Callable[[], bool]) -> list[bytes]:
        """The answer in compressed pieces, since explanations can take a hundred times the text's size."""
        self.wait_until_ready()
        with suppress(OSError):  # receiving reports that the process has gone
            self._connection.send(query)
        pieces: list[bytes] = []
        while not should_stop():
            if not self._connection.poll(_POLL_SECONDS):
                continue
            match self._receive():
                case float(share):
                    on_progress(share)
                case bytes(piece):
                    pieces.append(piece)
                case _:
                    return pieces
        self.kill()
        raise WorkerError("the reading was stopped")

    def kill(self) -> None:
        self._process.kill()
        self._process.join()

    def _receive(self) -> object:
        try:
            message = self._connection.recv()
        except (EOFError, OSError) as error:
            self.kill()
            raise WorkerError("a worker died, perhaps for lack of memory") from error
        if isinstance(message, RelatumError):
            raise message
        return message


def _work(connection: Connection, load: LoadAnswerer) -> None:
    """Sends shares of progress and pieces of an answer, and then None or an error."""
    with suppress(EOFError, ConnectionError):  # the server has gone
        try:
            answer = load(connection.send)
        except RelatumError as error:
            connection.send(error)
            return
        gc.freeze()  # the model need not be scanned again
        connection.send(None)
        while True:
            try:
                for piece in answer(connection.recv()):
                    for start in range(0, len(piece), _LONGEST_PIECE):
                        connection.send(
                            zlib.compress(piece[start : start + _LONGEST_PIECE].encode(), level=1)
                        )
                connection.send(None)
            except RelatumError as error:
                connection.send(error)
