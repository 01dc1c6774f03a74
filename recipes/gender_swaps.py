"""Turning a text's men into women and its women into men, so that neither is tied to a role."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from recipes.invented_names import NameInventor
from relatum._text.agreement import GenderCue, GenderLexicon
from relatum._training.examples import Example

_PAIRS = (
    "he she, himself herself, mr mrs, mr. mrs., sir madam, lord lady, man woman, men women, boy girl, "
    "boys girls, father mother, papa mamma, dad mom, son daughter, sons daughters, brother sister, "
    "brothers sisters, husband wife, husbands wives, uncle aunt, nephew niece, grandfather grandmother, "
    "grandson granddaughter, boyfriend girlfriend, king queen, prince princess, duke duchess, "
    "emperor empress, actor actress, widower widow, gentlemen ladies, master mistress"
)
_OPPOSITES = {
    **{one: other for pair in map(str.split, _PAIRS.split(", ")) for one, other in (pair, pair[::-1])},
    **{"him": "her", "hers": "his", "gentleman": "lady", "lady": "gentleman", "ms": "mr", "ms.": "mr."},
}
_NEVER_POSSESSED = frozenset(
    "a about after again against all an and as at away because before but by down for from had her him his "
    "how i if in into is it of off on or out over so than that the there this through to too under until up "
    "was what when where which while who with without".split()
)
_OTHER_SEX = {GenderCue.MASCULINE_NAME: "woman", GenderCue.FEMININE_NAME: "man"}


@dataclass(frozen=True)
class GenderSwapper:
    """Swaps word for word, so every label stays where it is."""

    genders: GenderLexicon
    inventor: NameInventor
    proper: frozenset[str]

    def swap(self, example: Example, random: np.random.Generator) -> Example:
        words, inventor = example.words, self.inventor.drawing_from(random)
        names = {
            word: inventor.invent(sex)["first"]
            for word in dict.fromkeys(words)
            if word in self.proper and (sex := _OTHER_SEX.get(self.genders.name_cue(word.lower())))
        }
        swapped = (names.get(word) or _opposite(word, after) for word, after in pairwise((*words, ".")))
        return replace(example, words=tuple(swapped))


def _opposite(word: str, following: str) -> str:
    possesses = following[0].isalnum() and following.lower() not in _NEVER_POSSESSED
    by_position = {"her": "his", "his": "her"} if possesses else {"her": "him", "his": "hers"}
    if following.istitle():  # a title before a name
        by_position |= {"miss": "mr.", "lady": "lord", "sir": "lady"}
    opposite = by_position.get(word.lower()) or _OPPOSITES.get(word.lower())
    if opposite is None:
        return word
    return opposite.upper() if word.isupper() else opposite.capitalize() if word.istitle() else opposite
