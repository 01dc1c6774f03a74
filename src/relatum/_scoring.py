"""Scoring one annotation against another."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from relatum._corpus import AnnotatedText
from relatum._document import Document
from relatum._errors import InputError
from relatum._formats.corpora import read_labelled
from relatum._formats.gap import GapItem
from relatum._metrics.annotation import Annotation
from relatum._metrics.report import Report

logger = logging.getLogger(__name__)


def score_files(key: Path, response: Path, report: Report) -> None:
    sides = [list(_annotated(path)) for path in (key, response)]
    in_words = all(isinstance(document, AnnotatedText) for side in sides for document in side)
    keys, responses = (
        [
            Annotation.of_document(item)
            if isinstance(item, Document)
            else Annotation.of_corpus(item, in_words=in_words)
            for item in side
        ]
        for side in sides
    )
    for expected, predicted in _paired(keys, responses):
        report.compare(expected, predicted)
        report.documents += 1


def _annotated(path: Path) -> Iterator[AnnotatedText | Document]:
    for item in read_labelled([path]):
        if isinstance(item, GapItem):
            raise InputError(f"{path}: GAP has no chains to compare; use `relatum evaluate`")
        yield item


def _paired(
    keys: Sequence[Annotation], responses: Sequence[Annotation]
) -> Iterator[tuple[Annotation, Annotation]]:
    """By id, and in order among equal ids. A lone document on each side needs no id."""
    if len(keys) == len(responses) == 1:
        yield keys[0], responses[0]
        return
    expected, predicted = _numbered(keys), _numbered(responses)
    if extra := predicted.keys() - expected.keys():
        raise InputError(f"the response has a document {min(extra)[0]!r} that the key lacks")
    for name, key in expected.items():
        if name not in predicted:
            logger.warning("the response lacks document %r, which counts as all missed", key.id)
        nothing = replace(key, chains=(), facts=responses[0].facts and ())
        yield key, predicted.get(name, nothing)


def _numbered(annotations: Iterable[Annotation]) -> dict[tuple[str, int], Annotation]:
    seen: Counter[str] = Counter()
    numbered = {}
    for annotation in annotations:
        numbered[annotation.id, seen[annotation.id]] = annotation
        seen[annotation.id] += 1
    return numbered
