"""The facts that a model with heads for them finds in a text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from relatum._facts.built_in import PredicateModel
from relatum._facts.calibration import calibrated
from relatum._facts.events import open_propositions
from relatum._facts.frames import qualified, read_frames
from relatum._facts.lists import paired_off
from relatum._facts.matchers import Matcher
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents
from relatum._facts.rivals import not_built_in, whole_probability, without_rivals
from relatum._facts.tables import table_propositions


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
    """The weights for each origin."""
    min_confidence: float
    matchers: Sequence[Matcher] = ()
    """The predicates that `relatum train` has added."""

    def propositions(self, referents: Referents, min_confidence: float) -> list[Proposition]:
        built_in = self.built_in(referents, min_confidence)
        events = confident(
            referents, self._calibrated(referents, open_propositions(referents)), min_confidence
        )
        return [*built_in, *not_built_in(referents, events, built_in)]

    def built_in(self, referents: Referents, min_confidence: float) -> list[Proposition]:
        in_prose = self._calibrated(referents, self.predicates.propositions(referents))
        found = confident(referents, (*in_prose, *table_propositions(referents)), min_confidence)
        return with_qualifiers(referents, without_rivals(referents, found))

    def _calibrated(self, referents: Referents, propositions: Iterable[Proposition]) -> Iterator[Proposition]:
        return paired_off(
            referents, (calibrated(each, self.calibration[each.origin]) for each in propositions)
        )


def confident(referents: Referents, propositions: Iterable[Proposition], least: float) -> list[Proposition]:
    return [each for each in propositions if whole_probability(referents, each) >= least]


def with_qualifiers(referents: Referents, propositions: Iterable[Proposition]) -> list[Proposition]:
    """For propositions that were found by their pair of mentions, and have only a trigger so far."""
    found = list(propositions)
    frames = read_frames(referents, (each.trigger for each in found if each.trigger is not None))
    return [
        each if each.trigger is None else qualified(referents, each, frames[each.trigger]) for each in found
    ]
