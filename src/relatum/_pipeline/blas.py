"""Keeping BLAS on one thread while a text is read.

The matrices outside the encoder are small, and more threads would only contend with the encoder's.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController


class _SharedLimit:
    """The thread count belongs to the process, so the first caller sets it and the last restores it."""

    def __init__(self) -> None:
        self._lock, self._callers, self._limit = Lock(), 0, ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._callers:
                self._limit.enter_context(_controller().limit(limits=1, user_api="blas"))
            self._callers += 1
        try:
            yield
        finally:
            with self._lock:
                self._callers -= 1
                if not self._callers:
                    self._limit.close()


@cache
def _controller() -> ThreadpoolController:
    """Finding the loaded libraries takes milliseconds."""
    return ThreadpoolController()


one_blas_thread = _SharedLimit()
