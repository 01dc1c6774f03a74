"""Whether two names can have one bearer."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache

from relatum._names.parsing import Name
from relatum._names.vocabulary import FUNCTION_WORDS, NICKNAMES, RANKS

_SHORTEST_CLIPPING = 3
"""In letters, both kept and left out: "Chris" is short for "Christopher", but "Paul" is not for "Paula"."""
_LONG_WORD = 6
"""In letters. "Karen" and "Karin" are two names."""
_DOUBLED = re.compile(r"([a-z])\1")


class Match(IntEnum):
    """In the order of the evidence that the names give for one bearer."""

    CONFLICT = 0
    """Alike enough to be confused, but not one name: Ada Voss and Tom Voss, or Sr. and Jr."""
    UNRELATED = 1
    VARIANT = 2
    """One has initials, a nickname, an abbreviation or a doubled letter."""
    PART = 3
    """One leaves out words of the other."""
    SAME = 4


def match(one: Name, other: Name) -> Match:
    if are_marked_apart(one, other):
        return Match.CONFLICT if set(one.words) & set(other.words) else Match.UNRELATED
    if one.words and "".join(one.words) == "".join(other.words):
        return Match.SAME
    if one.country and other.country:
        return Match.CONFLICT
    if is_acronym_of(one, other) or is_acronym_of(other, one):
        return Match.VARIANT
    ours, theirs = set(content_words(one)), set(content_words(other))
    if not ours or not theirs:
        return Match.UNRELATED
    if ours <= theirs or theirs <= ours:
        return Match.PART
    fewer, more = sorted((sorted(ours - theirs), sorted(theirs - ours)), key=lambda each: (len(each), each))
    if _all_paired(fewer, more, one.personal or other.personal):
        return Match.VARIANT
    return Match.UNRELATED if ours.isdisjoint(theirs) else Match.CONFLICT


def content_words(name: Name) -> list[str]:
    words = [part for word in name.words for part in word.split("-") if part]
    # The "A" of "Ada A. Voss" and of "Block A" is no article.
    return [word for word in words if word == "a" or word not in FUNCTION_WORDS]


def undoubled(name: Name) -> tuple[str, ...]:
    """Its words without the commonest slip in spelling a name: Philip, Phillip."""
    return tuple(_DOUBLED.sub(r"\1", word) for word in name.words)


def is_slip(one: Name, other: Name) -> bool:
    """Whether two people's names differ only by one letter, inside a long word.

    A first or last letter tells Barry from Harry, and Mario from Maria.
    """
    if (
        not (one.personal and other.personal)
        or len(one.words) != len(other.words)
        or are_marked_apart(one, other)
    ):
        return False
    differing = [pair for pair in zip(one.words, other.words, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    short, long = sorted(differing[0], key=len)
    return len(long) >= _LONG_WORD and any(
        long[:place] == short[:place] and long[place + 1 :] in (short[place:], short[place + 1 :])
        for place in range(1, len(long) - 1)
    )


def is_acronym_of(short: Name, long: Name) -> bool:
    """Whether its letters start the other's words, in order. It may skip function words and one more."""
    words = [*long.words, long.suffix] if long.suffix else long.words
    if not short.acronym or len(long.words) < 2 or short.acronym[0] != long.words[0][0]:
        return False
    initials = iter([word[0] for word in words])
    return len(short.acronym) >= len(content_words(long)) - 1 and all(
        letter in initials for letter in short.acronym
    )


def _is_short_for(word: str, other: str) -> bool:
    """Whether it is the initial or the start of the other."""
    clipped = _SHORTEST_CLIPPING <= len(word) <= len(other) - _SHORTEST_CLIPPING
    return word.isalpha() and (len(word) == 1 or clipped) and other.startswith(word)


def are_marked_apart(one: Name, other: Name) -> bool:
    """By a gender, a suffix or titles: "Mrs. Voss" is the wife of "Major Voss" and mother of "Miss Voss"."""
    titles = {*one.titles, *other.titles}
    return (
        len({one.gender, other.gender} - {None}) > 1
        or len({one.suffix, other.suffix} - {""}) > 1
        or (not titles.isdisjoint(RANKS) and not titles.isdisjoint(("mrs", "miss", "lady")))
        or ("miss" in titles and not titles.isdisjoint(("mrs", "lady")) and one.titles != other.titles)
    )


def _all_paired(words: Sequence[str], others: list[str], personal: bool) -> bool:
    """Whether each word has a variant of its own among the others."""
    for word in words:
        variant = next((other for other in others if _are_variants(word, other, personal)), None)
        if variant is None:
            return False
        others.remove(variant)
    return True


def _are_variants(one: str, other: str, personal: bool) -> bool:
    short, long = sorted((one, other), key=len)
    if personal:
        respelt = _DOUBLED.sub(r"\1", short) == _DOUBLED.sub(r"\1", long)
        return respelt or _is_short_for(short, long) or long in _nicknames().get(short, ())
    return _is_short_for(short, long) or (short.isalpha() and long == short + "s")


@cache
def _nicknames() -> dict[str, frozenset[str]]:
    forms: dict[str, frozenset[str]] = {}
    for group in NICKNAMES:
        for word in group:
            forms[word] = forms.get(word, frozenset()) | group - {word}
    return forms
