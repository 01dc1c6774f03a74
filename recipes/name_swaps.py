"""Giving people and organisations new names, so that a model reads a text instead of remembering it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from recipes.invented_names import NameInventor
from relatum._text.agreement import TITLES, GenderCue, GenderLexicon
from relatum._training.examples import Example

_KINDS = {GenderCue.MASCULINE_NAME: "man", GenderCue.FEMININE_NAME: "woman"}
_LONGEST_NAME = 5


def proper_words(examples: Iterable[Example]) -> frozenset[str]:
    """Those that are only names. "University" and "Party" say what a thing is, and occur in lower case."""
    counts = Counter(
        word for example in examples if any(map(str.istitle, example.words)) for word in example.words
    )
    return frozenset(
        word
        for word, count in counts.items()
        if word.istitle() and word.isalpha() and len(word) > 2 and 20 * counts[word.lower()] < count
    ) - {title.title() for title in TITLES}


def words_of_type(examples: Iterable[Example], entity_type: str) -> Counter[str]:
    return Counter(
        word
        for example in examples
        for span, kind in example.types.items()
        if kind == entity_type
        for word in example.words[slice(*span)]
    )


@dataclass(frozen=True)
class NameSwapper:
    """Swaps word for word, so every label stays where it is."""

    genders: GenderLexicon
    inventor: NameInventor
    proper: frozenset[str]

    def swap(self, example: Example, random: np.random.Generator) -> Example:
        inventor = self.inventor.drawing_from(random)
        places = words_of_type([example], "place")
        swaps: dict[str, str] = {}
        for span, kind in example.types.items():
            name = example.words[slice(*span)]
            if kind not in ("person", "organization") or len(name) > _LONGEST_NAME:
                continue
            if not all(word[0].isupper() for word in name):
                continue
            for position, word in enumerate(name, start=1):
                if word in self.proper and word not in places and word not in swaps:
                    may_be_given = kind == "person" and (position < len(name) or position == 1)
                    sex = _KINDS.get(self.genders.name_cue(word.lower())) if may_be_given else None
                    swaps[word] = inventor.invent(sex)["first"] if sex else inventor.invent("man")["last"]
        swaps |= {old.upper(): new.upper() for old, new in swaps.items()}
        return replace(example, words=tuple(swaps.get(word, word) for word in example.words))
