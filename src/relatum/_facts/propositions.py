"""A fact as one place in the text states it. It counts words and mentions, unlike a `Fact`."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from relatum._core.document import Origin, Span, Status


class Modifier(NamedTuple):
    """What becomes a `Qualifier`."""

    role: str
    words: Span
    mention: int | None = None


class Proposition(NamedTuple):
    subject: int
    predicate: str
    object: int | None
    origin: Origin
    probability: float
    """That the text says this of these mentions, whoever they are."""
    status: Status = "asserted"
    trigger: int | None = None
    """The word that states it."""
    source: int | None = None
    modifiers: tuple[Modifier, ...] = ()
    clause: Span | None = None
    """Where clauses share a trigger: the words of its own."""
    signals: Mapping[str, float] = MappingProxyType({})
    """What else bears on the probability, for `Calibration`."""
    symmetric: bool = False
    """Of a user's predicate. A built-in one's name tells."""

    @property
    def ends(self) -> tuple[int, ...]:
        return (self.subject,) if self.object is None else (self.subject, self.object)

    @property
    def mentions(self) -> list[int]:
        others = (self.source, *(modifier.mention for modifier in self.modifiers))
        return [*self.ends, *(mention for mention in others if mention is not None)]
