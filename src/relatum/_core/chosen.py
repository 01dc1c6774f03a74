"""The predicates that a user asks for."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from relatum._core.ace_view import facts_of, relations_of
from relatum._core.document import Document, Span
from relatum._core.predicates import BUILT_IN, is_symmetric_predicate

MAX_PREDICATES = 500
"""Each description is encoded when the model is loaded."""


class ExampleSentence(NamedTuple):
    """The spans count characters."""

    text: str
    subject: Span
    object: Span


@dataclass(frozen=True)
class ChosenPredicate:
    name: str
    description: str | None = None
    subject_types: tuple[str, ...] = ()
    """In lower case. With none, any type will do."""
    object_types: tuple[str, ...] = ()
    symmetric: bool = False
    examples: tuple[ExampleSentence, ...] = ()
    where: str = field(default="predicates", compare=False, repr=False)
    """Its file and line, for errors."""

    @property
    def is_built_in(self) -> bool:
        return self.name in BUILT_IN

    def fits(self, subject_type: str, object_type: str | None) -> bool:
        is_symmetric = self.symmetric or is_symmetric_predicate(self.name)
        ends = subject_type.lower(), object_type and object_type.lower()
        return any(
            (one in self.subject_types or not self.subject_types)
            and (other in self.object_types or not self.object_types)
            for one, other in ([ends, ends[::-1]] if is_symmetric else [ends])
        )


def name_words(name: str) -> list[str]:
    """Alike for licenses_to, licensesTo and "Licenses to"."""
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


def with_only(
    document: Document, predicates: Iterable[ChosenPredicate], kinds: Mapping[str, str]
) -> Document:
    """With the facts of these predicates between their types, and the relations that are those facts.

    `kinds` has the shipped type that each of a trained model's own resembles.
    """
    chosen = {each.name: each for each in predicates}
    types = {entity.id: entity.type for entity in document.entities}
    entity_kinds = {entity: kinds.get(name, name) for entity, name in types.items()}

    def is_chosen(name: str, subject: int, other: int | None) -> bool:
        return name in chosen and chosen[name].fits(types[subject], None if other is None else types[other])

    facts = tuple(each for each in document.facts if is_chosen(each.predicate, each.subject, each.object))
    trained = (
        relation
        for relation in document.relations
        for fact in facts_of([relation], entity_kinds)
        if fact.origin == "user" and is_chosen(fact.predicate, fact.subject, fact.object)
    )
    return replace(document, facts=facts, relations=(*relations_of(facts, entity_kinds), *trained))
