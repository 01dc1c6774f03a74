"""One corpus's share of the training data."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from relatum._training.examples import Example

T = TypeVar("T")


@dataclass(frozen=True)
class Source:
    examples: Sequence[Example]
    held_out: Sequence[Example] = ()
    """Kept from the encoder, which is overconfident on its own training text, to fit what stacks on it."""


def split_by_name(items: Sequence[T], name: Callable[[T], str], one_in: int) -> tuple[list[T], list[T]]:
    """The items to train on and those to hold out. Items with one name stay together."""
    parts: tuple[list[T], list[T]] = ([], [])
    for item in items:
        parts[zlib.crc32(name(item).encode()) % one_in == 0].append(item)
    return parts


def split_evenly(items: Sequence[T], one_in: int) -> tuple[list[T], list[T]]:
    """The same for a short list, where even spacing covers the genres better than chance."""
    held = range(one_in // 2, len(items), one_in)
    return [item for index, item in enumerate(items) if index not in held], [items[index] for index in held]
