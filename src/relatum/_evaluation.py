"""Scoring one annotation against another, and a model against a corpus."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from relatum._analysis.words import Words
from relatum._corpus import AnnotatedText
from relatum._document import Document, Entity, Span
from relatum._engine import Engine
from relatum._errors import InputError
from relatum._formats.corpora import Labelled, read_labelled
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


def evaluate(engine: Engine, corpus: Iterable[Labelled], report: Report, *, raw: bool = False) -> None:
    """Run the model on the corpus's own words and sentences, or with `raw` on its text alone."""
    for item in corpus:
        if isinstance(item, GapItem):
            _evaluate_gap(engine, item, report)
        elif isinstance(item, Document):
            report.compare(Annotation.of_document(item), Annotation.of_document(engine.read_text(item.text)))
        else:
            words = Words.from_sentences(item.words, item.sentences, item.spaces)
            if item.facts is None:
                document = engine.read_text(words.text) if raw else engine.read_words(words)
                report.compare(Annotation.of_corpus(item), Annotation.of_document(document))
            elif raw:
                raise InputError(
                    f"document {item.id!r}: DocRED is scored with its own mentions, so not with --raw"
                )
            else:
                _evaluate_relations(engine, item, words, report)
        report.documents += 1


def _evaluate_relations(engine: Engine, text: AnnotatedText, words: Words, report: Report) -> None:
    """With gold entities, and only over the pairs of them that share a sentence."""
    sentence_of = words.breaks.cumsum()
    sentences = [{sentence_of[span.start] for span in chain} for chain in text.chains]
    key = [fact for fact in text.facts or () if sentences[fact.head] & sentences[fact.tail]]
    report.add_relations(
        key, Annotation.of_document(engine.read_words(words, entities=text.chains)).facts or ()
    )


def _evaluate_gap(engine: Engine, item: GapItem, report: Report) -> None:
    document = engine.read_text(item.text)
    referent = _entity_at(document, item.pronoun)
    for span, is_antecedent in item.candidates:
        linked = referent is not None and _entity_at(document, span) is referent
        report.add_gap(item.text[slice(*item.pronoun)], expected=is_antecedent, predicted=linked)


def _entity_at(document: Document, span: Span) -> Entity | None:
    """The entity of the mention that is headed inside `span` and fits it best."""
    fits = {
        (max(span.start, mention.start) - min(span.end, mention.end), mention.end - mention.start): entity
        for entity in document.entities
        for mention in entity.mentions
        if span.start <= mention.head.start < span.end
    }
    return fits[min(fits)] if fits else None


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
