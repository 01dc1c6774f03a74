"""The losses of all the heads. What a corpus does not label is masked."""

import numpy as np
import torch
from torch.nn import functional

from relatum._analysis.phrases import MAX_WIDTH, Phrases, all_spans
from relatum._analysis.syntax import Parse
from relatum._core.arrays import Bools, Ints
from relatum._core.corpus import ROOT
from relatum._core.document import Span
from relatum._network.encoder import Encoding
from relatum._network.labels import NO_RELATION, Labels, NameTag, directed
from relatum._text.agreement import Gender, GenderCue, Number, Pronoun
from relatum._training.batch import TrainingBatch, shifted
from relatum._training.fact_losses import FactObjective, Losses
from relatum._training.link_loss import Detections, link_losses, marginal_loss
from relatum._training.network import TrainableHeads

_UNLABELLED = -100
_PRONOUN_GENDERS = {Pronoun.HE: Gender.MASCULINE, Pronoun.SHE: Gender.FEMININE, Pronoun.IT: Gender.NEUTER}
_CUE_GENDERS = {
    GenderCue.MASCULINE_WORD: Gender.MASCULINE,
    GenderCue.FEMININE_WORD: Gender.FEMININE,
    GenderCue.MASCULINE_NAME: Gender.MASCULINE,
    GenderCue.FEMININE_NAME: Gender.FEMININE,
}


def arc_scores(heads: TrainableHeads, words: torch.Tensor, opens_sentence: Bools) -> torch.Tensor:
    """(dependents, governors), and -inf across sentences."""
    sentence = heads.tensor(opens_sentence.cumsum())
    dependents, governors = heads.arc_vectors(words)
    return torch.where(sentence[:, None] == sentence, dependents @ governors.T, -torch.inf)


def greedy_parse(labels: Labels, opens_sentence: Bools, tags: torch.Tensor, arcs: torch.Tensor) -> Parse:
    """Each word's best tag and governor, which need not make a tree, and no dependency labels."""
    best_tags, above = torch.stack([tags.argmax(1), arcs.argmax(1)]).cpu().numpy()
    governors = np.where(above == np.arange(len(above)), ROOT, above)
    return Parse(opens_sentence, np.array(labels.tags)[best_tags], governors, np.full(len(above), ""))


