"""The heads for facts on a corpus's own words, without mention detection or coreference."""

from collections.abc import Sequence

import numpy as np
import typer

from recipes.source import plain_words
from relatum._analysis.analysis import Analyser, Analysis
from relatum._analysis.fact_scores import FactScores
from relatum._core.arrays import Bools, Ints
from relatum._core.document import Span
from relatum._evaluation.metrics.counts import Counts
from relatum._facts.matchers import Matched, Matchers
from relatum._facts.matching.contexts import ContextReader
from relatum._facts.matching.prototypes import read_sentence
from relatum._model.folder import read_model
from relatum._text.words import Words


def load_analyser(model: str) -> Analyser:
    analyser = read_model(model).encoder.analyser(1)
    if not analyser.reader.labels.predicates:
        raise typer.BadParameter(f"{model} has no heads for facts", param_hint="--model")
    return analyser


def read(analyser: Analyser, tokens: Sequence[str]) -> tuple[Analysis, FactScores]:
    """The tokens are one sentence."""
    words = Words.from_sentences(plain_words(tokens), [Span(0, len(tokens))])
    analysis = analyser.analyse(words, analyser.reader.labels.schemes[0], 1.0, given=())
    assert analysis.fact_scores
    return analysis, analysis.fact_scores


def match_pair(
    analyser: Analyser, tokens: Sequence[str], ends: Sequence[Span], matchers: Matchers
) -> Matched:
    """A subject and an object in one sentence, as `--predicates` matches them."""
    referents = read_sentence(analyser, plain_words(tokens), ends)
    reader, spans = ContextReader(referents), referents.analysis.mentions.phrases.spans()
    subject, other = (reader.end(spans.index(each)) for each in ends)
    ((_, matched),) = matchers.match(reader, [(subject, other)])
    return matched


def class_counts(gold: Ints | Bools, found: Ints | Bools, classes: int) -> list[Counts]:
    return [
        Counts.of_matches(np.sum(found[gold == each] == each), np.sum(gold == each), np.sum(found == each))
        for each in range(classes)
    ]
