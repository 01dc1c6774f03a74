"""The losses of the heads for facts. Corpora label them in part, so each loss sums over what may be right."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np
import torch
from torch.nn import functional

from relatum._analysis.fact_scores import words_around
from relatum._analysis.phrases import Phrases
from relatum._analysis.syntax import Parse
from relatum._core.arrays import Bools, Ints
from relatum._core.document import Span
from relatum._network.fact_heads import FactHeads
from relatum._network.labels import STATUSES, Directed, Labels, Role, directed_predicate
from relatum._training.batch import TrainingBatch, shifted
from relatum._training.examples import FactPair
from relatum._training.link_loss import marginal_loss
from relatum._training.network import TrainableHeads

Losses = Iterator[tuple[str, torch.Tensor]]

_UNHEDGED_WEIGHT = 0.3
"""Of a predicate that does not hold, in a corpus that does not label denied or planned ones."""


class FactObjective:
    def __init__(
        self, heads: TrainableHeads, labels: Labels, batch: TrainingBatch, words: torch.Tensor, parse: Parse
    ) -> None:
        self._heads, self._facts, self._classes = heads, FactHeads(heads), labels.predicate_classes
        self._batch, self._words, self._parse = batch, words, parse

    def losses(self) -> Losses:
        yield from self._predicates()
        yield from self._events()
        yield from self._roles()

    def _predicates(self) -> Losses:
        labelled = [(pair, extent.start) for example, extent in self._batch for pair in example.fact_pairs]
        ones, others = self._head_words(shifted(pair[:2], start) for pair, start in labelled)
        kept = np.flatnonzero(ones != others)
        if not len(kept):
            return
        firsts, seconds = np.sort([ones[kept], others[kept]], axis=0)
        pairs = self._facts.pair_vectors(self._words, firsts, seconds, self._parse.opens_sentence)
        scores = self._facts.predicate_scores(pairs)
        targets = _PredicateTargets(self._classes)
        for index in kept.tolist():
            targets.add(*labelled[index], swapped=ones[index] > others[index])

        # -log P(no settled class is stated, but for exactly one of each claim's).
        loss = (functional.softplus(scores) * self._heads.tensor(np.array(targets.weights))).sum()
        if targets.claims:
            rows, classes, claims, statuses = map(np.array, zip(*targets.readings, strict=True))
            stated = self._heads.take(scores.flatten(), rows * len(self._classes) + classes)
            by_claim = self._heads.tensor(claims == np.arange(targets.claims)[:, None])
            loss -= torch.where(by_claim, stated, -torch.inf).logsumexp(1).sum()
            status_scores = self._facts.status_scores(pairs, rows, classes)
            yield "status", marginal_loss(status_scores, self._heads.tensor(statuses)).mean()
        yield "predicate", loss / (1 + targets.claims)

        if targets.triggers:
            rows, classes, triggers = np.array(targets.triggers).T
            candidates, real = words_around(self._parse, firsts[rows], seconds[rows])
            right = (candidates == triggers[:, None]) & real
            scores = self._facts.trigger_scores(
                self._words, self._heads.take(pairs, rows), firsts[rows], seconds[rows], classes, candidates
            )
            yield "trigger", self._marginal(scores.masked_fill(self._heads.tensor(~real), -torch.inf), right)

    def _events(self) -> Losses:
        is_event, labelled = np.zeros((2, len(self._words)), dtype=bool)
        statuses = np.ones((len(self._words), len(STATUSES)), dtype=bool)
        for example, (start, end) in self._batch:
            labelled[start:end] = example.events_labelled
            for frame in example.frames:
                word = start + frame.word
                statuses[word] &= _status_mask(frame.statuses)
                if frame.is_event is not None:
                    is_event[word], labelled[word] = frame.is_event, True
        scores, status_scores = self._facts.event_scores(self._words)
        loss = functional.binary_cross_entropy_with_logits(
            scores, self._heads.constant(is_event), self._heads.constant(labelled), reduction="sum"
        )
        yield "event", loss / (1 + is_event.sum())
        yield "event status", self._marginal(status_scores, statuses & ~statuses.all(axis=1, keepdims=True))

    def _roles(self) -> Losses:
        frames = [
            (frame, extent.start)
            for example, extent in self._batch
            for frame in example.frames
            if frame.arguments or frame.complete
        ]
        if not frames:
            return
        predicates = np.array([start + frame.word for frame, start in frames])
        candidates, real = words_around(self._parse, predicates, predicates)
        arguments = [
            (row, Span(start + span.start, start + span.end), role)
            for row, (frame, start) in enumerate(frames)
            for span, role in frame.arguments
        ]
        heads = Phrases.with_heads((span for _, span, _ in arguments), self._parse, self._batch.lexemes).heads
        given = np.zeros((*candidates.shape, len(Role)), dtype=bool)
        for (row, _, role), head in zip(arguments, heads.tolist(), strict=True):
            given[row, candidates[row] == head, role] = True
        unlabelled = np.array([_open_roles(frame.complete) for frame, _ in frames])
        right = np.where(given.any(axis=2, keepdims=True), given, unlabelled[:, None])
        scores = self._facts.role_scores(
            self._words, np.repeat(predicates, real.sum(axis=1)), candidates[real]
        )
        yield "role", marginal_loss(scores, self._heads.tensor(right[real])).sum() / (1 + len(arguments))

    def _head_words(self, pairs: Iterable[Sequence[Span]]) -> Ints:
        """(2, pairs)"""
        spans = (span for pair in pairs for span in pair)
        return Phrases.with_heads(spans, self._parse, self._batch.lexemes).heads.reshape(-1, 2).T

    def _marginal(self, scores: torch.Tensor, right: Bools) -> torch.Tensor:
        """The mean over the rows that have a right answer."""
        rows = np.flatnonzero(right.any(axis=1))
        total = marginal_loss(self._heads.take(scores, rows), self._heads.tensor(right[rows])).sum()
        return total / max(len(rows), 1)


class _PredicateTargets:
    """What is known of each pair, by predicate class, with the pair's head words in text order."""

    def __init__(self, classes: tuple[Directed, ...]) -> None:
        self._classes, self._columns = classes, {label: column for column, label in enumerate(classes)}
        self.weights: list[np.ndarray] = []
        self.claims = 0
        self.readings: list[tuple[int, int, int, Bools]] = []
        """The pair, class, claim and statuses of each way in which a claim may be true."""
        self.triggers: list[tuple[int, int, int]] = []
        """Pair, class and word."""

    def add(self, pair: FactPair, start: int, *, swapped: bool) -> None:
        row = len(self.weights)
        weight = np.float32(1 if pair.hedges_labelled else _UNHEDGED_WEIGHT)
        weights = _settled_classes(self._classes, pair.settled) * weight
        for claim in pair.claims:
            readings = {directed_predicate(name, reversed=way != swapped) for name, way in claim.predicates}
            columns = sorted(self._columns[reading] for reading in readings)
            weights[columns] = 1
            self.readings += ((row, column, self.claims, _status_mask(claim.statuses)) for column in columns)
            if claim.trigger is not None:
                self.triggers.append((row, columns[0], start + claim.trigger))
            self.claims += 1
        self.weights.append(weights)


@cache
def _settled_classes(classes: tuple[Directed, ...], settled: frozenset[str]) -> Bools:
    return np.array([name in settled for name, _ in classes])


@cache
def _status_mask(statuses: frozenset[str]) -> Bools:
    return np.array([status in statuses for status in STATUSES])


@cache
def _open_roles(complete: frozenset[Role]) -> Bools:
    """Those that a word may have although its frame gives it none."""
    return np.array([role == Role.NONE or role not in complete for role in Role])
