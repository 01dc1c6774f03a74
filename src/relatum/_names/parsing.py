"""The parts of a proper name."""

from functools import lru_cache
from typing import NamedTuple

from relatum._names.places import country_named
from relatum._names.spelling import folded, name_words
from relatum._names.vocabulary import EPITHETS, GENERATIONS, LEGAL_FORMS, OFFICES
from relatum._text.agreement import TITLES, Gender

_FORMS_OF_ADDRESS = {folded(title): gender for title, gender in TITLES.items()}
ALL_TITLES = OFFICES | _FORMS_OF_ADDRESS.keys()


class Name(NamedTuple):
    words: tuple[str, ...]
    """Folded, and without titles, a leading "the" or the suffix. A country has those of its usual name."""
    personal: bool
    suffix: str = ""
    """A generation, such as "jr", or a legal form, such as "ltd"."""
    titles: tuple[str, ...] = ()
    gender: Gender | None = None
    """As a title states it."""
    acronym: str = ""
    """Its letters, if it is written as one."""
    country: bool = False


@lru_cache(maxsize=1 << 14)
def parse_name(text: str, *, personal: bool) -> Name:
    return _personal_name(name_words(text)) if personal else _other_name(text)


def _personal_name(words: list[str]) -> Name:
    suffix = GENERATIONS[words.pop()] if len(words) > 1 and words[-1] in GENERATIONS else ""
    # What stands before a title goes with it, as in "Prime Minister". The last word may be a surname.
    start = max((index + 1 for index, word in enumerate(words[:-1]) if word in ALL_TITLES), default=0)
    while start < len(words) - 1 and (words[start] in EPITHETS or words[start] == "the"):
        start += 1
    genders = {_FORMS_OF_ADDRESS.get(word) for word in words[:start]} - {None}
    gender = genders.pop() if len(genders) == 1 else None
    return Name(tuple(words[start:]), True, suffix, tuple(words[:start]), gender)


def _other_name(text: str) -> Name:
    country = country_named(text)
    words = [part for word in name_words(country or text) for part in word.split("-") if part]
    if len(words) > 1 and words[0] == "the":
        del words[0]
    if len(words) > 2 and "".join(words[-2:]) in LEGAL_FORMS:  # "S.A."
        words[-2:] = ["".join(words[-2:])]
    suffix = LEGAL_FORMS[words.pop()] if len(words) > 1 and words[-1] in LEGAL_FORMS else ""
    if all(len(word) == 1 and word.isalpha() for word in words):  # "O.T.P."
        words = ["".join(words)] if words else []
    in_capitals = sum(map(str.isupper, text.removeprefix("The "))) > 1
    acronym = words[0] if len(words) == 1 and in_capitals else ""
    return Name(tuple(words), False, suffix, acronym=acronym, country=country is not None)
