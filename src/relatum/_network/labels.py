"""The label sets of the encoder's heads."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from relatum._core.arrays import Ints
from relatum._core.corpus import is_symmetric
from relatum._core.document import Span
from relatum._core.predicates import BUILT_IN


class NameTag(IntEnum):
    OUTSIDE = 0
    BEGINS = 1
    CONTINUES = 2


class Role(IntEnum):
    """What the head of an argument is to a predicate. Subject and object are the active voice's."""

    NONE = 0
    SUBJECT = 1
    OBJECT = 2
    ITEM = 3
    """A second object or a predicative complement."""
    OBLIQUE = 4
    """Any other prepositional argument. The parse has its preposition."""
    CLAUSE = 5
    TIME = 6
    PLACE = 7
    AMOUNT = 8
    TITLE = 9
    """A job title, which may be the predicate itself."""
    SOURCE = 10


STATUSES = ("asserted", "former", "possible", "denied")
"""In the order of the heads' columns."""


class Directed(NamedTuple):
    """A relation label for two mentions in text order. If `reversed`, the later one is the head."""

    label: str
    reversed: bool


NO_RELATION = Directed("NO-REL", reversed=False)


PARENT, CHILD = "PER-SOC.family.parent", "PER-SOC.family.child"
"""Their type is symmetric, but each says what the head is to the tail."""


def directed(label: str, *, reversed: bool) -> Directed:
    if label in (PARENT, CHILD):
        return Directed(PARENT, reversed != (label == CHILD))
    return Directed(label, reversed and not is_symmetric(label) and label != NO_RELATION.label)


def directed_predicate(name: str, *, reversed: bool) -> Directed:
    return Directed(name, reversed and not BUILT_IN[name].symmetric)


@dataclass(frozen=True)
class Labels:
    schemes: tuple[str, ...]
    tags: tuple[str, ...]
    dependencies: tuple[str, ...]
    entity_types: tuple[str, ...]
    relations: tuple[str, ...]
    kinds: tuple[str, ...] = ()
    """For each of a user's entity types, the shipped one that it resembles: "person" for ACE's PER."""
    predicates: tuple[str, ...] = ()
    """The built-in ones. Without them, the model has no heads for facts."""

    @property
    def entity_kinds(self) -> tuple[str, ...]:
        """The entity types as agreement and the pronoun tables know them."""
        return self.kinds or self.entity_types

    @cached_property
    def relation_classes(self) -> tuple[Directed, ...]:
        both_ways = (directed(label, reversed=way) for label in self.relations for way in (False, True))
        return (NO_RELATION, *dict.fromkeys(both_ways))

    @cached_property
    def predicate_classes(self) -> tuple[Directed, ...]:
        both_ways = (
            directed_predicate(name, reversed=way) for name in self.predicates for way in (False, True)
        )
        return tuple(dict.fromkeys(both_ways))


def tagged_names(tags: Ints) -> list[Span]:
    """The spans that a `NameTag` for each word marks."""
    starts = np.flatnonzero(tags == NameTag.BEGINS)
    stops = np.append(np.flatnonzero(tags != NameTag.CONTINUES), len(tags))
    return list(map(Span, starts.tolist(), stops[np.searchsorted(stops, starts, side="right")].tolist()))
