"""The heads for facts on a corpus's own words, without mention detection or coreference."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import typer

from recipes.source import plain_words
from relatum._analysis.analysis import Analyser, Analysis
from relatum._analysis.fact_scores import FactScores
from relatum._analysis.phrases import Phrases
from relatum._core.arrays import Bools, Floats, Ints
from relatum._core.chosen import ChosenPredicate
from relatum._core.document import Span
from relatum._evaluation.metrics.counts import Counts
from relatum._facts.matchers import described, ordered_meanings
from relatum._model.folder import read_model
from relatum._text.words import Words


def load_analyser(model: str) -> Analyser:
    analyser = read_model(model).encoder.analyser(1)
    if not analyser.reader.labels.predicates:
        raise typer.BadParameter(f"{model} has no heads for facts", param_hint="--model")
    return analyser


def read(analyser: Analyser, tokens: Sequence[str], *, segmented: bool = True) -> tuple[Analysis, FactScores]:
    """The tokens are one sentence if `segmented`. Otherwise the model finds the breaks."""
    words = replace(Words.from_sentences(plain_words(tokens), [Span(0, len(tokens))]), segmented=segmented)
    analysis = analyser.analyse(words, analyser.reader.labels.schemes[0], 1.0, given=())
    assert analysis.fact_scores
    return analysis, analysis.fact_scores


def pair_meanings(analysis: Analysis, subject: Span, other: Span) -> Floats:
    """(2, width): of the pair as given, and with its ends exchanged."""
    heads = Phrases.with_heads([subject, other], analysis.parse, analysis.lexemes).heads
    return ordered_meanings(analysis, heads, heads[::-1])


def log_odds(analyser: Analyser, meanings: Floats, predicates: Sequence[ChosenPredicate]) -> Floats:
    """That each predicate holds, on a new last axis, as `--predicates` matches them."""
    weights = np.array([described(analyser, each).weights for each in predicates]).T
    return np.asarray(meanings @ weights[:-1] + weights[-1])


def class_counts(gold: Ints | Bools, found: Ints | Bools, classes: int) -> list[Counts]:
    return [
        Counts.of_matches(np.sum(found[gold == each] == each), np.sum(gold == each), np.sum(found == each))
        for each in range(classes)
    ]
