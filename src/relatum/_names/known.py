"""Finding names in the user's table of entities."""

from collections import defaultdict
from collections.abc import Iterable

from relatum._core.known import KnownEntity
from relatum._names.matching import Match, match
from relatum._names.parsing import Name, parse_name


class KnownEntities:
    """Case, accents, titles and a missing legal form are ignored, unless they tell two rows apart."""

    def __init__(self, entities: Iterable[KnownEntity] = ()) -> None:
        self.spellings: set[str] = set()
        """Every name as the table writes it, without spaces."""
        self._by_letters: defaultdict[tuple[str, bool], list[tuple[Name, KnownEntity]]] = defaultdict(list)
        for entity in entities:
            for text in (entity.name, *entity.aliases):
                self.spellings.add("".join(text.split()))
                for name in {parse_name(text, personal=True), parse_name(text, personal=False)}:
                    self._by_letters["".join(name.words), name.personal].append((name, entity))

    def key_of(self, name: Name, entity_type: str | None = None) -> str | None:
        """None for a name that is in no row, or that fits several equally.

        The model often mistakes an unfamiliar name's type, so only a person and a place rule each other out.
        """
        fitting = [
            ((listed._replace(acronym=name.acronym) == name, entity.type == entity_type), entity.key)
            for listed, entity in self._by_letters.get(("".join(name.words), name.personal), ())
            if {entity.type, entity_type} != {"person", "place"}
            and match(listed, name) == Match.SAME
            and (listed.suffix == name.suffix or not name.personal)
        ]
        best = max((merit for merit, _ in fitting), default=None)
        keys = {key for merit, key in fitting if merit == best}
        return keys.pop() if len(keys) == 1 else None
