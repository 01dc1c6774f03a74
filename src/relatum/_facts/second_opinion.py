"""The head for ACE's relations judges the same pairs as the head for predicates, and errs on other ones."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from scipy.special import expit, logit

from relatum._core.arrays import Bools
from relatum._core.corpus import is_symmetric
from relatum._core.document import HOLDING
from relatum._core.predicates import ace_relation
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents
from relatum._network.labels import Directed

_WEIGHT = 0.35
"""Chosen on DWIE dev and on held-out Re-DocRED documents."""
_LEAST_DOUBT = 0.02


def with_second_opinion(referents: Referents, propositions: Sequence[Proposition]) -> list[Proposition]:
    """Each one's log odds move towards those of its ACE subtype.

    Several predicates share a subtype, so only a pair's likeliest can gain.
    """
    revised = list(propositions)
    if not (judged := list(_judged(referents, propositions))):
        return revised
    rows, firsts, seconds, classes = map(np.array, zip(*judged, strict=True))
    theirs = (np.exp(referents.analysis.relation_evidence(firsts, seconds)) * classes).sum(axis=1)
    ours = np.array([propositions[row].probability for row in rows])
    bounded = np.clip([theirs, ours], _LEAST_DOUBT, 1 - _LEAST_DOUBT)
    shifts = _WEIGHT * (logit(bounded[0]) - logit(bounded[1]))
    favourites = {frozenset(each.ends): each for each in sorted(revised, key=lambda each: each.probability)}
    for row, shift, probability in zip(rows, shifts, expit(logit(ours) + shifts).tolist(), strict=True):
        if shift < 0 or favourites[frozenset(propositions[row].ends)] is propositions[row]:
            revised[row] = propositions[row]._replace(probability=probability)
    return revised


def _judged(
    referents: Referents, propositions: Sequence[Proposition]
) -> Iterator[tuple[int, int, int, Bools]]:
    """The row, the mentions in order and the head's classes of each that is a relation within a sentence."""
    for row, each in enumerate(propositions):
        first, second = sorted(each.ends, key=referents.heads.__getitem__)
        relation = ace_relation(each.predicate, *map(referents.kind, each.ends))
        if (
            relation
            and each.status in HOLDING
            and referents.sentence_of(first) == referents.sentence_of(second)
        ):
            wanted = Directed(relation.label, relation.reversed != (first != each.subject))
            if (classes := _of_subtype(referents.analysis.labels.relation_classes, wanted)).any():
                yield row, first, second, classes


@cache
def _of_subtype(classes: tuple[Directed, ...], wanted: Directed) -> Bools:
    return np.array(
        [
            label.split(".")[:2] == wanted.label.split(".")[:2]
            and (is_reversed == wanted.reversed or is_symmetric(label))
            for label, is_reversed in classes
        ]
    )
