"""Fitting the mention-based factorial HMM and the learned baselines."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, hstack

from relatum._analysis.analysis import Analysis
from relatum._baselines.learners import FARTHER, contests
from relatum._core.arrays import Floats, Ints
from relatum._core.corpus import Chain
from relatum._coref.discourse import Discourse, Reference
from relatum._coref.fhmm.factors import Cell
from relatum._coref.fhmm.mention_model import (
    FhmmWeights,
    MentionFhmm,
    MentionProcess,
    Move,
    Referent,
    State,
    is_on,
)
from relatum._coref.hybrid import HybridModel
from relatum._training.coreference import Labelled
from relatum._training.logistic import fit_logistic
from relatum._training.mixture import Choices, fit_mixture

_LEAST_CELL_COUNT = 5
_DIGITS = 4


class GoldDiscourse(NamedTuple):
    discourse: Discourse
    entities: Ints
    """Each mention's gold entity."""

    @classmethod
    def of(cls, analysis: Analysis, chains: Sequence[Chain]) -> Self:
        """With the mentions labelled by their gold entities."""
        entities = Labelled.of(analysis, chains).entities
        _, firsts, groups = np.unique(entities, return_index=True, return_inverse=True)
        return cls(Discourse(analysis, firsts[groups]), entities)

    @classmethod
    def decoded(cls, document: Labelled, hybrid: HybridModel) -> Self:
        """With the labels and the evidence that a resolver gets at inference."""
        analysis, entities = document
        return cls(Discourse(analysis, hybrid.label(analysis).labels, hybrid.mixture(analysis)), entities)

    def right(self, pronoun: Reference, antecedents: Sequence[int | None]) -> list[bool]:
        entity = self.entities[pronoun.mention]
        is_new = entity not in self.entities[: pronoun.mention]
        return [is_new if earlier is None else self.entities[earlier] == entity for earlier in antecedents]


class CellTable:
    """Candidates as rows, and the cells that apply to them as columns."""

    def __init__(self) -> None:
        self.columns: dict[Cell, int] = {}
        self._indices, self._bounds, self._contest = array("i"), [0], array("i")
        self._right: list[bool] = []

    def add_contest(self, candidates: Iterable[Iterable[Cell]], right: Sequence[bool]) -> None:
        """One whose answer is out of reach has nothing to teach."""
        if any(right):
            for cells in candidates:
                self._indices.extend([self.columns.setdefault(cell, len(self.columns)) for cell in cells])
                self._bounds.append(len(self._indices))
            self._contest.extend([len(self._right)] * len(right))
            self._right += right

    def choices(self, cells: Iterable[Cell] | None = None) -> tuple[list[Cell], Choices]:
        """Over those of `cells`, or of all, that occur often enough to be given a weight."""
        matrix = csr_array((np.ones(len(self._indices)), self._indices, self._bounds))
        counts = matrix.sum(axis=0)
        kept = [cell for cell in cells or self.columns if counts[self.columns[cell]] >= _LEAST_CELL_COUNT]
        features = matrix[:, [self.columns[cell] for cell in kept]]
        return kept, Choices(features, np.array(self._contest), np.array(self._right))


class FhmmTrainer:
    """Fits the factors' tables together, by the likelihood of each right choice given the history.

    Fitting each alone, as the thesis does, would count evidence twice where factors share a variable.
    """

    def __init__(self, documents: Iterable[GoldDiscourse], guide: Mapping[Cell, float] | None = None) -> None:
        """With the tables of a `guide`, the history is that of its own choices, mistakes included."""
        self._table = CellTable()
        self._factor_of: dict[Cell, str] = {}
        model = MentionFhmm(FhmmWeights(guide or {}, {}), without=frozenset({"encoder"}))
        for process, state, pronoun, candidates, right in _steps(model, documents, follow_gold=not guide):
            factors = [list(process.cells(state, pronoun, candidate)) for candidate in candidates]
            for each in factors:
                self._factor_of.update((cell, factor) for factor, cells in each for cell in cells)
            self._table.add_contest(
                ([cell for _, cells in each for cell in cells] for each in factors), right
            )

    def fit_cells(self, penalty: float, without: frozenset[str] = frozenset()) -> dict[Cell, float]:
        cells, choices = self._table.choices(
            cell for cell in self._table.columns if is_on(self._factor_of[cell], without)
        )
        return _named(cells, fit_mixture(choices, penalty))


def fit_scales(
    cells: Mapping[Cell, float], held_out: Iterable[GoldDiscourse], penalty: float = 5.0
) -> dict[str, float]:
    """How much each factor adds to the encoder's evidence, on documents that the encoder did not see."""
    rows: list[dict[str, float]] = []
    contest: list[int] = []
    rights: list[bool] = []
    for process, state, pronoun, candidates, right in _steps(
        MentionFhmm(FhmmWeights(cells, {})), held_out, follow_gold=True
    ):
        if any(right):
            contest += [len(rows)] * len(right)
            rows += (process.factors(state, pronoun, candidate) for candidate in candidates)
            rights += right
    names = sorted({name for row in rows for name in row})
    choices = Choices(
        np.array([[row.get(name, 0.0) for name in names] for row in rows]),
        np.array(contest),
        np.array(rights),
    )
    return dict(zip(names, fit_mixture(choices, penalty).tolist(), strict=True))


def _steps(
    model: MentionFhmm, documents: Iterable[GoldDiscourse], *, follow_gold: bool
) -> Iterator[tuple[MentionProcess, State, Reference, list[Referent], list[bool]]]:
    for document in documents:
        process, state = MentionProcess(model, document.discourse), State()
        for step, reference in enumerate(document.discourse.references):
            entity = reference.entity
            if reference.pronoun:
                candidates = process.candidates(state, reference)
                right = document.right(reference, [candidate.antecedent for candidate in candidates])
                yield process, state, reference, candidates, right
                if not follow_gold:
                    entity = max(process.moves(state, step), key=lambda move: move[0])[1].entity
                elif any(right):
                    entity = candidates[right.index(True)].entity
            state = process.advance(state, step, Move(entity))


class LearnerTrainer:
    def __init__(self, documents: Iterable[GoldDiscourse]) -> None:
        table = CellTable()
        for document in documents:
            for pronoun, antecedents, cells in contests(document.discourse):
                table.add_contest(cells, document.right(pronoun, antecedents))
        self._cells, self._choices = table.choices()

    def fit_ranker(self, penalty: float) -> dict[Cell, float]:
        return _named(self._cells, fit_mixture(self._choices, penalty))

    def fit_single(self, penalty: float) -> dict[Cell, float]:
        return _named(self._cells, fit_logistic(self._choices.features, self._choices.right, penalty))

    def fit_twin(self, penalty: float) -> dict[Cell, float]:
        """Each wrong candidate is paired with the nearest right one."""
        features, contest, right = self._choices
        contests_won, first = np.unique(contest[right], return_index=True)
        losers = np.flatnonzero(~right)
        winners = np.flatnonzero(right)[first][np.searchsorted(contests_won, contest[losers])]
        twins = hstack(
            [features[np.minimum(winners, losers)], features[np.maximum(winners, losers)]], format="csr"
        )
        cells = [*self._cells, *((FARTHER, *cell) for cell in self._cells)]
        return _named(cells, fit_logistic(twins, winners < losers, penalty))


def _named(cells: Sequence[Cell], weights: Floats) -> dict[Cell, float]:
    return dict(zip(cells, weights.round(_DIGITS).tolist(), strict=True))
