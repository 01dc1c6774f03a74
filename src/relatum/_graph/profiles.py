"""What one document says about an entity that can confirm or rule out a namesake in another."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from relatum._core.document import Document, Entity, Mention
from relatum._graph.names import PERSONAL_TYPES, NameKey, bare_name, name_key
from relatum._names.places import are_disjoint, is_listed
from relatum._text.agreement import PRONOUNS, TITLES, Gender, Pronoun

T = TypeVar("T")

AGREEING = 2
"""The `Profile.agreement` from which two contexts count as the same."""

_EMPTY: frozenset[Any] = frozenset()
_NEAR = 200
"""In characters."""
_NEIGHBOURS = 3
"""The most names that count on each side of a mention."""
_SURE_FACT = 0.7
_PRONOUN_GENDERS = {Pronoun.HE: Gender.MASCULINE, Pronoun.SHE: Gender.FEMININE}
_FIELDS = {
    occupation: field
    for field, occupations in {
        "medicine": "surgeon physician nurse dentist midwife cardiologist paediatrician pediatrician vet",
        "crime": "gang gangster mobster burglar robber thief smuggler trafficker hitman pirate",
        "sport": "footballer striker goalkeeper midfielder quarterback pitcher cricketer boxer golfer "
        "athlete sprinter swimmer cyclist jockey wrestler",
        "law": "lawyer barrister solicitor judge prosecutor attorney magistrate",
        "arts": "actor actress singer musician guitarist drummer pianist violinist composer painter sculptor "
        "poet novelist playwright dancer comedian rapper",
        "forces": "soldier sergeant corporal colonel admiral constable detective firefighter",
        "church": "priest bishop vicar pastor rabbi imam monk nun",
        "science": "physicist chemist biologist botanist mathematician astronomer geologist scientist",
        "teaching": "teacher schoolteacher headteacher",
        "transport": "pilot sailor astronaut explorer",
        "trades": "plumber electrician carpenter baker butcher farmer mechanic chef miner builder",
        "money": "banker accountant economist stockbroker",
    }.items()
    for occupation in occupations.split()
}
"""Occupations that one person seldom combines across fields. "Director" and "author" go with any."""


class Profile(NamedTuple):
    neighbours: Collection[NameKey] = ()
    """The entities that are named near it. One document's few are a tuple, a fifth of a set's size."""
    fields: frozenset[str] = frozenset()
    """Of a person's occupations."""
    birthplaces: frozenset[str] = frozenset()
    areas: frozenset[str] = frozenset()
    """The countries and regions that a place lies in."""

    def union(self, *others: "Profile") -> "Profile":
        return Profile(*(frozenset().union(*sets) for sets in zip(self, *others, strict=True)))

    def agreement(self, other: "Profile") -> int:
        """A shared employer or relative says more than a shared place or occupation."""
        fewer, more = sorted((self.neighbours, other.neighbours), key=len)
        shared = [key for key in fewer if key in more]
        return sum(1 if key.type == "place" else 2 for key in shared) + len(self.fields & other.fields)

    def contradicts(self, other: "Profile") -> bool:
        if _all_disjoint(self.areas, other.areas):
            return True
        other_field = bool(self.fields and other.fields) and self.fields.isdisjoint(other.fields)
        unlike = other_field or _all_disjoint(self.birthplaces, other.birthplaces)
        return unlike and self.agreement(other) < AGREEING

    @property
    def is_distinctive(self) -> bool:
        return bool(self.fields or self.birthplaces or self.areas)


class ProfileReader:
    def __init__(self, document: Document) -> None:
        self._text, self._entities = document.text, {entity.id: entity for entity in document.entities}
        self._keys = {
            entity.id: name_key(bare_name(entity.name, entity.type), entity.type)
            for entity in document.entities
            if entity.aliases
        }
        self._names = sorted(
            ((mention.name or mention.head).start, entity.id)
            for entity in document.entities
            for mention in entity.mentions
            if mention.form == "name" and self._keys.get(entity.id)
        )
        self._objects: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        for fact in document.facts:
            other = None if fact.object is None else self._entities[fact.object]
            if other and other.aliases and fact.status == "asserted" and fact.confidence >= _SURE_FACT:
                self._objects[fact.subject, fact.predicate].append(other.name)

    def profile(self, entity: Entity) -> Profile:
        near = {other for mention in entity.mentions for other in self._near(mention)} - {entity.id}
        neighbours = tuple(_set_of(map(self._keys.get, near)))
        if entity.type in PERSONAL_TYPES:
            fields = (_FIELDS.get(word) for mention in entity.mentions for word in _describing(mention))
            return Profile(
                neighbours, _set_of(fields), _set_of(self._objects.get((entity.id, "born_in"), ()))
            )
        # A region that another follows is in a list: "Georgia, Texas and Ohio".
        if entity.type != "place" or is_listed(entity.name):
            return Profile(neighbours)
        wholes = self._objects.get((entity.id, "located_in"), ())
        areas = (name for name in (*self._after_commas(entity), *wholes) if is_listed(name))
        return Profile(neighbours, areas=_set_of(areas))

    def _near(self, mention: Mention) -> Iterator[int]:
        at = mention.head.start
        index = bisect_left(self._names, (at,))
        around = self._names[max(index - _NEIGHBOURS, 0) : index + 1 + _NEIGHBOURS]
        return (entity for start, entity in around if abs(start - at) <= _NEAR)

    def _after_commas(self, entity: Entity) -> Iterator[str]:
        for end in (mention.name.end for mention in entity.mentions if mention.name):
            for start, following in self._names[(index := bisect_left(self._names, (end,))) : index + 1]:
                if self._text[end:start].strip() == ",":
                    yield self._entities[following].name


def stated_gender(entity: Entity) -> Gender | None:
    """The gender that a person's pronouns and titles state, if they agree."""
    if entity.type not in PERSONAL_TYPES:
        return None
    stated = {gender for mention in entity.mentions for gender in _genders(mention)} - {None}
    return stated.pop() if len(stated) == 1 else None


def _set_of(items: Iterable[T | None]) -> frozenset[T]:
    """A collection holds a profile for each entity of each document, so the empty sets are one."""
    return frozenset(filter(None, items)) or _EMPTY


def _genders(mention: Mention) -> list[Gender | None]:
    if mention.form != "name":
        return [_PRONOUN_GENDERS.get(PRONOUNS.get(mention.text.lower(), Pronoun.NONE))]
    # Only the titles in the name itself: the "Mr." of "Mr. Pryce's sister Moira" is not hers.
    before_head = mention.text[: mention.head.start - mention.start].replace(".", " ").split()
    return [TITLES.get(word.lower()) for word in takewhile(lambda word: word[0].isupper(), before_head[::-1])]


def _describing(mention: Mention) -> Sequence[str]:
    """The last two words up to the head, or before the name, unless a possessor is among them."""
    end = mention.name.start if mention.name else mention.head.end
    return re.split(r"['’]s\b", mention.text[: end - mention.start].lower())[-1].split()[-2:]


def _all_disjoint(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return bool(ours and theirs) and all(are_disjoint(one, other) for one in ours for other in theirs)
