"""The settings that `load` and the command line share."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from relatum._core.errors import OptionError
from relatum._core.known import KnownEntity

if TYPE_CHECKING:
    from relatum._core.chosen import ChosenPredicate

DEFAULT_MODEL = "en"
FHMMS = ("fhmm", "fhmm-word")
PRONOUN_RESOLVERS = (
    *FHMMS,
    "mixture",
    "hobbs",
    "centering",
    "s-list",
    "cot",
    "single",
    "twin",
    "ranker",
    "bayes",
    "em",
)
DESCRIPTION_RESOLVERS = ("mixture", "fhmm")
FHMM_PARTS = ("agreement", "syntax", "binding", "givenness", "centering", "persistence", "new", "encoder")
RELATION_MODELS = ("medlda", "llda", "svm", "ctrf", "none")
# Time and memory grow with both, and no result gains from more.
MAX_BEAM = 256
MAX_BUFFER_SIZE = 1000

_MOST_USEFUL_THREADS = 4


@dataclass(frozen=True, kw_only=True)
class Options:
    """`relatum.load` documents each of these."""

    scheme: str | None = None
    pronouns: str = "fhmm"
    descriptions: str = "mixture"
    relations: str = "medlda"
    min_confidence: float | None = None
    min_fact_confidence: float | None = None
    min_pronoun_confidence: float | None = None
    explain: bool = False
    without: tuple[str, ...] = ()
    buffer_size: int | None = None
    beam: int | None = None
    predicates: tuple["ChosenPredicate", ...] = ()
    known: tuple[KnownEntity, ...] = ()
    threads: int | None = None
    device: str = "cpu"
    base: str | None = None
    max_characters: int = 5_000_000
    any_language: bool = False

    def __post_init__(self) -> None:
        require_choice("pronouns", self.pronouns, PRONOUN_RESOLVERS)
        require_choice("descriptions", self.descriptions, DESCRIPTION_RESOLVERS)
        if self.descriptions == "fhmm" and self.pronouns != "fhmm":
            raise OptionError(f"descriptions 'fhmm' needs the pronoun resolver fhmm, not {self.pronouns!r}")
        require_choice("relations", self.relations, RELATION_MODELS)
        for confidence in (self.min_confidence, self.min_fact_confidence, self.min_pronoun_confidence):
            if confidence is not None:
                require_probability(confidence)
        for name in ("buffer_size", "beam", "threads", "max_characters"):
            if (value := getattr(self, name)) is not None or name == "max_characters":
                require_count(name, value)
        for name, limit in (("beam", MAX_BEAM), ("buffer_size", MAX_BUFFER_SIZE)):
            if (value := getattr(self, name)) is not None and value > limit:
                raise OptionError(f"{name} must be at most {limit}, not {value}")
        for part in self.without:
            require_choice("a part to do without", part, FHMM_PARTS)
        for name, resolvers in (("explain", FHMMS), ("buffer_size", FHMMS), ("without", FHMMS[:1])):
            if getattr(self, name) and self.pronouns not in resolvers:
                raise OptionError(
                    f"{name} needs the resolver {' or '.join(resolvers)}, not {self.pronouns!r}"
                )

    def least_fact_confidence(self, default: float) -> float:
        return _first_given(self.min_fact_confidence, self.min_confidence, default)

    def least_pronoun_confidence(self, default: float) -> float:
        return _first_given(self.min_pronoun_confidence, self.min_confidence, default)

    @property
    def thread_count(self) -> int:
        if self.threads is not None:
            return self.threads
        available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(available or 1, _MOST_USEFUL_THREADS)


@dataclass(frozen=True)
class ChunkOptions:
    """`Document.chunks` documents these."""

    max_words: int = 200
    min_confidence: float = 0.8

    def __post_init__(self) -> None:
        require_count("max_words", self.max_words)
        require_probability(self.min_confidence)

    @classmethod
    def of(cls, max_words: int, options: Options) -> Self:
        return cls(max_words, options.least_pronoun_confidence(cls.min_confidence))


def require_count(name: str, value: object) -> None:
    if not (isinstance(value, int) and value >= 1):
        raise OptionError(f"{name} must be a whole number of at least 1, not {value!r}")


def require_probability(confidence: object) -> None:
    if not (isinstance(confidence, int | float) and 0 <= confidence <= 1):
        raise OptionError(f"the minimum confidence must be a number from 0 to 1, not {confidence!r}")


def _first_given(*values: float | None) -> float:
    return next(value for value in values if value is not None)


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise OptionError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
