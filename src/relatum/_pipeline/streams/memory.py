"""What a stream remembers of its entities once their mentions have left the context."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from relatum._analysis.speakers import NOBODY
from relatum._core.arrays import Floats
from relatum._names.matching import Match, match
from relatum._names.parsing import Name
from relatum._pipeline.naming import EntityName, group_name

_NAMESAKES = 8
"""A word of a name recalls this many entities, the latest, so that no search grows with the history."""
_NAME_RANKS = {"other": 0, "description": 1, "group": 2, "speaker": 3, "name": 4}


@dataclass
class Remembered:
    name: EntityName
    types: Floats = field(default_factory=lambda: np.zeros(1))
    """The sum of its mentions' probabilities."""
    names: set[Name] = field(default_factory=set)
    aliases: tuple[str, ...] = ()
    key: str | None = None
    members: tuple[int, ...] = ()

    def fits(self, name: Name) -> bool:
        """Whether it has this name, or is a person with a longer or shorter one."""
        matches = {known: match(name, known) for known in self.names}
        return Match.CONFLICT not in matches.values() and any(
            found == Match.SAME or (found == Match.PART and name.personal and known.personal)
            for known, found in matches.items()
        )


class Memory:
    """Entities by id. Ids count up from zero."""

    def __init__(self) -> None:
        self.entities: list[Remembered] = []
        self._latest: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        self._by_key: dict[str, int] = {}

    def update(self, entity: int, called: EntityName, names: Iterable[Name], key: str | None = None) -> None:
        """Add what a turn calls an entity, which is new if it has the next id."""
        if entity == len(self.entities):
            self.entities.append(Remembered(called))
        remembered = self.entities[entity]
        remembered.name = max(remembered.name, called, key=_merit)
        aliases = (*remembered.name.aliases[:1], *remembered.aliases, *called.aliases)
        remembered.aliases = tuple(dict.fromkeys(aliases))
        if key is not None and remembered.key is None:
            remembered.key = key
            self._by_key.setdefault(key, entity)
        for name in names:
            remembered.names.add(name)
            for words in _index_terms(name):
                others = (other for other in self._latest[words] if other != entity)
                self._latest[words] = [entity, *others][:_NAMESAKES]

    def add_members(self, group: int, members: tuple[int, ...]) -> None:
        """A group keeps the members that it was first given."""
        remembered = self.entities[group]
        remembered.members = remembered.members or members
        if remembered.name.kind == "other":
            names = [self.entities[each].name for each in remembered.members]
            remembered.name = group_name(names) or remembered.name

    def recall(self, name: Name, key: str | None = None) -> int:
        """The entity with this key of the user's, else the latest that the name fits, else NOBODY."""
        if key in self._by_key:
            return self._by_key[key]
        candidates = (entity for words in _index_terms(name) for entity in self._latest.get(words, ()))
        fitting = (each for each in candidates if self.entities[each].fits(name))
        return next((each for each in fitting if key is None or self.entities[each].key is None), NOBODY)


def _merit(name: EntityName) -> tuple[int, int]:
    return _NAME_RANKS[name.kind], len(name.text.split()) if name.kind == "name" else 0


def _index_terms(name: Name) -> list[tuple[str, ...]]:
    return [name.words, *((word,) for word in name.words)] if name.words else []
