"""What every pronoun resolver is given, and what it gives back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._core.arrays import Ints
from relatum._core.corpus import Constituent
from relatum._coref.antecedent_features import stated_genders
from relatum._coref.mixture import Mixture
from relatum._coref.roles import OBLIQUENESS, OTHER_OBLIQUENESS, Binding, Grammar
from relatum._text.agreement import Gender, GenderCue, Number, Pronoun

THIRD_PERSON = frozenset({"he", "she", "it", "they"})
UNKNOWN = "unknown"

GENDER_FIRMNESS = {UNKNOWN: 0, "neuter": 1, "masculine": 2, "feminine": 2, "he": 3, "she": 3}
""""he" and "she" are stated by a pronoun or a title. "masculine" and "feminine" come from the lexicon."""

_CUES = {
    GenderCue.MASCULINE_WORD: "masculine",
    GenderCue.MASCULINE_NAME: "masculine",
    GenderCue.FEMININE_WORD: "feminine",
    GenderCue.FEMININE_NAME: "feminine",
}
_STATED = {Gender.MASCULINE: "he", Gender.FEMININE: "she"}
_PRONOUN_ATTRIBUTES = {
    Pronoun.I: (UNKNOWN, "singular", "person"),
    Pronoun.WE: (UNKNOWN, "plural", "person"),
    Pronoun.YOU: (UNKNOWN, UNKNOWN, "person"),
    Pronoun.HE: ("he", "singular", "person"),
    Pronoun.SHE: ("she", "singular", "person"),
    Pronoun.IT: ("neuter", "singular", UNKNOWN),
    Pronoun.THEY: (UNKNOWN, "plural", UNKNOWN),
}
_DETERMINERS = {
    **dict.fromkeys(("the", "this", "that", "these", "those"), "definite"),
    **dict.fromkeys(("a", "an", "some", "any", "no", "each", "every"), "indefinite"),
}


class Reference(NamedTuple):
    """A mention in the terms of the theories of anaphora.

    Gender comes from the lexicon and not from the encoder, whose guess already reflects who it
    thinks the pronouns are.
    """

    mention: int
    entity: int
    """The hybrid model's label. For a pronoun, it is what the resolver is there to revise."""
    pronoun: str
    """The subject form of a personal pronoun, else empty."""
    form: str
    """plain, possessive or reflexive for such a pronoun; else name, definite, indefinite, bare or other."""
    gender: str
    number: str
    type: str
    role: str
    obliqueness: int
    sentence: int
    head: int
    end: int
    quotes_before: int


class Option(NamedTuple):
    """One thing that a pronoun could refer to, as a resolver saw it."""

    antecedent: int | None
    """None for a new entity."""
    position: int | None
    """In the buffer, from 0. None for a new entity, and for one that has left the buffer."""
    attributes: tuple[str, ...]
    """Gender, number and type."""
    probability: float
    factors: Mapping[str, float]
    """Log scores. -inf rules the option out."""


class Choice(NamedTuple):
    antecedent: int | None
    probability: float | None = None
    """None from a resolver that has no probabilities."""
    options: tuple[Option, ...] = ()


