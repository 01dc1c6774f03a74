"""What a stream remembers of its entities once their mentions have left the context."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from relatum._analysis.speakers import NOBODY
from relatum._core.arrays import Floats
from relatum._coref.mixture import UNSTATED
from relatum._pipeline.naming import EntityName

_NAMESAKES = 8
"""A word of a name recalls this many entities, the latest, so that no search grows with the history."""
_NAME_RANKS = {"other": 0, "description": 1, "speaker": 2, "name": 3}


class Name(NamedTuple):
    words: frozenset[int]
    """Their `Lexemes.keys`."""
    gender: int
    person: bool


@dataclass
class Remembered:
    name: EntityName
    types: Floats = field(default_factory=lambda: np.zeros(1))
    """The sum of its mentions' probabilities."""
    fullest: Name | None = None
    gender: int = UNSTATED


class Memory:
    """Entities by id. Ids count up from zero."""

    def __init__(self) -> None:
        self.entities: list[Remembered] = []
        self._latest: defaultdict[frozenset[int], list[int]] = defaultdict(list)

    def note(self, entity: int, called: EntityName, names: Iterable[Name]) -> None:
        """Take in what a turn calls an entity, which is new if it has the next id."""
        if entity == len(self.entities):
            self.entities.append(Remembered(called))
        remembered = self.entities[entity]
        remembered.name = max(remembered.name, called, key=_merit)
        for name in names:
            if name.gender != UNSTATED:
                remembered.gender = name.gender
            if remembered.fullest is None or len(name.words) > len(remembered.fullest.words):
                remembered.fullest = name
            for key in _keys(name):
                others = (other for other in self._latest[key] if other != entity)
                self._latest[key] = [entity, *others][:_NAMESAKES]

    def recall(self, name: Name) -> int:
        """The latest entity that has this name, or a person's longer or shorter one; else NOBODY."""
        candidates = (entity for key in _keys(name) for entity in self._latest.get(key, ()))
        return next((entity for entity in candidates if _fits(name, self.entities[entity])), NOBODY)


def _merit(name: EntityName) -> tuple[int, int]:
    return _NAME_RANKS[name.kind], len(name.text.split()) if name.kind == "name" else 0


def _keys(name: Name) -> list[frozenset[int]]:
    return [name.words, *(frozenset({word}) for word in sorted(name.words))] if name.words else []


def _fits(name: Name, entity: Remembered) -> bool:
    known = entity.fullest
    if known is None or len({name.gender, entity.gender} - {UNSTATED}) > 1:
        return False
    is_part = name.words <= known.words or known.words <= name.words
    return name.words == known.words or (is_part and name.person and known.person)
