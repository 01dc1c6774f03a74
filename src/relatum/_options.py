"""The settings that `load` and the command line share."""

import os
from collections.abc import Collection
from dataclasses import dataclass

from relatum._errors import OptionError

DEFAULT_MODEL = "en"
PRONOUN_RESOLVERS = ("mixture",)
RELATION_MODELS = ("medlda", "none")

_MOST_USEFUL_THREADS = 4


@dataclass(frozen=True)
class Options:
    """`relatum.load` documents each of these."""

    scheme: str = "gum"
    pronouns: str = "mixture"
    relations: str = "medlda"
    min_confidence: float | None = None
    beam: int = 1
    threads: int | None = None
    max_characters: int = 5_000_000

    def __post_init__(self) -> None:
        require_choice("pronouns", self.pronouns, PRONOUN_RESOLVERS)
        require_choice("relations", self.relations, RELATION_MODELS)
        confidence = self.min_confidence
        if confidence is not None and not (isinstance(confidence, int | float) and 0 <= confidence <= 1):
            raise OptionError(f"the minimum confidence must be a number from 0 to 1, not {confidence!r}")
        for name, value in (
            ("beam", self.beam),
            ("threads", self.thread_count),
            ("max_characters", self.max_characters),
        ):
            if not isinstance(value, int) or value < 1:
                raise OptionError(f"{name} must be a whole number of at least 1, not {value!r}")

    @property
    def thread_count(self) -> int:
        if self.threads is not None:
            return self.threads
        available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(available or 1, _MOST_USEFUL_THREADS)


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise OptionError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
