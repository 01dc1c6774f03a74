"""The generative model of Charniak and Elsner (2009), which is the emPronouns of Table 3.2 in Li (2012).

    P(p | text) = Σ_a P(a | positions, governor) · P(person | a) · P(number | a) · P(gender | a)

The antecedent `a` is a mention of this sentence or the two before, or none. The pronoun's governor bears only
on whether there is one. `recipes.papers.em` fits every term on text without labels.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from relatum._baselines.generative import NEW, governor, head_word, likeliest, quotation, word_class
from relatum._baselines.tables import Event, Table, probability
from relatum._coref.discourse import THIRD_PERSON, Choice, Discourse, Reference

PERSONS = {"i": "first", "we": "first", "you": "second", **dict.fromkeys(THIRD_PERSON, "third")}

_SENTENCES_BACK = 2
_MOST_CANDIDATES = 60
_ROLES = {"subject": "subject", "inner subject": "subject", "object": "object", "possessor": "possessor"}

Cell = tuple[str, ...]


class Derivation(NamedTuple):
    """One way to generate a pronoun: from an antecedent, or from None."""

    antecedent: int | None
    cells: tuple[Cell, Cell]
    """Of the positions and of the governor. The prior is in proportion to the product of their weights."""
    events: list[Event]


@dataclass(frozen=True)
class EmPronouns:
    weights: Mapping[Cell, float]
    table: Table

    def resolve(self, discourse: Discourse) -> dict[int, Choice]:
        return {
            pronoun.mention: Choice(
                likeliest({each.antecedent: self.score(each) for each in derivations(discourse, pronoun)})
            )
            for pronoun in discourse.pronouns
        }

    def prior(self, derivation: Derivation) -> float:
        return prod(self.weights.get(cell, 1.0) for cell in derivation.cells)

    def score(self, derivation: Derivation) -> float:
        return self.prior(derivation) * prod(probability(self.table, event) for event in derivation.events)


def derivations(discourse: Discourse, pronoun: Reference) -> Iterator[Derivation]:
    for other in discourse.references[max(pronoun.mention - _MOST_CANDIDATES, 0) : pronoun.mention]:
        if other.sentence >= pronoun.sentence - _SENTENCES_BACK:
            speech = PERSONS.get(other.pronoun, "noun"), quotation(pronoun, other)
            events = list(_agreement(pronoun, speech, (word_class(other), head_word(discourse, other))))
            yield Derivation(other.mention, (_position(discourse, pronoun, other), ("anaphoric",)), events)
    cells = (NEW, _case(pronoun)), ("governor", *governor(discourse, pronoun))
    yield Derivation(None, cells, list(_agreement(pronoun, (NEW,), (NEW,))))


def _agreement(pronoun: Reference, speech: tuple[str, ...], word: tuple[str, ...]) -> Iterator[Event]:
    """The second person shows no number, and only the third person singular shows gender."""
    person = PERSONS[pronoun.pronoun]
    yield Event(("person", *speech), person)
    if person != "second":
        yield Event(("number", *word), pronoun.number)
    if person == "third" and pronoun.number == "singular":
        yield Event(("gender", *word), pronoun.pronoun)


def _position(discourse: Discourse, pronoun: Reference, other: Reference) -> Cell:
    """In the pronoun's sentence, words are counted back from it; in an earlier one, from the start."""
    sentences = pronoun.sentence - other.sentence
    starts = discourse.analysis.parse.sentence_bounds
    words = other.head - starts.item(other.sentence) if sentences else pronoun.head - other.head
    is_early = pronoun.head - starts.item(pronoun.sentence) < 4
    return (
        _case(pronoun),
        str(sentences),
        str(min(max(words.bit_length(), 2), 5)),
        "early" if is_early else "late",
        _ROLES.get(other.role, "other"),
        "pronoun" if other.pronoun else "name" if other.form == "name" else "description",
    )


def _case(pronoun: Reference) -> str:
    if pronoun.form != "plain":
        return pronoun.form
    return "subject" if _ROLES.get(pronoun.role) == "subject" else "object"
