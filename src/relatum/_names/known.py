"""The user's own entities."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from relatum._names.matching import Match, match
from relatum._names.parsing import Name, parse_name


class KnownEntity(NamedTuple):
    key: str
    name: str
    aliases: tuple[str, ...] = ()
    type: str | None = None
    """If given, only mentions of this type can be the entity."""


class KnownEntities:
    """Finds the row that a name is in. Case, accents, titles and a missing legal form are ignored."""

    def __init__(self, entities: Iterable[KnownEntity]) -> None:
        self.by_key = {entity.key: entity for entity in entities}
        self._by_letters: defaultdict[tuple[str, bool], list[tuple[Name, KnownEntity]]] = defaultdict(list)
        for entity in self.by_key.values():
            for text in (entity.name, *entity.aliases):
                for personal in (True, False):
                    name = parse_name(text, personal=personal)
                    self._by_letters["".join(name.words), personal].append((name, entity))

    def key_of(self, name: Name, entity_type: str | None = None) -> str | None:
        """None for a name that is in no row, or that fits several equally."""
        fitting = [
            (listed, entity.key)
            for listed, entity in self._by_letters.get(("".join(name.words), name.personal), ())
            if entity.type in (None, entity_type) and match(listed, name) == Match.SAME
        ]
        keys = {key for listed, key in fitting if listed == name} or {key for _, key in fitting}
        return keys.pop() if len(keys) == 1 else None