@dataclass(frozen=True)
class Discourse:
    """A text whose names and descriptions have their entities."""

    analysis: Analysis
    labels: Ints
    mixture: Mixture | None = None
    """The encoder's evidence, which fitting on gold labels does without."""
    trees: Sequence[Constituent] | None = None
    """Constituency trees over the same words, if the corpus has them."""

    @cached_property
    def grammar(self) -> Grammar:
        return Grammar(self.analysis.parse, self.analysis.words.forms)

    @cached_property
    def references(self) -> list[Reference]:
        return list(self._references())

    @cached_property
    def pronouns(self) -> list[Reference]:
        return [reference for reference in self.references if reference.pronoun]

    @cached_property
    def nouns(self) -> dict[int, list[int]]:
        """Each entity's names and descriptions, in order."""
        nouns: dict[int, list[int]] = {}
        for reference in self.references:
            if not reference.pronoun:
                nouns.setdefault(reference.entity, []).append(reference.mention)
        return nouns

    @cached_property
    def depths(self) -> list[int]:
        """For each mention, the number of others that hold its head."""
        phrases, size = self.analysis.mentions.phrases, len(self.analysis.parse.tags) + 1
        changes = np.bincount(phrases.starts, minlength=size) - np.bincount(phrases.ends, minlength=size)
        depths: list[int] = (changes.cumsum()[phrases.heads] - 1).tolist()
        return depths

    def binding(self, pronoun: Reference, other: Reference) -> Binding:
        if other.sentence != pronoun.sentence:
            return "earlier"
        binder = self._binders[pronoun.mention].get(other.head)
        if other.end > pronoun.head:
            return "contains"
        return binder if binder and other.role != "conjunct" else "same sentence"

    @cached_property
    def _binders(self) -> dict[int, dict[int, Binding]]:
        return {pronoun.mention: self.grammar.binders(pronoun.head) for pronoun in self.pronouns}

    def _references(self) -> Iterator[Reference]:
        analysis, mentions = self.analysis, self.analysis.mentions
        phrases = mentions.phrases
        columns = (
            self.labels,
            mentions.pronouns,
            mentions.gender_cues,
            stated_genders(mentions),
            mentions.numbers.argmax(axis=1),
            mentions.types.argmax(axis=1),
            analysis.parse.sentence_of[phrases.heads],
            phrases.heads,
            phrases.ends,
            analysis.lexemes.quotes.cumsum()[phrases.heads],
        )
        coordinations = {
            int(phrases.heads[i]): i for i, wording in enumerate(mentions.wordings) if wording.coordinated
        }
        for index, row in enumerate(np.column_stack(columns).tolist()):
            entity, pronoun, cue, stated, number, kind, sentence, head, end, quotes = row
            # A coordination and its first member have one head, but only the whole has the role.
            role = self.grammar.role(head) if coordinations.get(head, index) == index else "conjunct"
            if pronoun in _PRONOUN_ATTRIBUTES and mentions.wordings[index].form == "pronoun":
                person, form = Pronoun(pronoun).name.lower(), self._pronoun_form(head)
                attributes = _PRONOUN_ATTRIBUTES[pronoun]
            else:
                person, form, entity_type = "", self._noun_form(index), analysis.labels.entity_kinds[kind]
                if number == Number.PLURAL or mentions.wordings[index].coordinated:
                    attributes = (UNKNOWN, "plural", entity_type)
                elif entity_type in ("person", "animal"):
                    attributes = (_STATED.get(stated) or _CUES.get(cue, UNKNOWN), "singular", entity_type)
                else:
                    attributes = ("neuter", "singular", entity_type)
            obliqueness = OBLIQUENESS.get(role, OTHER_OBLIQUENESS)
            yield Reference(
                index, entity, person, form, *attributes, role, obliqueness, sentence, head, end, quotes
            )

    def _pronoun_form(self, word: int) -> str:
        if self.analysis.words.forms[word].lower().endswith(("self", "selves")):
            return "reflexive"
        return "possessive" if self.analysis.parse.tags[word] == "PRP$" else "plain"

    def _noun_form(self, index: int) -> str:
        analysis, phrases = self.analysis, self.analysis.mentions.phrases
        start = phrases.starts[index]
        if analysis.mentions.is_name[index]:
            return "name"
        if not analysis.parse.nominal[phrases.heads[index]]:
            return "other"
        if analysis.parse.tags[start] == "PRP$":
            return "definite"
        return _DETERMINERS.get(analysis.words.forms[start].lower(), "bare")


class PronounResolver(Protocol):
    def resolve(self, discourse: Discourse) -> dict[int, Choice]:
        """A choice for each of `discourse.pronouns`, by mention."""


class MixtureResolver:
    """Keeps the hybrid model's own choices."""

    def resolve(self, discourse: Discourse) -> dict[int, Choice]:
        choices = {}
        for pronoun in discourse.pronouns:
            links = discourse.mixture.likely_links(pronoun.mention, 0)[0] if discourse.mixture else []
            inside = (earlier for earlier, _ in links if discourse.labels[earlier] == pronoun.entity)
            choices[pronoun.mention] = Choice(next(inside, None))
        return choices
