"""The mention-based factorial HMM: one step per mention (Li 2012, chapter 4).

    P(op_t, loc_t | buffer, pronoun) ∝ exp Σ_f scale_f · score_f

Names and descriptions only update the buffer, since the hybrid model has given them their entities.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from math import inf, log
from operator import itemgetter
from typing import NamedTuple

from relatum._coref.discourse import Choice, Discourse, Option, Reference
from relatum._coref.fhmm.buffer import Buffer, Entry, contradicts, mention, opened, would_be_topic
from relatum._coref.fhmm.factors import OUTSIDE, Cell, Cells, factor_scores, new_cells, old_cells
from relatum._coref.fhmm.search import Beam, best_path, normalise

DEFAULT_BUFFER_SIZE = 32
DEFAULT_BEAM = Beam(width=4, margin=2.5)
BEAM_WITH_ENCODER = Beam(width=2, margin=1.0)
"""The encoder has read ahead, so a wider search finds little more."""

_LEAST_EVIDENCE = 5e-3
"""A link that the encoder gives less is ignored, which spares scoring most of the buffer."""
_OTHER_GENDER = {"he": "feminine", "she": "masculine"}
_REVISION_MEMORY = 30
"""In mentions. Forgetting lets hypotheses that differ only long ago merge."""


class FhmmWeights(NamedTuple):
    cells: Mapping[Cell, float]
    scales: Mapping[str, float]
    """Of each factor beside the encoder's, which knows much of what they say. Without it, all are 1."""


class State(NamedTuple):
    buffer: Buffer = ()
    revisions: tuple[tuple[int, int], ...] = ()
    """(pronoun, entity) where this path departs from the hybrid model, so links to them count rightly."""

    def __hash__(self) -> int:
        # The states of one step are few, and hashing their whole buffers would take a tenth of the decoding.
        return hash((self.buffer[:1], self.revisions))


class Referent(NamedTuple):
    entity: int
    antecedent: int | None
    entry: Entry | None = None
    position: int = OUTSIDE
    evidence: float | None = None
    ruled_out_by: str = ""


_Seen = tuple[Referent, bool]
"""A candidate, and whether it would be the topic. Nothing else in the buffer bears on its factors."""


class Move(NamedTuple):
    entity: int
    choice: Choice | None = None


@dataclass(frozen=True)
class MentionFhmm:
    weights: FhmmWeights
    without: frozenset[str] = frozenset()
    """The parts that are switched off."""
    buffer_size: int = DEFAULT_BUFFER_SIZE
    beam: Beam = DEFAULT_BEAM
    explain: bool = False
    explained: Container[int] | None = None
    """The mentions to explain, if not all."""

    def resolve(self, discourse: Discourse) -> dict[int, Choice]:
        _, moves = best_path(MentionProcess(self, discourse), State(), len(discourse.references), self.beam)
        return {index: move.choice for index, move in enumerate(moves) if move.choice}


def is_on(factor: str, without: frozenset[str]) -> bool:
    return without.isdisjoint(factor.split(" with "))


