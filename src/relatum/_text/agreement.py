"""What a word says by itself about person, gender and number."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum


class Gender(IntEnum):
    MASCULINE = 0
    FEMININE = 1
    NEUTER = 2


class Number(IntEnum):
    SINGULAR = 0
    PLURAL = 1


class Pronoun(IntEnum):
    """Classes of pronoun, each named for its subject form."""

    NONE = 0
    I = 1  # noqa: E741
    WE = 2
    YOU = 3
    HE = 4
    SHE = 5
    IT = 6
    THEY = 7
    THIS = 8


class GenderCue(IntEnum):
    """A sign of gender. Titles, nouns and pronouns state it; a given name only suggests it."""

    NONE = 0
    MASCULINE_WORD = 1
    FEMININE_WORD = 2
    MASCULINE_NAME = 3
    FEMININE_NAME = 4


PRONOUNS: Mapping[str, Pronoun] = {
    word: pronoun
    for pronoun, words in {
        Pronoun.I: "i me my mine myself",
        Pronoun.WE: "we us our ours ourselves",
        Pronoun.YOU: "you your yours yourself yourselves thou thee thy thine thyself ye",
        Pronoun.HE: "he him his himself",
        Pronoun.SHE: "she her hers herself",
        Pronoun.IT: "it its itself",
        Pronoun.THEY: "they them their theirs themselves themself",
        Pronoun.THIS: "this that these those",
    }.items()
    for word in words.split()
}

TITLES: Mapping[str, Gender | None] = {
    word: gender
    for gender, words in {
        Gender.MASCULINE: "mr mister sir lord master monsieur herr señor signor uncle",
        Gender.FEMININE: "mrs ms miss madam madame mme mlle mademoiselle dame lady frau señora signora aunt",
        None: "mx dr doctor prof professor rev reverend capt captain col colonel gen lt sgt sen rep gov hon",
    }.items()
    for word in words.split()
}
"""Forms of address, in lower case and without a full stop."""


@dataclass(frozen=True)
class GenderLexicon:
    """Lower-case given names and nouns that are mostly of one gender."""

    masculine_names: frozenset[str]
    feminine_names: frozenset[str]
    masculine_nouns: frozenset[str]
    feminine_nouns: frozenset[str]

    def word_cue(self, word: str) -> GenderCue:
        title, pronoun = TITLES.get(word.rstrip(".")), PRONOUNS.get(word)
        if title is Gender.MASCULINE or pronoun is Pronoun.HE or word in self.masculine_nouns:
            return GenderCue.MASCULINE_WORD
        if title is Gender.FEMININE or pronoun is Pronoun.SHE or word in self.feminine_nouns:
            return GenderCue.FEMININE_WORD
        return GenderCue.NONE

    def name_cue(self, word: str) -> GenderCue:
        if word in self.masculine_names:
            return GenderCue.MASCULINE_NAME
        return GenderCue.FEMININE_NAME if word in self.feminine_names else GenderCue.NONE
