"""The names of an entity whose mentions do not say where their names are."""

import re
from collections.abc import Iterable

from relatum._core.document import Mention
from relatum._names.vocabulary import FUNCTION_WORDS, PARTICLES

_EDGES = re.compile(r"^[Tt]he\s+|\s*['’]s?$")
_JOINERS = FUNCTION_WORDS | PARTICLES


def plain_aliases(name: str, mentions: Iterable[Mention]) -> tuple[str, ...]:
    """Its name, and the mentions that hold nothing but a name. Empty if it is only described."""
    phrases = [_EDGES.sub("", mention.text).split() for mention in mentions if mention.form == "name"]
    plain = (words for words in phrases if not any(word.islower() and word not in _JOINERS for word in words))
    return tuple(filter(None, dict.fromkeys([name, *map(" ".join, plain)]))) if phrases else ()
