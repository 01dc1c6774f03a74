"""Passages in which "he" or "she" could mean more than one person.

Agreement settles most pronouns, so plain text seldom shows a student what its teacher knows about the rest.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from recipes.plain_passages import SENTENCE_START, plain_example
from relatum._text.agreement import PRONOUNS, Gender, GenderCue, GenderLexicon
from relatum._training.examples import Example

_NAME_OR_WORD = re.compile(r"(?:M(?:rs?|s)\. )?[A-Z][a-z]+(?: [A-Z]\.)*(?: [A-Z][a-z]+)*|[a-z]+")
_BEFORE_A_THING = (" the ", " a ", " in ", " at ", "In ", "The ", "St. ", '"')
"""Places, prizes and works are named after people too."""
_GENDERS = {
    GenderCue.MASCULINE_WORD: Gender.MASCULINE,
    GenderCue.MASCULINE_NAME: Gender.MASCULINE,
    GenderCue.FEMININE_WORD: Gender.FEMININE,
    GenderCue.FEMININE_NAME: Gender.FEMININE,
}
_REACH = 170
"""In characters: how far before the pronoun both people must be."""
_LONGEST = 600


class _Person(NamedTuple):
    offset: int
    gender: Gender
    key: str | None
    """The same for all mentions of one name or noun. A pronoun has none."""


class ContestedPassages:
    def __init__(self, texts: Iterable[str], genders: GenderLexicon) -> None:
        self.texts = [passage for text in texts for passage in _contests(text, genders)]

    def draw(self, random: np.random.Generator) -> Example:
        return plain_example(self.texts[random.integers(len(self.texts))])


def _contests(text: str, genders: GenderLexicon) -> Iterator[str]:
    """Two sentences or more, from the earlier rival's to the pronoun's. A sentence ends only one."""
    bounds = np.array([*(found.start() for found in SENTENCE_START.finditer(text)), len(text)])
    recent: list[_Person] = []
    covered = 0
    for person in _people(text, genders):
        recent = [each for each in recent if person.offset - each.offset < _REACH]
        if person.key:
            recent.append(person)
            continue
        rivals = [each for each in recent if each.gender is person.gender]
        if person.offset >= covered and len({each.key for each in rivals}) > 1:
            first, last = np.searchsorted(bounds, [rivals[0].offset, person.offset], "right")
            start, covered = bounds[max(min(first - 1, last - 2), 0)], bounds[last]
            if covered - start <= _LONGEST:
                yield text[start:covered].strip()


def _people(text: str, genders: GenderLexicon) -> Iterator[_Person]:
    """A rough guess, by the lexicon alone. The teacher decides who is really meant."""
    introduced: dict[str, _Person] = {}
    for found in _NAME_OR_WORD.finditer(text):
        first, *_ = words = found[0].lower().split()
        cue = genders.word_cue(first) or (found[0].istitle() and genders.name_cue(first))
        if first in PRONOUNS:
            if cue:
                yield _Person(found.start(), _GENDERS[cue], None)
        elif found[0].istitle() and text.endswith(_BEFORE_A_THING, 0, found.start()):
            continue
        elif len(words) == 1 and found[0].istitle() and first in introduced:
            yield introduced[first]._replace(offset=found.start())
        elif cue:
            person = _Person(found.start(), _GENDERS[cue], " ".join(words))
            introduced |= dict.fromkeys((first, words[-1]), person) if len(words) > 1 else {}
            yield person
