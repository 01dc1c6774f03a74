"""relatum as a stage of a spaCy pipeline."""

import hashlib
import os
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.tokens import Doc, SpanGroup
from spacy.tokens import Span as TokenSpan

from relatum._core.arrays import mask_of
from relatum._core.document import Document, Mention, Span
from relatum._core.errors import LanguageError
from relatum._integrations.spacy_factory import CLUSTER_PREFIX
from relatum._model.loading import load
from relatum._pipeline.engine import Engine
from relatum._pipeline.pipeline import passed_over
from relatum._text.words import Words


class Component:
    """Adds clusters, entities, facts and the resolved text to a `Doc`, and changes nothing else."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings = settings
        self._engines: dict[int, Engine] = {}
        self._engine()  # a wrong setting is an error now, and not at the first text

    def __call__(self, doc: Doc) -> Doc:
        document = self._read(doc)
        _set_clusters(doc, document)
        record = document.to_dict()
        for field in ("resolved", "entities", "quotes", "facts", "relations"):
            doc._.set(f"relatum_{field}", record[field])
        return doc

    def __reduce__(self) -> tuple[type["Component"], tuple[dict[str, Any]]]:
        return Component, (self._settings,)

    def _read(self, doc: Doc) -> Document:
        engine = self._engine()
        try:
            words = engine.split(doc.text)
        except LanguageError as error:
            return passed_over(doc.text, f"{doc.text[:30]!r}", error)
        analysis = engine.analyse(_words(doc, words))
        return engine.finish(analysis, engine.resolve(analysis))

    def _engine(self) -> Engine:
        """This process's own.

        `n_process` may fork, and a forked onnxruntime session has lost its threads: it can be neither used
        nor destroyed. So a child starts another, and the inherited one stays in the table untouched.
        """
        process = os.getpid()
        if process not in self._engines:
            self._engines[process] = load(**self._settings)._engine
        return self._engines[process]


def _words(doc: Doc, own: Words) -> Words:
    """spaCy's tokens, less the blank ones. `own` is relatum's reading, which knows the blocks and markup."""
    bounds = [word for token in doc for word in _parts(Span(token.idx, token.idx + len(token)), own)]
    words = own.with_bounds([start for start, _ in bounds], [end for _, end in bounds])
    if not doc.has_annotation("SENT_START"):
        return words
    # A sentence that spaCy opens with white space begins at the next word.
    openings = np.searchsorted(words.ends, [sentence.start_char for sentence in doc.sents], side="right")
    breaks = mask_of(openings, len(words))
    if doc.has_annotation("SENT_START", require_complete=True):
        return replace(words, breaks=breaks, segmented=True)
    return replace(words, breaks=breaks | words.breaks)


def _parts(token: Span, own: Words) -> list[Span]:
    """The encoder would miss a mention in a merged token such as "New York", or in one with markup."""
    written = own.text[slice(*token)]
    inside = [
        Span(max(own.starts.item(word), token.start), min(own.ends.item(word), token.end))
        for word in range(*own.covering(token))
    ]
    if inside and written.split() == [own.cleaned[slice(*token)]] == [written]:
        return [token]
    return [part for part in inside if own.text[slice(*part)].strip()]


def _set_clusters(doc: Doc, document: Document) -> None:
    for stale in [key for key in doc.spans if key.startswith(CLUSTER_PREFIX)]:
        del doc.spans[stale]
    clusters = (entity for entity in document.entities if len(entity.mentions) > 1)
    digest = hashlib.blake2b(document.text.encode(), digest_size=8).hexdigest()
    for number, entity in enumerate(clusters, start=1):
        key, attrs = f"{CLUSTER_PREFIX}{number}", {"entity": entity.id, "name": entity.name}
        spans = [_tokens(doc, mention, entity.type) for mention in entity.mentions]
        for span in spans:
            # Unlike the key, the id tells documents apart in `Doc.from_docs`.
            span.id_, span.kb_id_ = f"{digest}-{entity.id}-{len(spans)}", entity.key or ""
        doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)


def _tokens(doc: Doc, mention: Mention, label: str) -> TokenSpan:
    """A mention can lie inside a merged token, or leave the full stop of "Corp." to the sentence."""
    span = doc.char_span(mention.start, mention.end, label=label, alignment_mode="expand")
    assert span is not None  # only the strict mode can fail
    return span