class Objective:
    """The named losses of one batch, given its words' encoding."""

    def __init__(
        self, heads: TrainableHeads, labels: Labels, batch: TrainingBatch, encoding: Encoding
    ) -> None:
        words, self._encoding = encoding.vectors, encoding
        self._heads, self._labels, self._batch, self._words = heads, labels, batch, words
        self._word_scores = heads.word_scores(words)
        self._arcs = arc_scores(heads, words, batch.opens_sentence)
        # Phrases get their heads from the predicted parse, as they will at inference.
        self._parse = greedy_parse(labels, batch.opens_sentence, self._word_scores.tags, self._arcs)

    def losses(self) -> dict[str, torch.Tensor]:
        mention_loss, detections = self._mentions()
        return {
            "mention": mention_loss,
            **dict(self._syntax()),
            **dict(self._names()),
            **dict(self._attributes()),
            **dict(self._relations()),
            **self.fact_losses(),
            **link_losses(self._heads, self._labels, self._batch, self._encoding, self._parse, detections),
        }

    def fact_losses(self) -> dict[str, torch.Tensor]:
        facts = FactObjective(self._heads, self._labels, self._batch, self._words, self._parse)
        return dict(facts.losses() if self._labels.predicates else ())

    def _classify(self, scores: torch.Tensor, targets: Ints) -> torch.Tensor:
        total = functional.cross_entropy(scores, self._heads.tensor(targets), reduction="sum")
        return total / max(int((targets != _UNLABELLED).sum()), 1)

    def _syntax(self) -> Losses:
        tag_ids, dependency_ids = (
            {label: index for index, label in enumerate(labels)}
            for labels in (self._labels.tags, self._labels.dependencies)
        )
        tags, arcs, dependencies, openings = np.full((4, len(self._words)), _UNLABELLED)
        for example, (start, end) in self._batch:
            if example.sentences_labelled:
                openings[start + 1 : end] = self._batch.opens_sentence[start + 1 : end]
            if syntax := example.syntax:
                governors = np.array(syntax.governors)
                arcs[start:end] = start + np.where(governors == ROOT, np.arange(end - start), governors)
                tags[start:end] = [tag_ids[tag] for tag in syntax.tags]
                dependencies[start:end] = [dependency_ids[label] for label in syntax.dependencies]
        opens = self._word_scores.opens_sentence
        yield "sentence", self._classify(torch.stack([torch.zeros_like(opens), opens], dim=1), openings)
        yield "tag", self._classify(self._word_scores.tags, tags)
        yield "arc", self._classify(self._arcs, arcs)
        yield "dependency", self._classify(self._heads.dependency_scores(self._words, arcs), dependencies)

    def _names(self) -> Losses:
        targets = np.full(len(self._words), _UNLABELLED)
        for example, extent in self._batch:
            if example.names is not None:
                targets[extent.start : extent.end] = NameTag.OUTSIDE
                for start, end in shifted(example.names, extent.start):
                    targets[start], targets[start + 1 : end] = NameTag.BEGINS, NameTag.CONTINUES
        yield "name", self._classify(self._word_scores.name_tags, targets)

    def _mentions(self) -> tuple[torch.Tensor, Detections]:
        starts, ends = all_spans(self._parse.sentence_bounds)
        first_span = np.searchsorted(starts, np.arange(len(self._words) + 1))
        targets, labelled = np.zeros((2, len(starts), len(self._labels.schemes)), dtype=bool)
        gold_count = 0
        for example, extent in self._batch:
            for scheme, chains, exhaustive in example.coreference:
                if exhaustive:
                    column = self._labels.schemes.index(scheme)
                    labelled[first_span[extent.start] : first_span[extent.end], column] = True
                    gold = np.array([span for chain in chains for span in chain], dtype=int).reshape(-1, 2)
                    gold_starts, widths = gold[:, 0] + extent.start, gold[:, 1] - gold[:, 0]
                    reachable = widths <= np.minimum(np.diff(first_span)[gold_starts], MAX_WIDTH)
                    targets[(first_span[gold_starts] + widths - 1)[reachable], column] = True
                    gold_count += len(gold)
        scores = self._heads.span_scores(self._words, starts, ends)
        loss = functional.binary_cross_entropy_with_logits(
            scores, self._heads.constant(targets), weight=self._heads.constant(labelled), reduction="sum"
        )
        return loss / max(gold_count, 1), Detections.confident(starts, ends, scores)

    def _attributes(self) -> Losses:
        """Gender follows a chain's pronouns, else the type or the lexicon. Number follows the tags."""
        lexemes = self._batch.lexemes
        spans: list[Span] = []
        rows: list[tuple[int, int, bool]] = []
        plural = np.full(len(self._words), _UNLABELLED)
        for example, (start, end) in self._batch:
            genders: dict[Span, int] = {}
            for chain in example.coreference[0].chains if example.coreference else ():
                pronouns = {lexemes.pronouns[start + first] for first, stop in chain if stop == first + 1}
                if len(stated := pronouns & _PRONOUN_GENDERS.keys()) == 1:
                    genders |= dict.fromkeys(chain, _PRONOUN_GENDERS[stated.pop()])
            for span, name in example.types.items():
                if name in self._labels.entity_types:
                    index = self._labels.entity_types.index(name)
                    kind = self._labels.entity_kinds[index]
                    spans.append(Span(start + span.start, start + span.end))
                    by_type = _UNLABELLED if kind in ("person", "animal") else Gender.NEUTER
                    rows.append((index, genders.get(span, by_type), kind == "person"))
            if example.syntax:
                plural[start:end] = [tag in ("NNS", "NNPS") for tag in example.syntax.tags]
        if not spans:
            return
        phrases = Phrases.with_heads(spans, self._parse, lexemes)
        types, genders_known, is_person = np.array(rows).T
        cues = phrases.gender_cues(self._parse, lexemes)
        for cue, gender in _CUE_GENDERS.items():
            genders_known[(genders_known == _UNLABELLED) & (is_person == 1) & (cues == cue)] = gender
        scores = self._heads.attribute_scores(
            self._heads.mention_vectors(self._words, phrases.features(self._parse, lexemes))
        )
        yield "type", self._classify(scores.types, types)
        yield "gender", self._classify(scores.genders, genders_known)
        yield "number", self._classify(scores.numbers, self._numbers(phrases, plural))

    def _numbers(self, phrases: Phrases, plural: Ints) -> Ints:
        last_conjunct = np.zeros(len(self._words), dtype=int)
        for example, (start, _) in self._batch:
            if syntax := example.syntax:
                for word, dependency in enumerate(syntax.dependencies):
                    if dependency == "conj":
                        last_conjunct[start + syntax.governors[word]] = start + word
        conjunct, pronouns = last_conjunct[phrases.heads], phrases.pronouns(self._batch.lexemes)
        return np.select(
            [
                (phrases.heads < conjunct) & (conjunct < phrases.ends),
                np.isin(pronouns, (Pronoun.WE, Pronoun.THEY)),
                np.isin(pronouns, (Pronoun.YOU, Pronoun.THIS)),
            ],
            [Number.PLURAL, Number.PLURAL, _UNLABELLED],
            plural[phrases.heads],
        )

    def _relations(self) -> Losses:
        pairs = [(pair, extent.start) for example, extent in self._batch for pair in example.pairs]
        spans = [span for pair, start in pairs for span in shifted(pair[:2], start)]
        heads = Phrases.with_heads(spans, self._parse, self._batch.lexemes).heads.reshape(-1, 2)
        classes = {label: index for index, label in enumerate(self._labels.relation_classes)}
        right = np.zeros((len(pairs), len(classes)), dtype=bool)
        for row, ((pair, _), (one, other)) in enumerate(zip(pairs, heads.tolist(), strict=True)):
            labels = [directed(label, reversed=way != (one > other)) for label, way in pair.labels]
            right[row, [classes[label] for label in labels or [NO_RELATION]]] = True
        distinct = heads[:, 0] != heads[:, 1]
        if distinct.any():
            firsts, seconds = np.sort(heads[distinct], axis=1).T
            vectors = self._heads.relation_vectors(self._words, firsts, seconds, self._batch.opens_sentence)
            scores = self._heads.relation_scores(vectors)
            yield "relation", marginal_loss(scores, self._heads.tensor(right[distinct])).mean()
