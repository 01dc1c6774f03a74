"""Teaching a student a teacher's probabilities on unlabelled text.

Their subwords differ, so every question is about words. The teacher's own parse and mentions decide which
questions are asked, and both networks answer them.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

import numpy as np
import torch
from torch.nn import functional

from relatum._analysis.antecedents import NO_CANDIDATE, PairDescriber
from relatum._analysis.fact_scores import words_around
from relatum._analysis.phrases import Phrases, all_spans, text_order
from relatum._analysis.syntax import Parse
from relatum._core.arrays import Ints
from relatum._facts.candidates import ARGUMENT_TYPES
from relatum._network.encoder import Encoding
from relatum._network.fact_heads import FactHeads
from relatum._network.labels import Labels
from relatum._training.batch import TrainingBatch
from relatum._training.fact_losses import Losses
from relatum._training.link_loss import Detections, antecedent_scores, coarse_loss, grouped_candidates
from relatum._training.losses import arc_scores, greedy_parse
from relatum._training.network import TrainableHeads

_PAIRED_NEIGHBOURS = 5
_OTHER_ARGUMENTS = 0.2
"""The share of times, events and the like that are paired too."""
_PENALTY = 0.01
_STATED = -2.0
"""The logit above which a predicate or an event has a status, a trigger and roles worth teaching."""


class Side(NamedTuple):
    """The teacher or the student, on one batch."""

    heads: TrainableHeads
    encoding: Encoding

    @property
    def words(self) -> torch.Tensor:
        vectors: torch.Tensor = self.encoding.vectors
        return vectors

    @property
    def facts(self) -> FactHeads:
        return FactHeads(self.heads)


class Answers(NamedTuple):
    student: torch.Tensor
    teacher: torch.Tensor

    def categorical(self) -> torch.Tensor:
        """The mean divergence of softmaxes over the last axis. Both have -inf in the same places."""
        taught, learnt = (each.log_softmax(-1).clamp(min=-1e4) for each in (self.teacher, self.student))
        return (taught.exp() * (taught - learnt)).sum() / max(len(taught), 1)

    def binary(self) -> torch.Tensor:
        """The divergence of sigmoids for each positive that the teacher expects."""
        taught = self.teacher.sigmoid()
        losses = [functional.binary_cross_entropy_with_logits(each, taught, reduction="sum") for each in self]
        return (losses[0] - losses[1]) / (1 + taught.sum())


class Imitation(NamedTuple):
    """A linear map from the student's word vectors to the teacher's, standardised.

    Probabilities that are near 0 or 1 teach little, whereas each word's vector is hundreds of targets.
    """

    matrix: torch.Tensor
    bias: torch.Tensor
    spread: torch.Tensor

    @classmethod
    def fit(cls, student: torch.Tensor, teacher: torch.Tensor) -> Self:
        """By ridge regression, so that a trained student keeps the space that its heads know."""
        centred = student - student.mean(0)
        covariance = centred.T @ centred / len(centred)
        penalty = _PENALTY * covariance.diag().mean() * torch.eye(len(covariance), device=student.device)
        matrix = torch.linalg.solve(covariance + penalty, centred.T @ teacher / len(centred))
        return cls(matrix, teacher.mean(0) - student.mean(0) @ matrix, teacher.std(0))

    def loss(self, student: torch.Tensor, teacher: torch.Tensor) -> torch.Tensor:
        """The share of the teacher's variance that is left unexplained."""
        return ((student @ self.matrix + self.bias - teacher) / self.spread).square().mean()


