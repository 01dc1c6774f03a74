"""Predicates that are named at run time: a pair's vector is matched with that of a description."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from relatum._analysis.fact_scores import EventScores, WordPairs
from relatum._core.arrays import Bools, Floats
from relatum._facts.built_in import STATUSES
from relatum._facts.candidates import Pair, pairs
from relatum._facts.finder import FactModel, confident, with_qualifiers
from relatum._facts.lists import paired_off
from relatum._facts.matchers import MOST_BETWEEN, Matcher
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents

_BLOCK = 2048
_MOST_PER_PAIR = 3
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
        matched = paired_off(referents, self._matched(referents, min_confidence) if self.matchers else ())
        found = with_qualifiers(referents, confident(referents, matched, min_confidence))
        taken = {_statement(referents, each) for each in found}
        return [
            *found,
            *(each for each in own if each.origin != "open" or _statement(referents, each) not in taken),
        ]

    def _matched(self, referents: Referents, least: float) -> Iterator[Proposition]:
        scores, events = referents.scores, referents.scores.events()
        subjects = _Fitting(referents, [each.subject_kinds for each in self.matchers])
        objects = _Fitting(referents, [each.object_kinds for each in self.matchers])
        candidates = _candidates(
            referents, [each for each in referents.usable if (subjects[each] | objects[each]).any()]
        )
        while block := list(islice(candidates, _BLOCK)):
            vectors = scores.pairs(*referents.analysis.mentions.phrases.heads[np.array(block).T[:2]])
            fitting = [
                (subjects[first] & objects[second], subjects[second] & objects[first])
                for first, second, _ in block
            ]
            log_odds = np.where(fitting, self._log_odds(scores.meanings(vectors)), -np.inf)
            probabilities, is_reversed = expit(log_odds.max(axis=1)), log_odds.argmax(axis=1)
            rows = np.flatnonzero(probabilities.max(axis=1) >= max(least, 1e-3))
            for row, wording in zip(
                rows.tolist(), _wordings(referents, vectors.select(rows), events), strict=True
            ):
                for column in np.argsort(-probabilities[row], kind="stable")[:_MOST_PER_PAIR].tolist():
                    matcher, ends = self.matchers[column], block[row][:2]
                    subject, other = ends[::-1] if is_reversed[row, column] else ends
                    if matcher.symmetric and np.isfinite(log_odds[row, :, column]).all():
                        subject, other = sorted(ends, key=referents.entity_of.__getitem__)
                    if probability := probabilities.item(row, column) * wording.sureness:
                        yield Proposition(
                            subject,
                            matcher.name,
                            other,
                            "user",
                            probability,
                            STATUSES[wording.status],
                            wording.trigger,
                        )

    def _log_odds(self, meanings: Floats) -> Floats:
        """(pairs, 2, matchers)"""
        weights, biases, is_symmetric = self._stacked
        log_odds = meanings @ weights + biases
        return np.where(is_symmetric, log_odds.max(axis=1, keepdims=True), log_odds)

    @cached_property
    def _stacked(self) -> tuple[Floats, Floats, Bools]:
        weights = np.array([each.weights for each in self.matchers], dtype=np.float32).T
        return weights[:-1], weights[-1], np.array([each.symmetric for each in self.matchers])


class _Fitting(dict[int, Bools]):
    """For each mention, the matchers whose kinds it may have."""

    def __init__(self, referents: Referents, wanted: Sequence[Collection[str]]) -> None:
        names = list(dict.fromkeys(referents.analysis.labels.entity_kinds))
        table = np.array([[name in kinds if kinds else name != "time" for kinds in wanted] for name in names])
        for mention in referents.usable:
            shares = referents.kinds(mention)
            likely = [shares[name] >= _LEAST_KIND_SHARE or name == referents.kind(mention) for name in names]
            self[mention] = np.asarray(table[likely].any(axis=0))


def _candidates(referents: Referents, mentions: Sequence[int]) -> Iterator[Pair]:
    entity_of = referents.entity_of
    found = pairs(referents.analysis, mentions, MOST_BETWEEN)
    return (pair for pair in found if entity_of[pair.first] != entity_of[pair.second])


def _statement(referents: Referents, proposition: Proposition) -> tuple[int | None, int]:
    return proposition.trigger, referents.sentence_of(proposition.subject)


class _Wording(NamedTuple):
    trigger: int
    status: int
    sureness: float


def _wordings(referents: Referents, vectors: WordPairs, events: EventScores) -> Iterator[_Wording]:
    """The heads for triggers and statuses know only built-in predicates, so the nearest one stands in."""
    scores = referents.scores
    nearest = scores.predicates(vectors).argmax(axis=1)
    statuses, triggers = scores.statuses(vectors, nearest), scores.triggers(vectors, nearest)
    for trigger, shares in zip(triggers.tolist(), statuses, strict=True):
        yield _Wording(trigger, int(shares.argmax()), float(shares.max()))
