"""The facts that a model with heads for them finds in a text."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from relatum._facts.built_in import PredicateModel
from relatum._facts.calibration import calibrated
from relatum._facts.events import open_propositions
from relatum._facts.frames import qualified, read_frames
from relatum._facts.grammar import grammatical
from relatum._facts.lists import in_wider_places, paired_off, with_own_modifiers
from relatum._facts.matchers import FittedPredicate
from relatum._facts.propositions import Proposition
from relatum._facts.referents import ACTORS, Referents
from relatum._facts.rivals import not_built_in, pooled, whole_probability, without_rivals
from relatum._facts.tables import table_propositions
from relatum._facts.verbal import as_built_in, not_overruled

WAYS = ("built-in", "open", "verbal")
"""To a proposition: from a pair of mentions, from an event, and from an event to a built-in predicate."""
_WELL_WORDED = 0.96
"""That an open predicate's name says what the clause does. No corpus tells, so it is set by rule."""


class FactFinder(Protocol):
    @property
    def min_confidence(self) -> float:
        """The default."""

    def propositions(self, referents: Referents, min_confidence: float) -> list[Proposition]:
        """Those whose `whole_probability` reaches `min_confidence`."""


@dataclass(frozen=True)
class FactModel:
    predicates: PredicateModel
    calibration: Mapping[str, Mapping[str, float]]
    """The weights for each of `WAYS`."""
    min_confidence: float
    fitted: Sequence[FittedPredicate] = ()
    """The predicates that `relatum train` has added."""

    def propositions(self, referents: Referents, min_confidence: float) -> list[Proposition]:
        events = self.events(referents)
        built_in, taken = self._built_in(referents, events, min_confidence)
        others = (
            each._replace(probability=each.probability * _WELL_WORDED)
            for each in events
            if (each.trigger, each.clause) not in taken
        )
        return [*built_in, *not_built_in(referents, confident(referents, others, min_confidence), built_in)]

    def built_in(self, referents: Referents, min_confidence: float) -> list[Proposition]:
        return self._built_in(referents, self.events(referents), min_confidence)[0]

    def events(self, referents: Referents) -> list[Proposition]:
        return list(paired_off(referents, self._calibrated("open", open_propositions(referents))))

    def of_pairs(self, referents: Referents) -> list[Proposition]:
        proposed = pooled(referents, self._calibrated("built-in", self.predicates.propositions(referents)))
        kept = (grammatical(referents, each) for each in proposed if _is_about_someone(referents, each))
        return list(paired_off(referents, kept))

    def _built_in(
        self, referents: Referents, events: Sequence[Proposition], min_confidence: float
    ) -> tuple[list[Proposition], set[Hashable]]:
        """With the clauses whose verb means a built-in predicate, however sure."""
        proposed = self.of_pairs(referents)
        readings = list(self._calibrated("verbal", as_built_in(referents, events, proposed)))
        verbal = list(paired_off(referents, readings))
        found = [*verbal, *not_overruled(referents, proposed, verbal, events)]
        found += (*in_wider_places(referents, found), *table_propositions(referents))
        kept = without_rivals(referents, confident(referents, found, min_confidence))
        return with_qualifiers(referents, kept), {(each.trigger, each.clause) for each in readings}

    def _calibrated(self, way: str, propositions: Iterable[Proposition]) -> Iterator[Proposition]:
        return (calibrated(each, self.calibration[way]) for each in propositions)


def _is_about_someone(referents: Referents, proposition: Proposition) -> bool:
    """That "we" own "our assets" is not."""
    ends = proposition.ends
    return any(map(referents.is_named, ends)) or not any(
        referents.forms[end] == "pronoun" and referents.kind(other) not in ACTORS
        for end, other in (ends, ends[::-1])
    )


def confident(referents: Referents, propositions: Iterable[Proposition], least: float) -> list[Proposition]:
    return [each for each in propositions if whole_probability(referents, each) >= least]


def with_qualifiers(referents: Referents, propositions: Iterable[Proposition]) -> list[Proposition]:
    """For propositions that were found by their pair of mentions, and have only a trigger so far."""
    found = list(propositions)
    frames = read_frames(referents, (each.trigger for each in found if each.trigger is not None))
    return [
        each
        if each.trigger is None
        else with_own_modifiers(referents, qualified(referents, each, frames[each.trigger]))
        for each in found
    ]
