"""The words and syntax behind a result, which the CoNLL formats write and its record does not hold."""

from typing import NamedTuple

from relatum._core.arrays import Bools, Ints
from relatum._core.corpus import AnnotatedText


class ParsedWords(NamedTuple):
    """One value per word in each array. `starts` and `ends` count characters."""

    starts: Ints
    ends: Ints
    opens_sentence: Bools
    tags: tuple[str, ...]
    governors: Ints
    dependencies: tuple[str, ...]
    speakers: tuple[tuple[int, str | None], ...]
    """The word at which each takes over."""
    given: bool
    """Whether the words and sentences are the caller's."""
    source: AnnotatedText | None
    """The corpus's document, if they came from one."""
