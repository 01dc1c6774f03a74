"""`relatum train --predicates`: adding the user's predicates to a model, which otherwise stays as it is."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from relatum._analysis.analysis import Analyser
from relatum._analysis.phrases import Phrases
from relatum._core.arrays import Bools, Floats
from relatum._core.chosen import ChosenPredicate, name_words
from relatum._core.errors import InputError, ModelError, OptionError
from relatum._core.options import Options
from relatum._facts.matchers import Labelled, Matcher, detected_pairs, fitted_weights, ordered_meanings
from relatum._network.labels import STATUSES
from relatum._pipeline.chosen import matcher_of
from relatum._pipeline.model import Model
from relatum._training.adapt.corpus import Item, Layers, dealt, words_of
from relatum._training.adapt.progress import reporting
from relatum._training.adapt.run import Outcome, divided

logger = logging.getLogger(__name__)

_FOLDS = 3
_STRENGTHS = (1.0, 0.1, 0.01, 1e-3, 1e-4)
_LEAST_MENTION = 0.5


class _Pairs(NamedTuple):
    """The ordered pairs of mentions of some documents."""

    meanings: Floats
    holds: Bools
    """(pairs, predicates)"""

    def of(self, column: int) -> Labelled:
        return Labelled(self.meanings, self.holds[:, column])


def train_predicates(
    start: Model, items: Sequence[Item], dev: Sequence[Item] | None, seed: int, options: Options
) -> Outcome:
    """The corpus must label `options.predicates` wherever its text states them."""
    chosen = options.predicates
    if start.facts is None:
        raise ModelError("this model cannot learn predicates; start from a shipped one")
    if built_in := next((each for each in chosen if each.is_built_in), None):
        raise OptionError(f"{built_in.where}: {built_in.name} is built in; name only your own predicates")
    random = np.random.default_rng(seed)
    training, held_out = divided(items, dev, random)
    _require_labelled(chosen, Layers.of(training).relations)
    analyser = start.encoder.analyser(options.thread_count, options.device, options.base)
    folds = [_pairs(analyser, hand, chosen) for hand in dealt(training, _FOLDS, random)]
    unseen = _pairs(analyser, held_out, chosen)

    matchers, scores = {each.name: each for each in start.facts.matchers}, {}
    for column, predicate in enumerate(chosen):
        before = matcher_of(predicate, analyser, start.facts.matchers)
        matchers[predicate.name] = after = _fitted(before, [fold.of(column) for fold in folds])
        if unseen.holds[:, column].any():
            first, second = (
                _f1(each, unseen.of(column), start.facts.min_confidence) for each in (before, after)
            )
            scores[f"{predicate.name}, F1"] = first, second
        else:
            logger.warning("the held-out documents have no %s, so it will have no score", predicate.name)
    model = replace(start, facts=replace(start.facts, matchers=list(matchers.values())))
    layers = Layers(False, False, False, (), tuple(each.name for each in chosen))
    return Outcome(model, analyser, layers, start.scheme(None), training, held_out, scores)


def _require_labelled(chosen: Sequence[ChosenPredicate], labels: Sequence[str]) -> None:
    for predicate in chosen:
        if not any(_means(label, predicate) for label in labels):
            raise InputError(
                f"{predicate.where}: the documents to train on have no {predicate.name} within a sentence; "
                f"their relations are {', '.join(labels) or 'none'}"
            )


def _means(label: str, predicate: ChosenPredicate) -> bool:
    """With any status, as in brat's possible_licenses_to."""
    words, wanted = name_words(label), name_words(predicate.name)
    return words == wanted or (words[1:] == wanted and words[0] in STATUSES)


def _pairs(analyser: Analyser, items: Sequence[Item], chosen: Sequence[ChosenPredicate]) -> _Pairs:
    """The model finds mentions that a corpus does not mark, so their pairs are negatives too."""
    meanings: list[Floats] = []
    holds: list[list[bool]] = []
    for _, example in reporting("reading the documents", items):
        analysis = analyser.analyse(words_of(example), analyser.reader.labels.schemes[0], _LEAST_MENTION)
        spans = [span for pair in example.pairs for span in pair[:2]]
        heads = Phrases.with_heads(spans, analysis.parse, analysis.lexemes).heads.reshape(-1, 2).tolist()
        stated: dict[tuple[int, int], set[str]] = {}
        for (one, other), pair in zip(heads, example.pairs, strict=True):
            for is_reversed, ends in enumerate([(one, other), (other, one)]):
                stated.setdefault(ends, set()).update(name for name, way in pair.labels if way == is_reversed)
        # The model may put the head of a marked name elsewhere in it.
        marked = {word for pair in example.pairs if pair.labels for span in pair[:2] for word in range(*span)}
        stated = {ends: set() for ends in detected_pairs(analysis) if not marked.issuperset(ends)} | stated
        sentence_of = analysis.parse.sentence_of
        kept = sorted(
            (one, other) for one, other in stated if one != other and sentence_of[one] == sentence_of[other]
        )
        meanings.append(ordered_meanings(analysis, *np.array(kept, dtype=int).reshape(-1, 2).T))
        holds += (
            [
                any(
                    _means(label, each)
                    for label in stated[ends] | (stated[ends[::-1]] if each.symmetric else set())
                )
                for each in chosen
            ]
            for ends in kept
        )
    return _Pairs(np.concatenate(meanings), np.array(holds, dtype=np.bool_).reshape(-1, len(chosen)))


def _fitted(start: Matcher, folds: Sequence[Labelled]) -> Matcher:
    """Drawn towards the description as strongly as cross-validation says."""
    prior = np.array(start.weights)

    def unseen_loss(strength: float) -> float:
        loss = 0.0
        for index, fold in enumerate(folds):
            others = Labelled.join([*folds[:index], *folds[index + 1 :]])
            log_odds = _log_odds(fitted_weights(prior, others, strength), fold)
            loss -= log_expit(np.where(fold.holds, log_odds, -log_odds)).sum()
        return loss

    weights = fitted_weights(prior, Labelled.join(folds), min(_STRENGTHS, key=unseen_loss))
    return start._replace(weights=weights.tolist())


def _log_odds(weights: Floats, pairs: Labelled) -> Floats:
    return np.asarray(pairs.meanings @ weights[:-1] + weights[-1])


def _f1(matcher: Matcher, pairs: Labelled, least: float) -> float:
    found = expit(_log_odds(np.array(matcher.weights), pairs)) >= least
    return float(2 * (found & pairs.holds).sum() / (found.sum() + pairs.holds.sum()))
