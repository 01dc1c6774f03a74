"""Scoring one annotation against another."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from relatum._core.corpus import AnnotatedText
from relatum._core.document import Document
from relatum._core.errors import InputError
from relatum._evaluation.metrics.annotation import Annotation
from relatum._evaluation.metrics.report import Report
from relatum._io.corpora.conll2012 import name_and_part
from relatum._io.corpora.finding import read_labelled
from relatum._io.corpora.gap import GapItem

logger = logging.getLogger(__name__)

Scorable = AnnotatedText | Document


def score_documents(keys: Sequence[Scorable], responses: Sequence[Scorable], report: Report) -> None:
    for expected, predicted in _paired(keys, responses):
        report.compare(expected, predicted)
        report.documents += 1


def read_scorable(path: Path) -> Iterator[Scorable]:
    for item in read_labelled([path]):
        if isinstance(item, GapItem):
            raise InputError(f"{path}: GAP has no chains to compare; use `relatum evaluate`")
        yield item


def _paired(
    keys: Sequence[Scorable], responses: Sequence[Scorable]
) -> Iterator[tuple[Annotation, Annotation]]:
    """By id, and in order among equal ids. A lone document on each side needs no id."""
    if len(keys) == len(responses) == 1:
        yield _comparable(keys[0], responses[0])
        return
    expected, predicted = _numbered(keys), _numbered(responses)
    if extra := predicted.keys() - expected.keys():
        raise InputError(f"the response has a document {min(extra)[0]!r} that the key lacks")
    has_relations = any(isinstance(item, Document) or item.facts is not None for item in responses)
    for name, item in expected.items():
        if name in predicted:
            key, response = _comparable(item, predicted[name])
        else:
            logger.warning("the response lacks document %r, which counts as all missed", name[0])
            key = _annotation(item)
            response = replace(key, chains=(), facts=None)
        yield key, replace(response, facts=response.facts or ()) if has_relations else response


def _comparable(key: Scorable, response: Scorable) -> tuple[Annotation, Annotation]:
    """In characters, so that the words may be split differently.

    Two lists of words that are not spelt alike, as with "-LRB-" for "(", are compared word by word.
    """
    in_words = (
        isinstance(key, AnnotatedText)
        and isinstance(response, AnnotatedText)
        and not (key.sentences_guessed or response.sentences_guessed)
        and (key.words == response.words or "".join(key.words) != "".join(response.words))
    )
    return _annotation(key, in_words=in_words), _annotation(response, in_words=in_words)


def _annotation(item: Scorable, *, in_words: bool = False) -> Annotation:
    if isinstance(item, Document):
        return Annotation.of_document(item)
    return Annotation.of_corpus(item, in_words=in_words)


def _numbered(items: Iterable[Scorable]) -> dict[tuple[str, int], Scorable]:
    seen: Counter[str] = Counter()
    numbered = {}
    for item in items:
        name, part = name_and_part(str(item.id))
        name += f"#{part}" if part else ""
        numbered[name, seen[name]] = item
        seen[name] += 1
    return numbered
