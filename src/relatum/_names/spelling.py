"""The words of a name, without the differences that come from typing it."""

import re
import unicodedata

_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_PLAIN = str.maketrans(dict.fromkeys("‘’ʼ", "'") | dict.fromkeys("\u2010\u2011–", "-") | {"\xad": None})
_HYPHEN = re.compile(r"\s*-\s*")
_CLITIC = re.compile(r"\s?'s\b|(?<!\w)'|'(?!\w)")
# Symbols stay in their words, since "C++" is not "C".
_WORD = re.compile(r'(?:[^\s,.:;!?"“”()\[\]_*]|(?<=\d)\.(?=\d))+')


def folded(text: str) -> str:
    """Without case, and without the accents that only some writers put on Latin letters."""
    return _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())


def name_words(text: str) -> list[str]:
    """Folded, without punctuation or a possessive 's. A hyphenated word is one word."""
    plain = _HYPHEN.sub("-", folded(text).translate(_PLAIN)).replace("&", " and ")
    return _WORD.findall(_CLITIC.sub("", plain))
