"""The result of reading one turn."""

from dataclasses import dataclass, field
from typing import Any

from relatum._core.document import Document, Entity, Fact, Quote, Relation


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    """One turn of a stream. Offsets count from the start of its own `text`."""

    speaker: str | None
    text: str
    entities: tuple[Entity, ...]
    """Those that the turn mentions. An `id` holds for the whole stream, so it is not an index into these."""
    quotes: tuple[Quote, ...] = ()
    """The direct speech within it."""
    facts: tuple[Fact, ...] = ()
    """Those that no earlier turn stated."""
    relations: tuple[Relation, ...]
    """Likewise."""
    _resolved: str = field(repr=False)

    def resolved_text(self) -> str:
        """The text with third-person pronouns replaced by the names of their entities."""
        return self._resolved

    def to_dict(self) -> dict[str, Any]:
        """A document's record, with `speaker` in place of `id`."""
        record = Document(
            id=None,
            text=self.text,
            entities=self.entities,
            quotes=self.quotes,
            facts=self.facts,
            relations=self.relations,
            _resolved=self._resolved,
        ).to_dict()
        del record["id"]
        return record | {"speaker": self.speaker}