class MentionProcess:
    """The model's states and moves over one text."""

    def __init__(self, model: MentionFhmm, discourse: Discourse) -> None:
        self._model, self._discourse = model, discourse
        self._references = discourse.references
        self._step = 0
        self._scaled: dict[_Seen, dict[str, float]] = {}
        """The factors of the candidates met so far at this step."""
        self._moves: dict[tuple[_Seen, ...], list[tuple[float, Move]]] = {}
        """Likewise the moves, by all the candidates together."""
        mixture = None if "encoder" in model.without else discourse.mixture
        self._evidence = {
            pronoun.mention: mixture.likely_links(pronoun.mention, _LEAST_EVIDENCE)
            for pronoun in discourse.pronouns
            if mixture
        }

    @property
    def _explains(self) -> bool:
        return self._model.explain and (self._model.explained is None or self._step in self._model.explained)

    def moves(self, state: State, step: int) -> list[tuple[float, Move]]:
        reference = self._references[step]
        if not reference.pronoun:
            return [(0.0, Move(reference.entity))]
        if step != self._step:
            self._step, self._scaled, self._moves = step, {}, {}
        # Hypotheses mostly agree on the candidates.
        seen = tuple(
            (each, bool(each.entry and would_be_topic(state.buffer, each.entry, reference.sentence)))
            for each in self.candidates(state, reference)
        )
        if (moves := self._moves.get(seen)) is None:
            moves = self._moves[seen] = self._scored_moves(state, reference, seen)
        return moves

    def _scored_moves(
        self, state: State, pronoun: Reference, seen: Iterable[_Seen]
    ) -> list[tuple[float, Move]]:
        by_entity = groupby(seen, key=lambda each: each[0].entity)
        candidates, factors = zip(*(self._pooled(state, pronoun, each) for _, each in by_entity), strict=True)
        totals = [sum(scores.values()) for scores in factors]
        normaliser, probabilities = normalise(totals)
        options = tuple(map(_option, candidates, probabilities, factors)) if self._explains else ()
        return [
            (total - normaliser, Move(candidate.entity, Choice(candidate.antecedent, probability, options)))
            for candidate, total, probability in zip(candidates, totals, probabilities, strict=True)
            if total > -inf
        ]

    def advance(self, state: State, step: int, move: Move) -> State:
        reference, revisions = self._references[step], state.revisions
        if revisions and revisions[0][0] < step - _REVISION_MEMORY:
            revisions = revisions[1:]
        if self._evidence and move.entity != reference.entity:
            revisions = (*revisions, (step, move.entity))
        return State(mention(state.buffer, reference, move.entity, self._model.buffer_size), revisions)

    def candidates(self, state: State, pronoun: Reference) -> list[Referent]:
        """The buffer's entities, any that the encoder recalls from beyond it, and last a new entity.

        Without the encoder to pick among an entity's mentions, it comes once for each recent one.
        """
        without = self._model.without
        candidates = []
        for candidate in self._old_candidates(state, pronoun):
            if "agreement" not in without and candidate.entry and contradicts(candidate.entry, pronoun):
                candidate = candidate._replace(ruled_out_by="agreement")
            if self._explains or not candidate.ruled_out_by:
                candidates.append(candidate)
        barred = "new" in without and not all(candidate.ruled_out_by for candidate in candidates)
        evidence = self._evidence[pronoun.mention][1] if self._evidence else None
        return [
            *candidates,
            Referent(pronoun.mention, None, evidence=evidence, ruled_out_by="operation" * barred),
        ]

    def cells(self, state: State, pronoun: Reference, candidate: Referent) -> Cells:
        if candidate.entry is None or candidate.antecedent is None:
            return new_cells(self._discourse, pronoun)
        return old_cells(
            self._discourse, pronoun, state.buffer, candidate.entry, candidate.position, candidate.antecedent
        )

    def factors(self, state: State, pronoun: Reference, candidate: Referent) -> dict[str, float]:
        """Each factor's log score, before scaling."""
        if candidate.ruled_out_by:
            return {candidate.ruled_out_by: -inf}
        scores = factor_scores(self._model.weights.cells, self.cells(state, pronoun, candidate))
        if without := self._model.without:
            scores = {factor: score for factor, score in scores.items() if is_on(factor, without)}
        if candidate.evidence is not None:
            scores["encoder"] = log(max(candidate.evidence, 1e-9))
            if candidate.position == OUTSIDE:
                scores["recall" if candidate.entry else "opening"] = 1.0
            # Two mistakes of the encoder's, which get scales of their own.
            if pronoun.pronoun in _OTHER_GENDER and candidate.entry is None:
                scores["unintroduced"] = -1.0
            elif (
                "agreement" not in without
                and candidate.entry
                and candidate.entry.gender == _OTHER_GENDER.get(pronoun.pronoun)
            ):
                scores["gender clash"] = -1.0
        return scores

    def _pooled(
        self, state: State, pronoun: Reference, seen: Iterable[_Seen]
    ) -> tuple[Referent, dict[str, float]]:
        """The best of one entity's candidates and its scaled factors. The others add their probability."""
        scales = self._model.weights.scales if self._evidence else {}
        scored = []
        for key in seen:
            candidate, _ = key
            if (factors := self._scaled.get(key)) is None:
                unscaled = self.factors(state, pronoun, candidate).items()
                factors = self._scaled[key] = {
                    name: score * scales.get(name, 1.0) for name, score in unscaled
                }
            scored.append((sum(factors.values()), candidate, factors))
        best, candidate, factors = max(scored, key=itemgetter(0))
        if len(scored) > 1 and best > -inf:
            factors = factors | {"second mention": normalise([total for total, _, _ in scored])[0] - best}
        return candidate, factors

    def _old_candidates(self, state: State, pronoun: Reference) -> Iterator[Referent]:
        if not self._evidence:
            yield from (
                Referent(entry.entity, antecedent, entry, position)
                for position, entry in enumerate(state.buffer)
                for antecedent in entry.antecedents(pronoun, self._references)
            )
            return
        revised = dict(state.revisions)
        linked: dict[int, tuple[int, float]] = {}
        for earlier, probability in self._evidence[pronoun.mention][0]:
            entity = revised.get(earlier, self._references[earlier].entity)
            likeliest, total = linked.get(entity, (earlier, 0.0))
            linked[entity] = likeliest, total + probability
        for position, entry in enumerate(state.buffer):
            if entry.entity in linked:
                antecedent, evidence = linked.pop(entry.entity)
                yield Referent(entry.entity, antecedent, entry, position, evidence)
            elif self._explains:
                yield Referent(entry.entity, entry.mention, entry, position, ruled_out_by="encoder")
        for entity, (antecedent, evidence) in linked.items():
            yield Referent(
                entity, antecedent, opened(self._references[antecedent], entity), OUTSIDE, evidence
            )


def _option(candidate: Referent, probability: float, factors: Mapping[str, float]) -> Option:
    entry, position = candidate.entry, None if candidate.position == OUTSIDE else candidate.position
    attributes = (entry.gender, entry.number, entry.type) if entry else ()
    return Option(candidate.antecedent, position, attributes, probability, factors)
