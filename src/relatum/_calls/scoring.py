"""`relatum.score` and `relatum.evaluate`."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, get_args

from relatum._calls.paths import Paths, corpus_paths
from relatum._core.document import Document
from relatum._core.options import require_choice
from relatum._model.loading import load
from relatum._pipeline.pipeline import Pipeline

if TYPE_CHECKING:
    from relatum._evaluation.metrics.report import Report
    from relatum._evaluation.scoring import Scorable

_Match = Literal["exact", "head"]
_Side = Document | str | os.PathLike[str]


def score(
    key: _Side | Iterable[_Side],
    response: _Side | Iterable[_Side],
    *,
    match: _Match = "exact",
    singletons: bool = True,
) -> dict[str, Any]:
    """Compare two annotations of the same documents, and give what `relatum score --json` prints.

    Args:
        key: The right answers: documents, or files or folders in any corpus format but GAP.
        response: The answers to score, likewise. Several documents are paired with the key's by their ids.
        match: Match mentions by span, or by head word.
        singletons: Score the entities that have one mention.

    Raises:
        InputError: A file cannot be read, or the two sides do not have the same texts.
    """
    from relatum._evaluation.scoring import score_documents

    report = _report(match, singletons)
    score_documents(list(_documents(key)), list(_documents(response)), report)
    return report.to_dict()


def evaluate(
    corpora: Paths,
    nlp: Pipeline | None = None,
    *,
    raw: bool = False,
    gold_mentions: bool = False,
    match: _Match = "exact",
    singletons: bool = True,
) -> dict[str, Any]:
    """Run a pipeline on labelled text, and give what `relatum evaluate --json` prints.

    Args:
        corpora: Files or folders in any corpus format.
        nlp: By default, `relatum.load()`.
        raw: Start from the text, not the corpus's words, sentences and speakers.
        gold_mentions: Give the model the mentions.
        match: Match mentions by span, or by head word.
        singletons: Score the entities that have one mention.

    Raises:
        InputError: A file cannot be read.
    """
    from relatum._evaluation.evaluation import Evaluation
    from relatum._io.corpora.finding import read_labelled

    report, corpus = _report(match, singletons), list(read_labelled(corpus_paths(corpora)))
    return Evaluation((nlp or load())._engine, raw, gold_mentions).run(corpus, report).to_dict()


def _report(match: _Match, singletons: bool) -> "Report":
    from relatum._evaluation.metrics.report import Report

    require_choice("match", match, get_args(_Match))
    return Report(match, singletons)


def _documents(side: _Side | Iterable[_Side]) -> "Iterator[Scorable]":
    from relatum._evaluation.scoring import read_scorable

    for each in [side] if isinstance(side, Document | str | os.PathLike) else side:
        yield from [each] if isinstance(each, Document) else read_scorable(*corpus_paths(each))
