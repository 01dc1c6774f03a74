"""Taking texts a few at a time."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar


class _HasText(Protocol):
    @property
    def text(self) -> object: ...


_Job = TypeVar("_Job", bound=_HasText)


def grouped(jobs: Iterable[_Job], most: int, most_characters: int) -> Iterator[list[_Job]]:
    """Consecutive runs, each of which ends once it reaches either size."""
    group: list[_Job] = []
    characters = 0
    for job in jobs:
        group.append(job)
        characters += len(str(job.text))
        if len(group) >= most or characters >= most_characters:
            yield group
            group, characters = [], 0
    if group:
        yield group
