"""What a name says about who bears it, once titles, case and punctuation are set aside."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from relatum._core.document import Entity, Mention
from relatum._graph.aliases import PARTICLES
from relatum._graph.text import folded
from relatum._text.agreement import PRONOUNS, TITLES, Gender, Pronoun

_PERSONAL_TYPES = ("person", "animal", "Person", "PERSON", "PER", "per")
"""The shipped model's, and what other corpora call the first."""
_TITLES = frozenset(map(folded, TITLES)) | frozenset(
    """admiral agent ambassador archbishop attorney auntie baron baroness big bishop brother cardinal ceo
    chair chairman chairwoman chancellor chef chief cllr coach commander commissioner comrade congressman
    congresswoman constable corporal councillor councilman councilwoman councilor count countess cousin dean
    deputy detective director duchess duke earl elder emperor empress executive father fr general governor
    grandma grandpa granny imam inspector judge justice king leader lieutenant little major manager marshal
    mayor messrs minister mistress mother mp nurse officer old pastor poor pope premier president prince
    princess principal private queen rabbi representative secretary senator sergeant sheikh sheriff sister
    speaker spokesman spokeswoman squire superintendent widow young""".split()
)
"""Words that stand before a surname without being a given name."""
_GROUPS = frozenset("and or of family brothers sisters twins children".split())
_GENERATIONS = {"jr": "jr", "junior": "jr", "sr": "sr", "senior": "sr", "ii": "ii", "iii": "iii", "iv": "iv"}
_LEGAL_FORMS = {
    **{form: form for form in "ab ag bv co corp gmbh inc llc llp ltd nv plc sa".split()},
    **{"company": "co", "corporation": "corp", "incorporated": "inc", "limited": "ltd"},
}
_COMMON_NOUNS = frozenset(
    """academy act administration agency army assembly association authority bank board cabinet center centre
    church city club college commission committee company corporation council county court department
    district foundation government group hall hospital house institute island library ministry museum navy
    office park parliament party police republic river school senate society state trust union
    university""".split()
)
"""Alone, each is short for a name that differs from one document to the next."""
_PRONOUN_GENDERS = {Pronoun.HE: Gender.MASCULINE, Pronoun.SHE: Gender.FEMININE}


class Name(NamedTuple):
    type: str
    core: tuple[str, ...]
    """The words that two names must share."""
    optional: tuple[str, ...] = ()
    """Middle names or a legal form, which a writer may leave out."""

    def fits(self, other: "Name") -> bool:
        """Whether two names with the same core could have the same bearer."""
        if not self.optional or not other.optional:
            return True
        return len(self.optional) == len(other.optional) and all(
            ours == theirs or ours == theirs[0] or theirs == ours[0]
            for ours, theirs in zip(self.optional, other.optional, strict=True)
        )


def identifying_name(text: str, entity_type: str) -> Name | None:
    """None for a name that says too little to find its bearer in another document."""
    if entity_type in _PERSONAL_TYPES:
        return _personal_name(text, entity_type)
    words = _words(text.replace(".", "").replace("-", " "))
    words = words[1:] if words[:1] == ["the"] else words
    if not words or entity_type == "time" or (len(words) == 1 and words[0] in _COMMON_NOUNS):
        return None
    if entity_type == "organization" and len(words) > 1 and words[-1] in _LEGAL_FORMS:
        return Name(entity_type, tuple(words[:-1]), (_LEGAL_FORMS[words[-1]],))
    return Name(entity_type, tuple(words))


def goes_by_core(name: Name, aliases: Iterable[str]) -> bool:
    """Whether the optional words are known to be left out.

    A legal form always may be. Middle names often tell namesakes apart, so an alias has to show it.
    """
    core = Name(name.type, name.core)
    return name.type not in _PERSONAL_TYPES or any(
        identifying_name(each, name.type) == core for each in aliases
    )


def acronyms(name: Name, aliases: Iterable[str]) -> set[Name]:
    """The aliases that are made of the name's first letters, in order."""
    if name.type in _PERSONAL_TYPES or len(name.core) == 1:
        return set()
    initials = "".join(word[0] for word in (*name.core, *name.optional))
    candidates = {folded(alias).replace(".", "") for alias in aliases if alias.isupper()}
    return {
        Name(name.type, (letters,))
        for letters in candidates
        if len(letters) > 1 and _is_subsequence(letters, initials)
    }


def stated_gender(entity: Entity) -> Gender | None:
    """The gender that a person's pronouns and titles state, if they agree."""
    if entity.type not in _PERSONAL_TYPES:
        return None
    stated = {gender for mention in entity.mentions for gender in _genders(mention)} - {None}
    return stated.pop() if len(stated) == 1 else None


def _genders(mention: Mention) -> list[Gender | None]:
    if mention.form != "name":
        return [_PRONOUN_GENDERS.get(PRONOUNS.get(mention.text.lower(), Pronoun.NONE))]
    # Only the titles in the name itself: the "Mr." of "Mr. Pryce's sister Moira" is not hers.
    before_head = mention.text[: mention.head.start - mention.start].replace(".", " ").split()
    return [TITLES.get(word.lower()) for word in takewhile(lambda word: word[0].isupper(), before_head[::-1])]


def _personal_name(text: str, entity_type: str) -> Name | None:
    words = _words(text.replace(".", " "))
    generation = [_GENERATIONS[words.pop()]] if words and words[-1] in _GENERATIONS else []
    after_titles = max((index + 1 for index, word in enumerate(words[:-1]) if word in _TITLES), default=0)
    words = words[after_titles:]
    words = words[1:] if words[:1] == ["the"] else words
    given, surname = _split_at_surname(words)
    if not given or len(words[-1]) == 1 or _GROUPS.intersection(words):
        return None
    if len(given[0]) > 1:
        return Name(entity_type, (given[0], *surname, *generation), tuple(given[1:]))
    # "J. Voss" is hardly more than a surname, but "J. K. Voss" and "J. Edgar Voss" are how someone is known.
    return Name(entity_type, (*words, *generation)) if len(given) > 1 else None


def _split_at_surname(words: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    start = max(len(words) - 1, 0)
    while start and words[start - 1] in PARTICLES:
        start -= 1
    return words[:start], words[start:]


def _words(text: str) -> list[str]:
    """Symbols stay in their words, since "C++" is not "C"."""
    return re.findall(r'[^\s,"“”()]+', folded(text).replace("’", "'").replace(" & ", " and "))


def _is_subsequence(letters: str, of: str) -> bool:
    remaining = iter(of)
    return all(letter in remaining for letter in letters)
