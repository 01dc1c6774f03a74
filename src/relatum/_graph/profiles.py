"""What one document says about an entity that can confirm or rule out a namesake in another."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from operator import ne
from typing import Any, NamedTuple, TypeVar

from relatum._core.document import Document, Entity, Fact, Mention
from relatum._graph.names import PERSONAL_TYPES, NameKey, bare_name, is_national, name_key
from relatum._names.matching import Match, match
from relatum._names.parsing import Name
from relatum._names.places import are_disjoint, country_named, is_listed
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
_OCCUPATIONS = {
    "medicine": "surgeon physician nurse dentist midwife cardiologist paediatrician pediatrician vet "
    "pharmacist paramedic psychiatrist professor",
    "crime": "gang gangster mobster burglar robber thief smuggler trafficker hitman pirate fraudster",
    "sport": "footballer striker goalkeeper midfielder quarterback pitcher cricketer boxer golfer "
    "athlete sprinter swimmer cyclist jockey wrestler",
    "law": "lawyer barrister solicitor judge prosecutor attorney magistrate professor",
    "arts": "actor actress singer musician guitarist drummer pianist violinist composer painter sculptor "
    "poet novelist playwright dancer comedian rapper cellist",
    "forces": "soldier sergeant corporal colonel admiral constable detective firefighter",
    "church": "priest bishop vicar pastor rabbi imam monk nun",
    "science": "physicist chemist biologist botanist mathematician astronomer geologist scientist professor",
    "teaching": "teacher schoolteacher headteacher historian lecturer professor",
    "transport": "pilot sailor astronaut explorer",
    "trades": "plumber electrician carpenter baker butcher farmer mechanic chef miner builder welder barber "
    "hairdresser waiter waitress cashier florist fisherman bricklayer",
    "money": "banker accountant economist stockbroker professor",
    "politics": "senator congressman congresswoman mayor councillor mp lawmaker politician",
}
"""One person seldom works in two of these fields. "Director" and "author" go with any."""
_FIELDS = {field: frozenset(occupations.split()) for field, occupations in _OCCUPATIONS.items()}
_YEAR = re.compile(r"\b\d{4}\b")


class Profile(NamedTuple):
    neighbours: Collection[NameKey] = ()
    """The entities that are named near it. One document's few are a tuple, a fifth of a set's size."""
    fields: frozenset[str] = frozenset()
    """Of a person's occupations."""
    birthplaces: frozenset[str] = frozenset()
    birth_years: frozenset[str] = frozenset()
    spouses: frozenset[Name] = frozenset()
    areas: frozenset[str] = frozenset()
    """The countries and regions that a place lies in, or the country of a body such as the Supreme Court."""

    def union(self, *others: "Profile") -> "Profile":
        return Profile(*(frozenset().union(*sets) for sets in zip(self, *others, strict=True)))

    def agreement(self, other: "Profile") -> int:
        """A shared employer or relative says more than a shared place or occupation."""
        fewer, more = sorted((self.neighbours, other.neighbours), key=len)
        shared = [key for key in fewer if key in more]
        return sum(1 if key.type == "place" else 2 for key in shared) + len(self.fields & other.fields)

    def contradicts(self, other: "Profile") -> bool:
        if _all_differ(self.areas, other.areas, are_disjoint) or _all_differ(
            self.birth_years, other.birth_years, ne
        ):
            return True
        unlike = (
            _all_differ(self.fields, other.fields, ne)
            or _all_differ(self.birthplaces, other.birthplaces, are_disjoint)
            or _all_differ(self.spouses, other.spouses, lambda one, two: match(one, two) < Match.VARIANT)
        )
        return unlike and self.agreement(other) < AGREEING

    @property
    def is_distinctive(self) -> bool:
        return any(self[1:])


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
        self._facts: defaultdict[int, list[Fact]] = defaultdict(list)
        """The sure ones, by subject. A marriage is both spouses'."""
        for fact in document.facts:
            if fact.status == "asserted" and fact.confidence >= _SURE_FACT:
                self._facts[fact.subject].append(fact)
                if fact.predicate == "spouse_of" and fact.object is not None:
                    self._facts[fact.object].append(replace(fact, subject=fact.object, object=fact.subject))
        countries = [entity for entity in document.entities if entity.aliases and country_named(entity.name)]
        main = max(countries, key=lambda entity: len(entity.mentions), default=None)
        self._main_country = _set_of([main.name] if main else [])
        self._played_for = {fact.object for fact in document.facts if fact.predicate == "plays_for"}

    def is_team(self, entity: Entity) -> bool:
        """Whether a place's name stands for a team: someone plays for it, or it acts in a text on sport."""
        if entity.type == "organization":
            return bool(self._played_for and country_named(entity.name))
        return entity.type == "place" and entity.id in self._played_for

    def profile(self, entity: Entity) -> Profile:
        near = {other for mention in entity.mentions for other in self._near(mention)} - {entity.id}
        neighbours = tuple(_set_of(map(self._keys.get, near)))
        if entity.type in PERSONAL_TYPES:
            times = self._qualifiers(entity, "born_in", "time")
            return Profile(
                neighbours,
                fields=_set_of(self._fields(entity)),
                birthplaces=_set_of(self._objects(entity, "born_in")),
                birth_years=_set_of(year for time in times for year in _YEAR.findall(time)),
                spouses=_set_of(bare_name(each, entity.type) for each in self._objects(entity, "spouse_of")),
            )
        if entity.type == "organization" and is_national(bare_name(entity.name, entity.type)):
            return Profile(neighbours, areas=self._main_country)
        # A region that another follows is in a list: "Georgia, Texas and Ohio".
        if entity.type != "place" or is_listed(entity.name):
            return Profile(neighbours)
        wholes = self._objects(entity, "located_in")
        areas = (name for name in (*self._after_commas(entity), *wholes) if is_listed(name))
        return Profile(neighbours, areas=_set_of(areas))

    def _fields(self, person: Entity) -> Iterator[str]:
        words = {word for mention in person.mentions for word in _describing(mention)}
        words.update(*(role.lower().split() for role in self._qualifiers(person, "works_for", "role")))
        yield from (field for field, occupations in _FIELDS.items() if not occupations.isdisjoint(words))
        if self._objects(person, "plays_for"):
            yield "sport"

    def _objects(self, entity: Entity, predicate: str) -> list[str]:
        """Their names."""
        objects = (fact.object for fact in self._facts[entity.id] if fact.predicate == predicate)
        others = (self._entities[each] for each in objects if each is not None)
        return [other.name for other in others if other.aliases]

    def _qualifiers(self, entity: Entity, predicate: str, role: str) -> list[str]:
        facts = (fact for fact in self._facts[entity.id] if fact.predicate == predicate)
        return [each.text for fact in facts for each in fact.qualifiers if each.role == role]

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


def _all_differ(ours: frozenset[T], theirs: frozenset[T], differ: Callable[[T, T], bool]) -> bool:
    return bool(ours and theirs) and all(differ(one, other) for one in ours for other in theirs)
