"""Which names say enough to find their bearer in another document."""

from functools import lru_cache
from typing import NamedTuple

from relatum._names.matching import content_words
from relatum._names.parsing import Name, parse_name
from relatum._names.vocabulary import GENERIC_NOUNS, NATIONAL_WORDS, PARTICLES

PERSONAL_TYPES = ("person", "animal", "Person", "PERSON", "PER", "per")
"""The shipped model's, and what other corpora call the first."""

_GROUPS = frozenset("and or of family brothers sisters twins children".split())


class NameKey(NamedTuple):
    """What two names must share to be compared. Middle names and a legal form may be left out."""

    type: str
    words: tuple[str, ...]


@lru_cache(maxsize=1 << 14)
def bare_name(text: str, entity_type: str) -> Name:
    """Parsed, and without the titles, which vary from one document to the next."""
    return parse_name(text, personal=entity_type in PERSONAL_TYPES)._replace(titles=(), gender=None)


@lru_cache(maxsize=1 << 16)  # so that the profiles of many documents share their keys
def name_key(name: Name, entity_type: str) -> NameKey | None:
    """None for a name that says too little."""
    if not name.words or entity_type == "time":
        return None
    if name.personal:
        words = _personal_key(name)
        return NameKey(entity_type, (*words, name.suffix)) if words else None
    if len(name.words) == 1 and name.words[0] in GENERIC_NOUNS:
        return None
    # A country that acts is often typed as an organisation.
    is_country = name.country and entity_type == "organization"
    return NameKey("place" if is_country else entity_type, name.words)


def is_national(name: Name) -> bool:
    """Whether many countries have a body of this name, such as the Supreme Court."""
    return all(word in NATIONAL_WORDS or word in GENERIC_NOUNS for word in content_words(name))


def surname(name: Name) -> tuple[str, ...]:
    start = max(len(name.words) - 1, 0)
    while start and name.words[start - 1] in PARTICLES:
        start -= 1
    return name.words[start:]


def has_optional_words(name: Name) -> bool:
    return len(name.words) > len(surname(name)) + 1 if name.personal else bool(name.suffix)


def _personal_key(name: Name) -> tuple[str, ...]:
    given = name.words[: -len(surname(name))]
    if not given or len(name.words[-1]) == 1 or _GROUPS.intersection(name.words):
        return ()
    if len(given[0]) > 1:
        return given[0], *surname(name)
    # "J. Voss" is hardly more than a surname, but "J. K. Voss" and "J. Edgar Voss" are how someone is known.
    return name.words if len(given) > 1 else ()
