"""A user's predicate as a classifier of pairs, from its description and any labelled pairs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from relatum._analysis.analysis import Analyser, Analysis
from relatum._core.arrays import Bools, Floats, Ints
from relatum._core.chosen import ChosenPredicate, ExampleSentence, name_words
from relatum._core.document import Span
from relatum._core.errors import InputError
from relatum._facts.candidates import arguments, pairs
from relatum._facts.phrasings import Phrasing, of_name, of_sentence
from relatum._text.input import locate_mentions
from relatum._text.words import Words

MOST_BETWEEN = 12
"""Mentions between the two of a pair."""

_EXAMPLE_STRENGTH = 1.0
"""Examples show hardly any pair that is wrong, so a weaker prior lets everything match."""
_NEWTON_STEPS = 30


class Matcher(NamedTuple):
    """A logistic regression on `FactScores.meanings`, and the verbs that state the predicate outright."""

    name: str
    weights: Sequence[float]
    """The last is the bias."""
    phrasings: Sequence[Phrasing] = ()
    subject_kinds: Sequence[str] = ()
    """As the shipped models name entity types. With none, any kind but a time will do."""
    object_kinds: Sequence[str] = ()
    symmetric: bool = False
    needs_object: bool = True
    """If not, a verb alone may state it, as in "Quell resigned"."""


class Labelled(NamedTuple):
    """Ordered pairs of mentions."""

    meanings: Floats
    holds: Bools

    @classmethod
    def join(cls, parts: Iterable["Labelled"]) -> "Labelled":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def described(analyser: Analyser, predicate: ChosenPredicate) -> Matcher:
    """From its name, its description and its examples."""
    wordings = [" ".join(name_words(predicate.name)), *filter(None, [predicate.description])]
    weights = np.append(np.mean([analyser.describe(Words.from_text(each)) for each in wordings], axis=0), 0.0)
    examples = [_analysed(analyser, each) for each in predicate.examples]
    if examples:
        shown = Labelled.join(_both_ways(*each, predicate) for each in examples)
        weights = fitted_weights(weights, shown, _EXAMPLE_STRENGTH)
    sentences = [*examples, *(_analysed(analyser, each) for each in _as_example(predicate.description or ""))]
    phrasings = {
        *of_name(predicate.name),
        *(each for sentence in sentences for each in of_sentence(*sentence)),
    }
    needs_object = bool(sentences or predicate.object_types or predicate.symmetric)
    return Matcher(
        predicate.name, weights.tolist(), sorted(phrasings), (), (), predicate.symmetric, needs_object
    )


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
    meanings = analysis.fact_scores.meanings(vectors)
    return np.asarray(meanings[np.arange(len(subjects)), (subjects > objects).astype(int)])


def detected_pairs(analysis: Analysis) -> list[tuple[int, int]]:
    """The head words of the pairs of mentions that could be matched, in both orders."""
    heads = analysis.mentions.phrases.heads.tolist()
    usable = arguments(analysis, range(len(heads)), analysis.labels.entity_types)
    found = [(heads[first], heads[second]) for first, second, _ in pairs(analysis, usable, MOST_BETWEEN)]
    return [*found, *(pair[::-1] for pair in found)]


def _as_example(description: str) -> Iterator[ExampleSentence]:
    ends = [re.search(rf"\b(?:the )?{end}\b", description, re.IGNORECASE) for end in ("subject", "object")]
    if ends[0] and ends[1]:
        yield ExampleSentence(description, Span(*ends[0].span()), Span(*ends[1].span()))


def _analysed(analyser: Analyser, example: ExampleSentence) -> tuple[Analysis, int, int]:
    """With its subject and its object, which are its only mentions."""
    words, spans = locate_mentions(Words.from_text(example.text), [example.subject, example.object])
    analysis = analyser.analyse(words, analyser.reader.labels.schemes[0], 1.0, spans)
    subject, other = map(analysis.mentions.phrases.spans().index, spans)
    return analysis, subject, other


def _both_ways(analysis: Analysis, subject: int, other: int, predicate: ChosenPredicate) -> Labelled:
    ends = analysis.mentions.phrases.heads[[subject, other]]
    if np.ptp(analysis.parse.sentence_of[ends]) > 1:
        raise InputError(
            f"{predicate.where}: an example must be one sentence, unlike {analysis.words.text!r:.80}"
        )
    return Labelled(ordered_meanings(analysis, ends, ends[::-1]), np.array([True, predicate.symmetric]))
