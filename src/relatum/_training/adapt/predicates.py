"""`relatum train --predicates`: adding the user's predicates to a model, which otherwise stays as it is."""

import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from scipy.special import expit

from relatum._analysis.analysis import Analyser
from relatum._analysis.remembering import remembering
from relatum._core.arrays import Bools, Floats
from relatum._core.chosen import ChosenPredicate, name_words
from relatum._core.errors import InputError, ModelError, OptionError
from relatum._core.options import Options
from relatum._facts.likeness import candidates
from relatum._facts.matchers import FittedPredicate, Matchers, described
from relatum._facts.matching.contexts import ContextReader
from relatum._facts.referents import Referents
from relatum._network.labels import STATUSES
from relatum._pipeline.chosen import with_kinds
from relatum._pipeline.model import Model
from relatum._training.adapt.corpus import Item, Layers, dealt, words_of
from relatum._training.adapt.predicate_weights import FOLDS, Labelled, cross_validated
from relatum._training.adapt.progress import reporting
from relatum._training.adapt.run import Outcome, divided
from relatum._training.examples import Example

logger = logging.getLogger(__name__)

_DIGITS = 5
_LEAST_MENTION = 0.5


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
    known = {each.predicate.name: each for each in start.facts.fitted}
    # A bare name fits a predicate again, with the description that it had.
    chosen = tuple(
        known[each.name].predicate if each.name in known and each == ChosenPredicate(each.name) else each
        for each in chosen
    )
    matchers = Matchers([described(analyser, each) for each in chosen])
    hands = [list(_pairs(analyser, hand, chosen, matchers)) for hand in dealt(training, FOLDS, random)]
    if not any(hands):
        raise InputError("the documents to train on have no sentence with two mentions")
    folds = [Labelled.join(hand) for hand in hands if hand]
    weights = cross_validated(folds)
    unseen = Labelled.join([folds[0].select(slice(0)), *_pairs(analyser, held_out, chosen, matchers)])

    scores, least = {}, start.facts.min_confidence
    before, after = unseen.by_description, unseen.log_odds(weights)
    for column, predicate in enumerate(chosen):
        typed = with_kinds(predicate, analyser.reader.labels)
        known[predicate.name] = FittedPredicate(typed, weights[:, column].round(_DIGITS).tolist())
        if (holds := unseen.holds[:, column]).any():
            scores[f"{predicate.name}, F1"] = (
                _f1(before[:, column], holds, least),
                _f1(after[:, column], holds, least),
            )
        else:
            logger.warning("the held-out documents have no %s, so it will have no score", predicate.name)
    model = replace(start, facts=replace(start.facts, fitted=list(known.values())))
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


def _pairs(
    analyser: Analyser, items: Sequence[Item], chosen: Sequence[ChosenPredicate], matchers: Matchers
) -> Iterator[Labelled]:
    for _, example in reporting("reading the documents", items):
        referents = _with_marked_mentions(analyser, example)
        stated, reader = _stated(referents, example), ContextReader(referents)
        sentences = groupby(sorted(stated), key=lambda pair: referents.sentence_of(pair[0]))
        for pairs in ([pair for pair in own if pair[0] < pair[1]] for _, own in sentences):
            ends = [(reader.end(one), reader.end(other)) for one, other in pairs]
            for block, matched in matchers.match(reader, ends):
                labels = [[stated[pair[::way]] for pair in pairs[block]] for way in (1, -1)]
                holds = np.array([[_among(own, chosen) for own in way] for way in labels])
                yield Labelled.of(matched, holds | (holds[::-1] & [each.symmetric for each in chosen]))


def _with_marked_mentions(analyser: Analyser, example: Example) -> Referents:
    """The model finds mentions that a corpus does not mark, so their pairs are negatives too."""
    analyser, words, scheme = remembering(analyser), words_of(example), analyser.reader.labels.schemes[0]
    detected = Referents.apart(analyser.analyse(words, scheme, _LEAST_MENTION))
    marked = {span for pair in example.pairs for span in pair[:2]}
    # The model may put the head of a marked name elsewhere in it.
    taken = {word for span in marked for word in range(*span)}
    spans = detected.analysis.mentions.phrases.spans()
    others = (spans[each] for each in detected.usable if detected.heads[each] not in taken)
    return Referents.apart(analyser.analyse(words, scheme, 1.0, [*marked, *others]))


def _stated(referents: Referents, example: Example) -> dict[tuple[int, ...], set[str]]:
    """The labels of each pair of mentions that could be matched or is labelled, in both orders."""
    found = (pair for sentence in candidates(referents, lambda *_: True) for pair in sentence)
    stated: dict[tuple[int, ...], set[str]] = {pair[::way]: set() for pair in found for way in (1, -1)}
    mention_at = {span: each for each, span in enumerate(referents.analysis.mentions.phrases.spans())}
    for pair in example.pairs:
        one, other = mention_at[pair.one], mention_at[pair.other]
        is_matchable = referents.heads[one] != referents.heads[other]
        if pair.labels and is_matchable and referents.sentence_of(one) == referents.sentence_of(other):
            for is_reversed, ends in enumerate([(one, other), (other, one)]):
                stated.setdefault(ends, set()).update(name for name, way in pair.labels if way == is_reversed)
    return stated


def _among(labels: Collection[str], chosen: Sequence[ChosenPredicate]) -> list[bool]:
    return [any(_means(label, each) for label in labels) for each in chosen]


def _f1(log_odds: Floats, holds: Bools, least: float) -> float:
    found = expit(log_odds) >= least
    return float(2 * (found & holds).sum() / (found.sum() + holds.sum()))
