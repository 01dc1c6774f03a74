"""Telling the user how far a run has come, in lines that also suit a log file."""

import logging
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

logger = logging.getLogger(__name__)

T = TypeVar("T")

_QUIET_SECONDS = 15


def reporting(task: str, documents: Sequence[T]) -> Iterator[T]:
    logger.info("%s", task)
    last_heard = time.monotonic()
    for done, document in enumerate(documents):
        if time.monotonic() - last_heard > _QUIET_SECONDS:
            logger.info("%s: %d of %d documents", task, done, len(documents))
            last_heard = time.monotonic()
        yield document
