"""The proper names that one document gives an entity.

A mention is a whole phrase, such as "her rival, Dr. Voss of Leeds", and a saved result does not say which of
its words are the name. So they are found again here, around the head word.
"""

import re

from relatum._core.document import Entity, Mention

PARTICLES = frozenset(
    "abu al bin bint da das de del della den der di do dos du el ibn la le saint st ten ter van von".split()
)
"""Words that belong to the surname after them."""

_JOINERS = PARTICLES | {"of", "for", "and", "&"}
_WORD = re.compile(r"(?:\w|(?<=\w)[-.&]|(?<=\w)['’](?![sS]\b)(?=\w))+|\S")
_ARTICLES = ("The", "A", "An")


def aliases(entity: Entity) -> tuple[str, ...]:
    """Its name and then its other names, or nothing if it is only described."""
    joiners = PARTICLES if entity.type == "person" else _JOINERS
    others = [
        _name_in(mention, entity.name, joiners) for mention in entity.mentions if mention.form == "name"
    ]
    return tuple(dict.fromkeys([entity.name, *others])) if others else ()


def _name_in(mention: Mention, name: str, joiners: frozenset[str]) -> str:
    """The entity's own name if it lies at the head, else the run of capitalised words there."""
    head_start, head_end = mention.head.start - mention.start, mention.head.end - mention.start
    for match in re.finditer(r"\s+".join(map(re.escape, name.split())), mention.text):
        if match.start() <= head_start and head_end <= match.end():
            return name

    words = list(_WORD.finditer(mention.text))
    before = [word for word in reversed(words) if word.end() <= head_start]
    after = [word for word in words if word.start() >= head_end]
    at_head = [word for word in words if word.end() > head_start and word.start() < head_end]
    run = [*reversed(_capitalised(before, joiners)), *at_head, *_capitalised(after, joiners)]
    if len(run) > 1 and run[0][0] in _ARTICLES:
        del run[0]
    return " ".join(mention.text[run[0].start() : run[-1].end()].split()) if run else name


def _capitalised(words: list[re.Match[str]], joiners: frozenset[str]) -> list[re.Match[str]]:
    """The first words, as far as they are capitalised or join those that are."""
    count = 0
    for index, word in enumerate(words, start=1):
        if word[0][0].isupper():
            count = index
        elif word[0] not in joiners:
            break
    return words[:count]
