"""The naive Bayes resolver of Ge, Hale and Charniak (1998), which section 2.3.1 of Li (2012) describes.

    P(a | p) ∝ P(d_a) · P(p | w_a) · P(w_a | h, l) / P(w_a) · P(m_a | a) / P(m_a)

`d_a` is the candidate's Hobbs distance, `w_a` its head word, and `m_a` its entity's mention count. The
pronoun `p` depends on the word `h` by the relation `l`. Near candidates are mostly people who have been
mentioned often, so the two ratios are taken within a band of distance, or that would count three times.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from relatum._baselines.constraints import obeys_binding
from relatum._baselines.generative import NEW, governor, head_word, likeliest, quotation, word_class
from relatum._baselines.hobbs import proposals
from relatum._baselines.tables import Event, Table, probability
from relatum._coref.discourse import THIRD_PERSON, Choice, Discourse, Reference

_MOST_CANDIDATES = 30


class Hypothesis(NamedTuple):
    """A candidate antecedent, or None, with the events of the formula's terms."""

    antecedent: int | None
    numerator: tuple[Event, ...]
    """Counted over right antecedents."""
    denominator: tuple[Event, ...] = ()
    """Counted over all candidates."""

    def score(self, table: Table) -> float:
        above, below = (prod(probability(table, event) for event in events) for events in self[1:])
        return above / below


@dataclass(frozen=True)
class NaiveBayes:
    table: Table

    def resolve(self, discourse: Discourse) -> dict[int, Choice]:
        entities = [reference.entity for reference in discourse.references]
        choices = {}
        for pronoun, candidates in hypotheses(discourse, entities):
            antecedent = likeliest({each.antecedent: each.score(self.table) for each in candidates})
            choices[pronoun.mention] = Choice(antecedent)
            entities[pronoun.mention] = pronoun.mention if antecedent is None else entities[antecedent]
        return choices


def hypotheses(discourse: Discourse, entities: Sequence[int]) -> Iterator[tuple[Reference, list[Hypothesis]]]:
    """`entities` has each mention's label. A pronoun's is read only after that pronoun has been yielded."""
    counts: Counter[int] = Counter()
    counted = 0
    for pronoun, proposed in proposals(discourse):
        counts.update(entities[counted : pronoun.mention])
        counted = pronoun.mention
        found = [
            _hypothesis(discourse, pronoun, other, distance, counts[entities[other.mention]])
            for distance, other in enumerate(_first_of_each_entity(discourse, pronoun, proposed, entities))
        ]
        # The paper takes "he", "she", "it" and "they" to have an antecedent. A first "I" seldom has.
        if not found or pronoun.pronoun not in THIRD_PERSON:
            events = _distance(discourse, pronoun, NEW), Event(("pronoun", NEW), pronoun.pronoun)
            found.append(Hypothesis(None, events))
        yield pronoun, found


def _first_of_each_entity(
    discourse: Discourse, pronoun: Reference, proposed: Iterable[Reference], entities: Sequence[int]
) -> Iterable[Reference]:
    """Agreement is left to the probabilities, so only binding rules a mention out."""
    firsts: dict[int, Reference] = {}
    for other in proposed:
        if other.mention < pronoun.mention and obeys_binding(discourse, pronoun, other):
            firsts.setdefault(entities[other.mention], other)
            if len(firsts) == _MOST_CANDIDATES:
                break
    return firsts.values()


def _hypothesis(
    discourse: Discourse, pronoun: Reference, other: Reference, distance: int, count: int
) -> Hypothesis:
    word = word_class(other), quotation(pronoun, other) if other.pronoun else head_word(discourse, other)
    band = str(min(distance.bit_length(), 4)), discourse.analysis.scheme
    given, mentions = (*band, _person(pronoun), other.type), str(min(count.bit_length(), 5))
    return Hypothesis(
        other.mention,
        (
            _distance(discourse, pronoun, str(distance)),
            Event(("pronoun", *word), pronoun.pronoun),
            # Pairs of words are too sparse, so the governor predicts only the head word's entity type.
            Event(("type of antecedent", *band, *governor(discourse, pronoun)), other.type),
            Event(("mentions of antecedent", *given), mentions),
        ),
        (Event(("type", *band), other.type), Event(("mentions", *given), mentions)),
    )


def _distance(discourse: Discourse, pronoun: Reference, outcome: str) -> Event:
    return Event(("distance", _person(pronoun), pronoun.form, discourse.analysis.scheme), outcome)


def _person(pronoun: Reference) -> str:
    return "third" if pronoun.pronoun in THIRD_PERSON else "first or second"
