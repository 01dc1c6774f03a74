"""The word-based factorial HMM: one step per word, tagging while it resolves (Li 2012, chapter 3).

It is told which words head a mention, and the entities of those that are not pronouns. Parts of speech,
gender, number and type are hidden, and it infers them from its own tables.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from math import inf
from typing import NamedTuple

import numpy as np

from relatum._coref.discourse import THIRD_PERSON, Choice, Discourse, Option, Reference
from relatum._coref.fhmm.buffer import Buffer, Entry, contradicts, mention
from relatum._coref.fhmm.search import Beam, best_path, normalise
from relatum._coref.fhmm.word_tables import GENDERS, NEW, NONE, NUMBERS, OLD, POSITIONS, WordTables

DEFAULT_BUFFER_SIZE = 20
DEFAULT_BEAM = Beam(width=8, margin=6.0)

_LEAST_TAG_SHARE = 0.005
_MOST_READINGS = 4
_STATED_GENDERS = {"he": "masculine", "she": "feminine"}


class WordState(NamedTuple):
    operation: int
    tag: int
    buffer: Buffer


class WordMove(NamedTuple):
    operation: int
    tag: int
    attributes: tuple[str, ...] = ()
    entity: int | None = None
    choice: Choice | None = None


def pronoun_tag(pronoun: Reference) -> str:
    return f"PRP {'third' if pronoun.pronoun in THIRD_PERSON else pronoun.pronoun} {pronoun.form}"


def attribute_indices(entry: Entry | Reference, types: list[str]) -> tuple[int, int, int]:
    gender = _STATED_GENDERS.get(entry.gender, entry.gender)
    return GENDERS.index(gender), NUMBERS.index(entry.number), types.index(entry.type)


class WordFhmm:
    def __init__(
        self,
        tables: WordTables,
        buffer_size: int = DEFAULT_BUFFER_SIZE,
        beam: Beam = DEFAULT_BEAM,
        explain: bool = False,
    ) -> None:
        self.tables, self.buffer_size, self.beam, self.explain = tables, buffer_size, beam, explain
        self.tag_index = {tag: index for index, tag in enumerate(tables.tags)}
        # Lists of logs, because the search looks up one cell at a time.
        self.operations = np.log(tables.operations).tolist()
        self.transitions = np.log(tables.transitions).tolist()
        self.binding = np.log(tables.binding).tolist()
        self.positions = [np.log(row).tolist() for row in tables.positions]
        self.plain_moves = lru_cache(maxsize=1 << 15)(self._plain_moves)
        self.opening_moves = lru_cache(maxsize=1 << 15)(self._opening_moves)
        self.emissions = lru_cache(maxsize=1 << 8)(self._emissions)

    def resolve(self, discourse: Discourse) -> dict[int, Choice]:
        process = WordProcess(self, discourse)
        return {
            process.heading[word][-1].mention: move.choice
            for word, move in enumerate(process.best())
            if move.choice
        }

    def tag(self, discourse: Discourse) -> list[str]:
        return [self.tables.tags[move.tag].partition(" ")[0] for move in WordProcess(self, discourse).best()]

    def _plain_moves(self, word: str) -> list[tuple[float, WordMove]]:
        """Eq. 3.18, for the tags that are not negligible."""
        profile = self.tables.profile(word)
        scores = np.log(profile.probability * profile.tags / self.tables.tag_totals)
        likely = np.flatnonzero(profile.tags >= _LEAST_TAG_SHARE * profile.tags.max())
        return [(float(scores[tag]), WordMove(NONE, tag)) for tag in likely.tolist()]

    def _emissions(self, word: str) -> np.ndarray:
        """Eq. 3.19: log P(word | tag, gender, number, type)."""
        probability, *given_word = self.tables.profile(word)
        return np.asarray(
            np.log(probability * np.einsum("t,g,n,e->tgne", *given_word) / self.tables.mention_totals)
        )

    def _opening_moves(self, word: str, only_tag: int | None) -> list[tuple[float, WordMove]]:
        """Eq. 3.15 times eq. 3.19, for each likely tag with the likeliest attributes."""
        tags = [move.tag for _, move in self.plain_moves(word)] if only_tag is None else [only_tag]
        scores = self._emissions(word)[tags] + np.log(np.einsum("g,n,e->gne", *self.tables.priors))
        _, _, *given_word = self.tables.profile(word)
        likelihood = np.einsum("g,n,e->gne", *given_word)
        best = np.unravel_index(np.argsort(-likelihood, axis=None)[:_MOST_READINGS], likelihood.shape)
        return [
            (float(scores[row, g, n, e]), WordMove(NEW, tag, (GENDERS[g], NUMBERS[n], self.tables.types[e])))
            for row, tag in enumerate(tags)
            for g, n, e in zip(*best, strict=True)
        ]


class WordProcess:
    """The model's states and moves over one text."""

    def __init__(self, model: WordFhmm, discourse: Discourse) -> None:
        self._model, self._words = model, discourse.analysis.words.forms
        self._types = list(model.tables.types)
        self.heading: defaultdict[int, list[Reference]] = defaultdict(list)
        """The mentions of each head word, outermost first."""
        for reference in discourse.references:
            self.heading[reference.head].append(reference)
        self.start = WordState(NONE, model.tag_index["."], ())

    def best(self) -> list[WordMove]:
        return best_path(self, self.start, len(self._words), self._model.beam)[1]

    def moves(self, state: WordState, step: int) -> list[tuple[float, WordMove]]:
        model, word = self._model, self._words[step]
        if step not in self.heading:
            emitted = model.plain_moves(word)
        elif self.heading[step][-1].pronoun:
            return self._pronoun_moves(state, word, self.heading[step][-1])
        else:
            emitted = model.opening_moves(word, None)
        operation = emitted[0][1].operation
        switch, transitions = (
            model.operations[state.operation][state.tag][operation],
            model.transitions[operation],
        )
        return [(switch + transitions[state.tag][move.tag] + score, move) for score, move in emitted]

    def advance(self, state: WordState, step: int, move: WordMove) -> WordState:
        buffer = state.buffer
        for reference in self.heading.get(step, ()):
            entity = (
                move.entity
                if reference is self.heading[step][-1] and move.entity is not None
                else reference.entity
            )
            hidden = reference._replace(form=self._model.tables.tags[move.tag])
            if move.attributes and reference is self.heading[step][-1]:
                gender, number, kind = move.attributes
                hidden = hidden._replace(gender=gender, number=number, type=kind)
            buffer = mention(buffer, hidden, entity, self._model.buffer_size)
        return WordState(move.operation, move.tag, buffer)

    def _pronoun_moves(self, state: WordState, word: str, pronoun: Reference) -> list[tuple[float, WordMove]]:
        tag = self._model.tag_index[pronoun_tag(pronoun)]
        options = list(self._pronoun_options(state, word, pronoun, tag))
        totals = [sum(option.factors.values()) for option in options]
        _, probabilities = normalise(totals)
        shown: tuple[Option, ...] = ()
        if self._model.explain:
            shown = tuple(
                option._replace(probability=p) for option, p in zip(options, probabilities, strict=True)
            )
        moves = []
        for option, total, probability in zip(options, totals, probabilities, strict=True):
            choice = Choice(option.antecedent, probability, shown)
            if option.position is None:
                moves.append((total, WordMove(NEW, tag, (), pronoun.mention, choice)))
            elif total > -inf:
                moves.append((total, WordMove(OLD, tag, (), state.buffer[option.position].entity, choice)))
        return moves

    def _pronoun_options(self, state: WordState, word: str, pronoun: Reference, tag: int) -> Iterator[Option]:
        """With their factors, but not yet their probabilities."""
        model = self._model
        switches, emissions = model.operations[state.operation][state.tag], model.emissions(word)[tag]
        positions = model.positions[min(len(state.buffer), POSITIONS) - 1]
        for position, entry in enumerate(state.buffer):
            loc = min(position, POSITIONS - 1)
            if contradicts(entry, pronoun):
                factors = {"agreement": -inf}
            else:
                factors = {
                    "operation": switches[OLD] + model.transitions[OLD][state.tag][tag],
                    "recency": positions[loc],
                    "binding": model.binding[loc][model.tag_index[entry.form]][tag],
                    "word": float(emissions[attribute_indices(entry, self._types)]),
                }
            yield Option(
                entry.latest_for(pronoun),
                position,
                (entry.gender, entry.number, entry.type),
                0,
                factors,
            )
        # In the thesis every pronoun is old. That cannot hold for a speaker, or with nothing to refer to.
        if pronoun.pronoun not in THIRD_PERSON or all(contradicts(entry, pronoun) for entry in state.buffer):
            factors = {
                "operation": switches[NEW] + model.transitions[NEW][state.tag][tag],
                "word": max(score for score, _ in model.opening_moves(word, tag)),
            }
            yield Option(None, None, (), 0, factors)