class Distillation:
    """The student's losses on one batch, under the names that `Objective` gives them."""

    def __init__(
        self, student: Side, teacher: Side, labels: Labels, batch: TrainingBatch, random: np.random.Generator
    ) -> None:
        self._sides, self._labels, self._batch, self._random = (student, teacher), labels, batch, random
        self._heads = student.heads

    def losses(self) -> Iterator[tuple[str, torch.Tensor]]:
        parse, syntax = self._syntax()
        yield from syntax.items()
        starts, ends = all_spans(parse.sentence_bounds)
        spans = self._ask(lambda side: side.heads.span_scores(side.words, starts, ends))
        yield "mention", spans.binary()
        yield from self._mentions(parse, Detections.confident(starts, ends, spans.teacher))
        if self._labels.predicates:
            yield from self._events(parse)

    def _ask(self, question: Callable[[Side], torch.Tensor]) -> Answers:
        return Answers(*map(question, self._sides))

    def _syntax(self) -> tuple[Parse, dict[str, torch.Tensor]]:
        tags, openings, names = map(Answers, *(side.heads.word_scores(side.words) for side in self._sides))
        opens_sentence = (openings.teacher > 0).cpu().numpy()
        opens_sentence[[extent.start for extent in self._batch.extents]] = True
        arcs = self._ask(lambda side: arc_scores(side.heads, side.words, opens_sentence))
        parse = greedy_parse(self._labels, opens_sentence, tags.teacher, arcs.teacher)
        dependencies = self._ask(lambda side: side.heads.dependency_scores(side.words, parse.governors))
        losses = {"tag": tags, "name": names, "arc": arcs, "dependency": dependencies}
        sentence_loss = openings.binary() * opens_sentence.mean()
        return parse, {"sentence": sentence_loss} | {
            name: each.categorical() for name, each in losses.items()
        }

    def _mentions(self, parse: Parse, detections: Detections) -> Losses:
        """Each example is read under one scheme, which is most often the first."""
        extents, lexemes = self._batch.extents, self._batch.lexemes
        schemes = self._random.integers(len(self._labels.schemes), size=len(extents))
        schemes[self._random.random(len(extents)) < 0.25] = 0
        groups = [
            sorted(detections.best(*each), key=text_order) for each in zip(extents, schemes, strict=True)
        ]
        phrases = Phrases.with_heads((span for group in groups for span in group), parse, lexemes)
        if not len(phrases):
            return
        features = phrases.features(parse, lexemes)
        mentions = self._ask(lambda side: side.heads.mention_vectors(side.words, features))
        sides = list(zip(self._sides, mentions, strict=True))
        types, genders, numbers = map(Answers, *(side.heads.attribute_scores(each) for side, each in sides))
        yield from (("type", types.categorical()), ("gender", genders.categorical()))
        yield "number", numbers.categorical()

        sizes = [len(group) for group in groups]
        describer = PairDescriber(phrases, parse, lexemes)
        student_coarse, teacher_coarse = (side.heads.coarse_vectors(each) for side, each in sides)
        candidates = grouped_candidates(describer, *teacher_coarse, sizes)
        usable = candidates != NO_CANDIDATE
        rows = describer.features(np.nonzero(usable)[0], candidates[usable]).rows()
        of_mentions = np.repeat(schemes, sizes)
        links = Answers(
            *(
                antecedent_scores(
                    side.heads, side.encoding, each, phrases.heads, candidates, rows, of_mentions
                )
                for side, each in sides
            )
        )
        entities = _entities(candidates, links.teacher.argmax(1).cpu().numpy())
        yield "link", self._by_entity(links, candidates, entities)
        group = np.repeat(np.arange(len(groups)), sizes)
        yield "coarse", coarse_loss(self._heads, *student_coarse, group, entities).mean()

        is_argument = np.isin(self._labels.entity_kinds, list(ARGUMENT_TYPES))
        paired = is_argument[types.teacher.argmax(1).cpu().numpy()]
        paired |= self._random.random(len(paired)) < _OTHER_ARGUMENTS
        yield from self._pairs(parse, np.unique(phrases.heads[paired]))

    def _by_entity(self, links: Answers, candidates: Ints, entities: Ints) -> torch.Tensor:
        """The divergence over entities: which of an entity's mentions the teacher prefers is of no use."""
        choices = self._heads.tensor(np.column_stack([np.full(len(entities), -1), entities[candidates]]))
        together = (choices[:, :, None] == choices[:, None]).float()
        taught = links.teacher.softmax(1)
        learnt, expected = ((together @ each.softmax(1)[:, :, None])[:, :, 0] + 1e-9 for each in links)
        return (taught * (expected / learnt).log()).sum(1).mean()

    def _pairs(self, parse: Parse, arguments: Ints) -> Losses:
        firsts = np.concatenate([arguments[:-gap] for gap in range(1, _PAIRED_NEIGHBOURS + 1)])
        seconds = np.concatenate([arguments[gap:] for gap in range(1, _PAIRED_NEIGHBOURS + 1)])
        example_of = np.searchsorted(
            [extent.end for extent in self._batch.extents], [firsts, seconds], "right"
        )
        apart = parse.sentence_of[seconds] - parse.sentence_of[firsts]
        if (within := apart == 0).any():
            ends = firsts[within], seconds[within], parse.opens_sentence
            relations = self._ask(
                lambda side: side.heads.relation_scores(side.heads.relation_vectors(side.words, *ends))
            )
            yield "relation", relations.categorical()
        if self._labels.predicates and (near := (apart <= 1) & (example_of[0] == example_of[1])).any():
            yield from self._predicates(parse, firsts[near], seconds[near])

    def _predicates(self, parse: Parse, firsts: Ints, seconds: Ints) -> Losses:
        vectors = self._ask(
            lambda side: side.facts.pair_vectors(side.words, firsts, seconds, parse.opens_sentence)
        )
        sides = list(zip(self._sides, vectors, strict=True))
        predicates = Answers(*(side.facts.predicate_scores(pairs) for side, pairs in sides))
        yield "predicate", predicates.binary()

        rows, classes = np.nonzero((predicates.teacher > _STATED).cpu().numpy())
        if not len(rows):
            return
        statuses = Answers(*(side.facts.status_scores(pairs, rows, classes) for side, pairs in sides))
        yield "status", statuses.categorical()
        candidates, real = words_around(parse, firsts[rows], seconds[rows])
        triggers = (
            side.facts.trigger_scores(
                side.words, side.heads.take(pairs, rows), firsts[rows], seconds[rows], classes, candidates
            ).masked_fill(self._heads.tensor(~real), -torch.inf)
            for side, pairs in sides
        )
        answers = Answers(*triggers)
        yield "trigger", answers.categorical()
        chosen = candidates[np.arange(len(rows)), answers.teacher.argmax(1).cpu().numpy()]
        yield "trigger role", self._roles(parse, np.unique(chosen))

    def _events(self, parse: Parse) -> Losses:
        events, statuses = map(Answers, *(side.facts.event_scores(side.words) for side in self._sides))
        yield "event", events.binary()
        if len(likely := np.flatnonzero((events.teacher > _STATED).cpu().numpy())):
            yield (
                "event status",
                Answers(*(self._heads.take(each, likely) for each in statuses)).categorical(),
            )
            yield "role", self._roles(parse, likely)

    def _roles(self, parse: Parse, predicates: Ints) -> torch.Tensor:
        candidates, real = words_around(parse, predicates, predicates)
        pairs = np.repeat(predicates, real.sum(axis=1)), candidates[real]
        roles = self._ask(lambda side: side.facts.role_scores(side.words, *pairs))
        return roles.categorical() * len(roles.teacher) / (2 * len(predicates))  # a frame has about two


def _entities(candidates: Ints, choices: Ints) -> Ints:
    """Each mention's entity, as its first mention. Choice 0 opens one, and `c` is candidate `c - 1`."""
    entities = np.arange(len(choices))
    for mention in np.flatnonzero(choices).tolist():
        entities[mention] = entities[candidates[mention, choices[mention] - 1]]
    return entities
