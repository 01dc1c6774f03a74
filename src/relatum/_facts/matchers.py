"""A user's predicate as a classifier of pairs, from its description and any labelled pairs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from relatum._analysis.analysis import Analyser, Analysis
from relatum._core.arrays import Bools, Floats, Ints
from relatum._core.chosen import ChosenPredicate, ExampleSentence, name_words
from relatum._core.errors import InputError
from relatum._facts.candidates import arguments, pairs
from relatum._text.input import locate_mentions
from relatum._text.words import Words

MOST_BETWEEN = 12
"""Mentions between the two of a pair."""
EXAMPLE_STRENGTH = 0.1

_LEAST_MENTION = 0.5
_NEWTON_STEPS = 30


class Matcher(NamedTuple):
    """A logistic regression on `FactScores.meanings`. Its kinds are the shipped models' entity types."""

    name: str
    weights: Sequence[float]
    """The last is the bias."""
    subject_kinds: Sequence[str] = ()
    """With none, any kind but a time will do."""
    object_kinds: Sequence[str] = ()
    symmetric: bool = False


class Labelled(NamedTuple):
    """Ordered pairs of mentions."""

    meanings: Floats
    holds: Bools

    @classmethod
    def join(cls, parts: Iterable["Labelled"]) -> "Labelled":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def described_weights(analyser: Analyser, predicate: ChosenPredicate) -> Floats:
    """From its name, its description and its examples."""
    wordings = [" ".join(name_words(predicate.name)), *filter(None, [predicate.description])]
    vector = np.mean([analyser.describe(Words.from_text(each)) for each in wordings], axis=0)
    weights = np.append(vector, 0.0)
    if not predicate.examples:
        return weights
    shown = Labelled.join(_example_pairs(analyser, each, predicate) for each in predicate.examples)
    return fitted_weights(weights, shown, EXAMPLE_STRENGTH)


def fitted_weights(prior: Floats, labelled: Labelled, strength: float) -> Floats:
    """Logistic regression by Newton's method, with a Gaussian prior around `prior`.

    One pair alone moves its own log odds by about its error divided by `strength`.
    """
    if not len(labelled.holds):
        return prior
    inputs = np.column_stack([labelled.meanings, np.ones(len(labelled.holds))]).astype(float)
    precision = strength * np.square(inputs).sum(axis=1).mean()
    signs = np.where(labelled.holds, 1, -1)

    def loss(weights: Floats) -> float:
        return float(
            precision * np.square(weights - prior).sum() / 2 - log_expit(signs * (inputs @ weights)).sum()
        )

    weights = prior
    for _ in range(_NEWTON_STEPS):
        probabilities = expit(inputs @ weights)
        gradient = inputs.T @ (probabilities - labelled.holds) + precision * (weights - prior)
        hessian = (inputs.T * probabilities * (1 - probabilities)) @ inputs + precision * np.eye(len(prior))
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < 1e-9:
            break
        before = loss(weights)
        while loss(weights - step) > before:
            step /= 2
        weights = weights - step
    return weights


def ordered_meanings(analysis: Analysis, subjects: Ints, objects: Ints) -> Floats:
    """(pairs, width), for different head words of one sentence."""
    assert analysis.fact_scores
    vectors = analysis.fact_scores.pairs(np.minimum(subjects, objects), np.maximum(subjects, objects))
    return analysis.fact_scores.meanings(vectors)[np.arange(len(subjects)), (subjects > objects).astype(int)]


def detected_pairs(analysis: Analysis) -> list[tuple[int, int]]:
    """The head words of the pairs of mentions that could be matched, in both orders."""
    heads = analysis.mentions.phrases.heads.tolist()
    usable = arguments(analysis, range(len(heads)), analysis.labels.entity_types)
    found = [(heads[first], heads[second]) for first, second, _ in pairs(analysis, usable, MOST_BETWEEN)]
    return [*found, *(pair[::-1] for pair in found)]


def _example_pairs(analyser: Analyser, example: ExampleSentence, predicate: ChosenPredicate) -> Labelled:
    """The marked pair holds. It does not the other way round, nor with a thing of the sentence as one end."""
    words, spans = locate_mentions(Words.from_text(example.text), [example.subject, example.object])
    analysis = analyser.analyse(words, analyser.reader.labels.schemes[0], _LEAST_MENTION, spans)
    heads = dict(
        zip(analysis.mentions.phrases.spans(), analysis.mentions.phrases.heads.tolist(), strict=True)
    )
    ends = np.array([heads[span] for span in spans])
    if np.ptp(analysis.parse.sentence_of[ends]) > 1:
        raise InputError(f"{predicate.where}: an example must be one sentence, unlike {example.text!r:.80}")
    return Labelled(ordered_meanings(analysis, ends, ends[::-1]), np.array([True, predicate.symmetric]))
