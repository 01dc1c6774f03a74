"""Giving people and organisations new names, so that a model reads a text instead of remembering it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from recipes.invented_names import NameInventor
from relatum._analysis.agreement import TITLES, GenderCue, GenderLexicon
from relatum._training.examples import Example

_KINDS = {GenderCue.MASCULINE_NAME: "man", GenderCue.FEMININE_NAME: "woman"}
_LONGEST_NAME = 5


class NameSwapper:
    """Swaps word for word, so every label stays where it is."""

    def __init__(self, examples: Iterable[Example], genders: GenderLexicon, inventor: NameInventor) -> None:
        self._genders, self._inventor = genders, inventor
        counts = Counter(
            word for example in examples if any(map(str.istitle, example.words)) for word in example.words
        )
        # "University" and "Party" say what a thing is, and they also occur in lower case.
        self._proper = {
            word
            for word, count in counts.items()
            if word.istitle() and word.isalpha() and len(word) > 2 and 20 * counts[word.lower()] < count
        } - {title.title() for title in TITLES}

    def swap(self, example: Example, random: np.random.Generator) -> Example:
        inventor = self._inventor.drawing_from(random)
        places = {
            word
            for span, kind in example.types.items()
            if kind == "place"
            for word in example.words[slice(*span)]
        }
        swaps: dict[str, str] = {}
        for span, kind in example.types.items():
            name = example.words[slice(*span)]
            if kind not in ("person", "organization") or len(name) > _LONGEST_NAME:
                continue
            if not all(word[0].isupper() for word in name):
                continue
            for position, word in enumerate(name, start=1):
                if word in self._proper and word not in places and word not in swaps:
                    may_be_given = kind == "person" and (position < len(name) or position == 1)
                    sex = _KINDS.get(self._genders.name_cue(word.lower())) if may_be_given else None
                    swaps[word] = inventor.invent(sex)["first"] if sex else inventor.invent("man")["last"]
        swaps |= {old.upper(): new.upper() for old, new in swaps.items()}
        return replace(example, words=tuple(swaps.get(word, word) for word in example.words))
