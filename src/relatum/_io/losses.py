"""Counting what a reader or writer has to change, so that it is said once and never passed over."""

import logging
from collections import Counter
from pathlib import Path

logger = logging.getLogger(__name__)


def warn_of(losses: Counter[str], source: Path | str) -> None:
    for loss, count in (+losses).items():
        logger.warning("%s: %s: %d", source, loss, count)


def altered(value: str, written: str, kind: str, losses: Counter[str]) -> str:
    """`written`, which is counted if it is not the `value` that it stands for."""
    losses[f"{kind} altered to fit the format"] += written != value
    return written


def one_line(value: str, kind: str, losses: Counter[str]) -> str:
    """The value as valid Unicode that is not empty and cannot end a line or a column."""
    return altered(value, " ".join(value.split()).encode(errors="replace").decode() or "_", kind, losses)
