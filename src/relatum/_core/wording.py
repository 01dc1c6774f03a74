"""How a fact is worded wherever people see it."""

import re
from collections.abc import Iterator, Mapping

from relatum._core.document import Entity, Fact, Qualifier, Status


def fact_label(predicate: str, status: Status) -> str:
    """The status comes first, so that a label cut short still does not pass for a true one."""
    return predicate if status == "asserted" else f"{status}: {predicate}"


def fact_identifier(predicate: str, status: Status) -> str:
    """The same where only letters, digits and underscores will do: `denied_acquired`."""
    return re.sub(r"\W", "_", predicate if status == "asserted" else f"{status}_{predicate}") or "_"


def named_in(qualifier: Qualifier, entity: Entity) -> Entity | None:
    """The qualifier's `entity`, if its name says more than its words. A date or a job title means itself."""
    return entity if entity.aliases and qualifier.role not in ("time", "amount", "role") else None


def fact_notes(fact: Fact, entities: Mapping[int, Entity]) -> Iterator[str]:
    """Its qualifiers and its source."""
    for qualifier in fact.qualifiers:
        named = None if qualifier.entity is None else named_in(qualifier, entities[qualifier.entity])
        yield f"{qualifier.role}: {named.name if named else qualifier.text}"
    if fact.source is not None:
        yield f"according to: {entities[fact.source].name}"
