"""A factorial HMM for descriptions and pronouns together, which chapter 8 of Li (2012) asks for.

A pronoun's step is that of the mention-based model. A description's, or a name's at its first mention, is

    P(op_t, loc_t | buffer, mention) ∝ evidence ^ scale · exp Σ weights of the cells that apply

where the evidence is the antecedent mixture's probability, summed over the entity's mentions on this path.
`op` has a third value beside `old` and `new`: `recall` brings back an entity that has left the buffer.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

from relatum._coref.discourse import Choice, Discourse, Reference
from relatum._coref.fhmm.buffer import Buffer, Entry, contradicts, mention, would_be_topic
from relatum._coref.fhmm.factors import OUTSIDE, Cell
from relatum._coref.fhmm.mention_model import MentionFhmm, MentionProcess, Move, State
from relatum._coref.fhmm.search import best_path, normalise

EVIDENCE: Cell = ("evidence",)
"""Its weight is the scale."""

_LEAST_EVIDENCE = 5e-3
_BLOCK = 32
"""The best path is made final after this many mentions, so that no state grows with the text."""


class EntityState(NamedTuple):
    """An entity as of its latest mention."""

    entry: Entry
    named: bool


class PathState(NamedTuple):
    buffer: Buffer = ()
    entities: tuple[EntityState, ...] = ()
    """One for each mention whose label is not final."""

    def __hash__(self) -> int:
        return hash(tuple(known.entry.entity for known in self.entities))


class Operation(NamedTuple):
    """What a description may do. With no antecedent, it opens an entity."""

    entity: int
    antecedent: int | None
    log_evidence: float
    cells: list[Cell]


@dataclass(frozen=True)
class AllMentionFhmm:
    pronouns: MentionFhmm
    weights: Mapping[Cell, float]

    def resolve(self, discourse: Discourse) -> dict[int, Choice]:
        """A choice for every mention but the names that the partition has already placed."""
        process, state = AllMentionProcess(self, discourse), PathState()
        choices: dict[int, Choice] = {}
        for start in range(0, len(discourse.references), _BLOCK):
            steps = min(_BLOCK, len(discourse.references) - start)
            _, moves = best_path(process, state, steps, self.pronouns.beam)
            choices |= {start + step: move.choice for step, move in enumerate(moves) if move.choice}
            state = process.commit(state, moves)
        return choices


class AllMentionProcess:
    """The model's states and moves over one text. Steps count from the first label that is not final."""

    def __init__(self, model: AllMentionFhmm, discourse: Discourse) -> None:
        if discourse.mixture is None:
            raise ValueError("descriptions need the mixture's evidence")
        self._model, self._discourse, self._mixture = model, discourse, discourse.mixture
        self._pronouns = MentionProcess(model.pronouns, discourse)
        self._labels: list[int] = []
        self._entities: dict[int, EntityState] = {}
        names = [reference for reference in discourse.references if reference.form == "name"]
        first_of_cluster = {name.entity: name.mention for name in reversed(names)}
        self._first_name = {name.mention: first_of_cluster[name.entity] for name in names}

    def moves(self, state: PathState, step: int) -> list[tuple[float, Move]]:
        reference = self._discourse.references[len(self._labels) + step]
        index = reference.mention
        if reference.pronoun:
            links, _ = self._mixture.likely_links(index, _LEAST_EVIDENCE)
            labels = tuple((earlier, self._label(state, earlier)) for earlier, _ in links)
            return self._pronouns.moves(State(state.buffer, labels), index)
        if not (operations := self.operations(state, reference)):
            return [(0.0, Move(self._label(state, self._first_name[index])))]
        weights = self._model.weights
        scores = [
            weights[EVIDENCE] * each.log_evidence + sum([weights.get(cell, 0.0) for cell in each.cells])
            for each in operations
        ]
        normaliser, probabilities = normalise(scores)
        return [
            (score - normaliser, Move(each.entity, Choice(each.antecedent, probability)))
            for each, score, probability in zip(operations, scores, probabilities, strict=True)
        ]

    def advance(self, state: PathState, step: int, move: Move) -> PathState:
        reference = self._discourse.references[len(self._labels) + step]
        buffer, named, size = state.buffer, reference.form == "name", self._model.pronouns.buffer_size
        if move.entity != reference.mention:
            before = self._entity_state(state, move.entity)
            named |= before.named
            if _position(buffer, move.entity) == OUTSIDE:
                buffer = (*buffer, before.entry)  # recalled with the attributes that it had
        buffer = mention(buffer, reference, move.entity, size)[:size]
        return PathState(buffer, (*state.entities, EntityState(buffer[0], named)))

    def commit(self, state: PathState, moves: Sequence[Move]) -> PathState:
        """Make these moves final, and return the state after them."""
        for step, move in enumerate(moves):
            state = self.advance(state, step, move)
        self._labels += (move.entity for move in moves)
        self._entities |= {known.entry.entity: known for known in state.entities}
        return PathState(state.buffer)

    def operations(self, state: PathState, reference: Reference) -> list[Operation]:
        """Empty for a name that follows its cluster. No entity gets two clusters, or two stated genders."""
        if self._first_name.get(reference.mention, reference.mention) != reference.mention:
            return []
        links, new = self._mixture.likely_links(reference.mention, _LEAST_EVIDENCE)
        linked: dict[int, tuple[int, float]] = {}
        for earlier, probability in links:
            likeliest, total = linked.get(entity := self._label(state, earlier), (earlier, 0.0))
            linked[entity] = likeliest, total + probability
        operations = []
        for entity, (antecedent, evidence) in linked.items():
            known = self._entity_state(state, entity)
            if (reference.form == "name" and known.named) or contradicts(known.entry, reference):
                new += evidence  # it is no evidence for the other entities
            else:
                cells = list(_old_cells(self._discourse, reference, state.buffer, known))
                operations.append(Operation(entity, antecedent, log(evidence), cells))
        opening = _new_cells(self._discourse, reference)
        return [*operations, Operation(reference.mention, None, log(max(new, 1e-9)), opening)]

    def _label(self, state: PathState, index: int) -> int:
        final = len(self._labels)
        return self._labels[index] if index < final else state.entities[index - final].entry.entity

    def _entity_state(self, state: PathState, entity: int) -> EntityState:
        latest = (each for each in reversed(state.entities) if each.entry.entity == entity)
        return next(latest, None) or self._entities[entity]


def _position(buffer: Buffer, entity: int) -> int:
    return next((position for position, entry in enumerate(buffer) if entry.entity == entity), OUTSIDE)


def _new_cells(discourse: Discourse, reference: Reference) -> list[Cell]:
    form = reference.form
    return [("new",), ("new", form), ("new", form, discourse.analysis.scheme), ("new role", reference.role)]


def _old_cells(
    discourse: Discourse, reference: Reference, buffer: Buffer, known: EntityState
) -> Iterator[Cell]:
    (entry, named), form = known, reference.form
    position = _position(buffer, entry.entity)
    yield ("recall", form) if position == OUTSIDE else ("loc", form, position.bit_length())
    yield "sentences", min((reference.sentence - entry.sentence).bit_length(), 5)
    yield "mentions", form, entry.mentions
    yield "forms", form, entry.form, int(named)
    yield "agreement", int(reference.number == entry.number), int(reference.type == entry.type)
    yield "type", entry.type
    yield "topic", int(would_be_topic(buffer, entry, reference.sentence)), min(reference.obliqueness, 2)
    if entry.noun is not None:
        keys = discourse.analysis.lexemes.keys
        yield "same head", form, int(keys[discourse.references[entry.noun].head] == keys[reference.head])
