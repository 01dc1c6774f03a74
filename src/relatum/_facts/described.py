"""Predicates that are named at run time, found by their verbs and by matching pairs with a description."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from relatum._facts.calibration import calibrated
from relatum._facts.events import open_propositions
from relatum._facts.finder import FactModel, confident, with_qualifiers
from relatum._facts.likeness import Fitting, matched_propositions, uncontested
from relatum._facts.lists import paired_off
from relatum._facts.matchers import Matcher, Matchers
from relatum._facts.phrasings import readings
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents


@dataclass(frozen=True)
class DescribedFinder:
    """The user's predicates, and as much of the model's own as is wanted."""

    model: FactModel
    matchers: Sequence[Matcher]
    with_built_in: bool = True
    with_open: bool = True

    @property
    def min_confidence(self) -> float:
        return self.model.min_confidence

    def propositions(self, referents: Referents, min_confidence: float) -> list[Proposition]:
        own: list[Proposition] = []
        if self.with_open:
            own = self.model.propositions(referents, min_confidence)
        elif self.with_built_in:
            own = self.model.built_in(referents, min_confidence)
        if not self.matchers:
            return own
        fitting = Fitting(referents, self.matchers)
        phrased = confident(
            referents, paired_off(referents, self._phrased(referents, fitting)), min_confidence
        )
        matched = matched_propositions(referents, self._matchers, fitting, min_confidence)
        # A verb settles the ends and the status, where a match is only a likeness.
        others = uncontested(
            referents, confident(referents, paired_off(referents, matched), min_confidence), phrased
        )
        found = [*phrased, *with_qualifiers(referents, others)]
        taken = {(each.trigger, end) for each in found for end in each.ends}
        return [
            *found,
            *(each for each in own if each.origin != "open" or (each.trigger, each.subject) not in taken),
        ]

    def _phrased(self, referents: Referents, fitting: Fitting) -> Iterator[Proposition]:
        for event in open_propositions(referents):
            for verb, reading in readings(referents, calibrated(event, self.model.calibration["open"])):
                for column, is_reversed in self._by_verb.get(verb, ()):
                    ends = reading.ends[::-1] if is_reversed else reading.ends
                    matcher = self.matchers[column]
                    if len(ends) == 2:
                        if oriented := fitting.oriented(column, *ends):
                            yield matcher.stating(reading._replace(subject=oriented[0], object=oriented[1]))
                    elif not (matcher.needs_object or is_reversed) and fitting.subjects[ends[0]][column]:
                        yield matcher.stating(reading)

    @cached_property
    def _matchers(self) -> Matchers:
        return Matchers(self.matchers)

    @cached_property
    def _by_verb(self) -> dict[str, list[tuple[int, bool]]]:
        found = defaultdict(list)
        for column, matcher in enumerate(self.matchers):
            for verb, is_reversed in matcher.phrasings:
                found[verb].append((column, is_reversed))
        return found
