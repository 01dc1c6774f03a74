"""The three learners of Table 3.2 (Denis and Baldridge 2007), on the factorial HMM's own features.

They decide each pronoun alone. An earlier pronoun is one more candidate, not part of an entity.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from relatum._core.arrays import Floats
from relatum._coref.discourse import Choice, Discourse, Reference
from relatum._coref.fhmm.buffer import Buffer, contradicts, mention
from relatum._coref.fhmm.factors import Cell, new_cells, old_cells
from relatum._coref.fhmm.mention_model import DEFAULT_BUFFER_SIZE

FARTHER = "farther"
"""Marks a cell of the twin classifier's second candidate."""


class Contest(NamedTuple):
    """A pronoun's candidates, nearest first and then None for a new entity, with the cells of each."""

    pronoun: Reference
    antecedents: list[int | None]
    cells: list[list[Cell]]


def contests(discourse: Discourse) -> Iterator[Contest]:
    buffer: Buffer = ()
    for reference in discourse.references:
        if reference.pronoun:
            entries = [
                (position, entry)
                for position, entry in enumerate(buffer)
                if not contradicts(entry, reference)
            ]
            factors = [
                old_cells(discourse, reference, buffer, entry, position, entry.mention)
                for position, entry in entries
            ]
            cells = [
                [cell for _, group in each for cell in group]
                for each in (*factors, new_cells(discourse, reference))
            ]
            yield Contest(reference, [*(entry.mention for _, entry in entries), None], cells)
        # A label that no other mention has keeps a pronoun apart.
        entity = -1 - reference.mention if reference.pronoun else reference.entity
        buffer = mention(buffer, reference, entity, DEFAULT_BUFFER_SIZE)


Weights = Mapping[Cell, float]
Scorer = Callable[[Weights, list[list[Cell]]], Floats]
"""Gives each candidate a score from 0 to 1."""


def _scores(weights: Weights, candidates: list[list[Cell]], *prefix: str) -> Floats:
    return np.array([sum([weights.get((*prefix, *cell), 0.0) for cell in cells]) for cells in candidates])


def single_candidate(weights: Weights, candidates: list[list[Cell]]) -> Floats:
    """Each candidate's own probability of being the antecedent."""
    return np.asarray(expit(_scores(weights, candidates)))


def twin_candidate(weights: Weights, candidates: list[list[Cell]]) -> Floats:
    """Each candidate's expected share of wins in a round robin."""
    nearer_wins = np.triu(
        expit(np.add.outer(_scores(weights, candidates), _scores(weights, candidates, FARTHER))), k=1
    )
    farther_wins = np.triu(1 - nearer_wins, k=1)
    return np.asarray((nearer_wins.sum(axis=1) + farther_wins.sum(axis=0)) / max(len(candidates) - 1, 1))


def ranker(weights: Weights, candidates: list[list[Cell]]) -> Floats:
    """One distribution over all the candidates."""
    return np.asarray(softmax(_scores(weights, candidates)))


SCORERS: Mapping[str, Scorer] = {"single": single_candidate, "twin": twin_candidate, "ranker": ranker}


@dataclass(frozen=True)
class Learner:
    scorer: Scorer
    weights: Weights

    def resolve(self, discourse: Discourse) -> dict[int, Choice]:
        return {
            pronoun.mention: Choice(antecedents[int(self.scorer(self.weights, cells).argmax())])
            for pronoun, antecedents, cells in contests(discourse)
        }
