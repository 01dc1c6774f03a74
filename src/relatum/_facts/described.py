"""Predicates that are named at run time, found by their verbs and by matching pairs with a description."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from scipy.special import expit

from relatum._analysis.fact_scores import WordPairs
from relatum._core.arrays import Bools, Floats
from relatum._facts.built_in import STATUSES
from relatum._facts.calibration import calibrated
from relatum._facts.candidates import pairs
from relatum._facts.events import open_propositions
from relatum._facts.finder import FactModel, confident, with_qualifiers
from relatum._facts.lists import paired_off
from relatum._facts.matchers import MOST_BETWEEN, Matcher
from relatum._facts.phrasings import readings
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents

_BLOCK = 2048
_MOST_PER_PAIR = 3
_LEAST_MATCH = 0.02
_LEAST_KIND_SHARE = 0.2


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
        fitting = _Fitting(referents, self.matchers)
        phrased = confident(
            referents, paired_off(referents, self._phrased(referents, fitting)), min_confidence
        )
        # A verb settles the direction and the status, where a match is only a likeness.
        settled = {(frozenset(each.ends), key) for each in phrased for key in (each.trigger, each.predicate)}
        matched = (
            each
            for each in paired_off(referents, self._matched(referents, fitting, min_confidence))
            if settled.isdisjoint((frozenset(each.ends), key) for key in (each.trigger, each.predicate))
        )
        found = [*phrased, *with_qualifiers(referents, confident(referents, matched, min_confidence))]
        taken = {(each.trigger, end) for each in found for end in each.ends}
        return [
            *found,
            *(each for each in own if each.origin != "open" or (each.trigger, each.subject) not in taken),
        ]

    def _phrased(self, referents: Referents, fitting: "_Fitting") -> Iterator[Proposition]:
        for event in open_propositions(referents):
            for verb, reading in readings(referents, calibrated(event, self.model.calibration["open"])):
                for column, is_reversed in self._by_verb.get(verb, ()):
                    ends = reading.ends[::-1] if is_reversed else reading.ends
                    if len(ends) == 2:
                        if oriented := fitting.oriented(column, *ends):
                            yield self._stated(
                                column, reading._replace(subject=oriented[0], object=oriented[1])
                            )
                    elif (
                        not (self.matchers[column].needs_object or is_reversed)
                        and fitting.subjects[ends[0]][column]
                    ):
                        yield self._stated(column, reading)

    def _stated(self, column: int, proposition: Proposition) -> Proposition:
        matcher = self.matchers[column]
        return proposition._replace(predicate=matcher.name, origin="user", symmetric=matcher.symmetric)

    def _matched(self, referents: Referents, fitting: "_Fitting", least: float) -> Iterator[Proposition]:
        scores, entity_of, subjects, objects = (
            referents.scores,
            referents.entity_of,
            fitting.subjects,
            fitting.objects,
        )
        mentions = [each for each in referents.usable if (subjects[each] | objects[each]).any()]
        candidates = (
            (first, second)
            for first, second, _ in pairs(referents.analysis, mentions, MOST_BETWEEN)
            if entity_of[first] != entity_of[second]
        )
        while block := list(islice(candidates, _BLOCK)):
            vectors = scores.pairs(*referents.analysis.mentions.phrases.heads[np.array(block).T])
            fits = [(subjects[one] & objects[other], subjects[other] & objects[one]) for one, other in block]
            log_odds = np.where(fits, self._log_odds(scores.meanings(vectors)), -np.inf)
            probabilities, is_reversed = expit(log_odds.max(axis=1)), log_odds.argmax(axis=1)
            is_likely = probabilities >= max(least, _LEAST_MATCH)
            rows = np.flatnonzero(is_likely.any(axis=1))
            for row, (trigger, statuses) in zip(
                rows, _wordings(referents, vectors.select(rows)), strict=True
            ):
                likeliest = np.argsort(-probabilities[row], kind="stable")[:_MOST_PER_PAIR]
                for column in likeliest[is_likely[row, likeliest]].tolist():
                    ends = block[row][::-1] if is_reversed[row, column] else block[row]
                    subject, other = fitting.oriented(column, *ends) or ends
                    probability, status = (
                        float(probabilities[row, column] * statuses.max()),
                        STATUSES[statuses.argmax()],
                    )
                    yield self._stated(
                        column, Proposition(subject, "", other, "user", probability, status, trigger)
                    )

    def _log_odds(self, meanings: Floats) -> Floats:
        """(pairs, 2, matchers)"""
        weights, is_symmetric = self._stacked
        log_odds = meanings @ weights[:-1] + weights[-1]
        return np.asarray(np.where(is_symmetric, log_odds.max(axis=1, keepdims=True), log_odds))

    @cached_property
    def _stacked(self) -> tuple[Floats, Bools]:
        weights = np.array([each.weights for each in self.matchers], dtype=np.float32).T
        return weights, np.array([each.symmetric for each in self.matchers])

    @cached_property
    def _by_verb(self) -> dict[str, list[tuple[int, bool]]]:
        found = defaultdict(list)
        for column, matcher in enumerate(self.matchers):
            for verb, is_reversed in matcher.phrasings:
                found[verb].append((column, is_reversed))
        return found


class _Fitting:
    """For each mention, the matchers of which it may be the subject, and the object."""

    def __init__(self, referents: Referents, matchers: Sequence[Matcher]) -> None:
        self._referents, self._matchers = referents, matchers
        self.subjects = self._of(each.subject_kinds for each in matchers)
        self.objects = self._of(each.object_kinds for each in matchers)

    def oriented(self, column: int, one: int, other: int) -> tuple[int, int] | None:
        """The subject and the object, if they fit. A symmetric predicate has one order for two entities."""
        orders = [(one, other)]
        if self._matchers[column].symmetric:
            orders = sorted([(one, other), (other, one)], key=lambda ends: self._referents.entity_of[ends[0]])
        return next(
            (ends for ends in orders if self.subjects[ends[0]][column] and self.objects[ends[1]][column]),
            None,
        )

    def _of(self, wanted: Iterable[Sequence[str]]) -> dict[int, Bools]:
        referents, names = self._referents, list(dict.fromkeys(self._referents.analysis.labels.entity_kinds))
        table = np.array([[name in kinds if kinds else name != "time" for name in names] for kinds in wanted])

        def likely(mention: int) -> list[bool]:
            shares = referents.kinds(mention)
            return [shares[name] >= _LEAST_KIND_SHARE or name == referents.kind(mention) for name in names]

        return {mention: np.asarray(table[:, likely(mention)].any(axis=1)) for mention in referents.entity_of}


def _wordings(referents: Referents, vectors: WordPairs) -> Iterator[tuple[int, Floats]]:
    """Each pair's trigger and statuses, as those of the nearest built-in predicate."""
    scores = referents.scores
    nearest = scores.predicates(vectors).argmax(axis=1)
    return zip(scores.triggers(vectors, nearest).tolist(), scores.statuses(vectors, nearest), strict=True)
