"""relatum as a stage of a spaCy pipeline."""

import os
from dataclasses import replace

import numpy as np
from spacy.tokens import Doc, SpanGroup
from spacy.tokens import Span as TokenSpan

from relatum._core.document import Document, Mention, Span
from relatum._core.options import Options
from relatum._model.folder import read_model
from relatum._pipeline.engine import Engine
from relatum._text.words import Words

_CLUSTER_PREFIX = "coref_clusters_"


class Component:
    """Adds clusters, entities, relations and the resolved text to a `Doc`, and changes nothing else."""

    def __init__(self, source: str, options: Options) -> None:
        self._source, self._options = source, options
        self._model = read_model(source)
        self._model.scheme(options.scheme)  # a wrong one is an error now, and not at the first text
        self._engines: dict[int, Engine] = {}

    def __call__(self, doc: Doc) -> Doc:
        engine = self._engine()
        analysis = engine.analyse(_words(doc, engine.split(doc.text)))
        document = engine.finish(analysis, engine.resolve(analysis))
        _set_clusters(doc, document)
        record = document.to_dict()
        doc._.relatum_resolved = record["resolved"]
        doc._.relatum_entities = record["entities"]
        doc._.relatum_relations = record["relations"]
        return doc

    def __reduce__(self) -> tuple[type["Component"], tuple[str, Options]]:
        return Component, (self._source, self._options)

    def _engine(self) -> Engine:
        """This process's own.

        `n_process` may fork, and a forked onnxruntime session has lost its threads: it can be neither used
        nor destroyed. So a child starts another, and the inherited one stays in the table untouched.
        """
        process = os.getpid()
        if process not in self._engines:
            self._engines[process] = Engine(self._model, self._options)
        return self._engines[process]


def _words(doc: Doc, own: Words) -> Words:
    """spaCy's tokens, less the blank ones. `own` is relatum's reading, which knows where paragraphs open."""
    held = {token: slice(*own.covering(Span(token.idx, token.idx + len(token)))) for token in doc}
    tokens = [token for token, inside in held.items() if inside.start < inside.stop]
    words = Words.placed(own.text, [token.text for token in tokens], [token.idx for token in tokens], [])
    # The encoder would take a merged token, such as "New York", for one word and miss the mention.
    if merged := [token for token in tokens if len(token.text.split()) > 1]:
        words = words.split_at(start for token in merged for start in own.starts[held[token]])

    segmented = doc.has_annotation("SENT_START", require_complete=True)
    openings = [] if segmented else own.starts[own.breaks].tolist()
    if doc.has_annotation("SENT_START"):
        openings += [sentence.start_char for sentence in doc.sents]
    # A sentence that spaCy opens with white space begins at the next word.
    breaks = np.isin(np.arange(len(words)), np.searchsorted(words.ends, openings, side="right"))
    return replace(words, breaks=breaks, segmented=segmented)


def _set_clusters(doc: Doc, document: Document) -> None:
    for stale in [key for key in doc.spans if key.startswith(_CLUSTER_PREFIX)]:
        del doc.spans[stale]
    clusters = (entity for entity in document.entities if len(entity.mentions) > 1)
    for number, entity in enumerate(clusters, start=1):
        key, attrs = f"{_CLUSTER_PREFIX}{number}", {"entity": entity.id, "name": entity.name}
        spans = [_tokens(doc, mention, entity.type) for mention in entity.mentions]
        doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)


def _tokens(doc: Doc, mention: Mention, label: str) -> TokenSpan:
    """A mention can lie inside a merged token, or leave the full stop of "Corp." to the sentence."""
    span = doc.char_span(mention.start, mention.end, label=label, alignment_mode="expand")
    assert span is not None  # only the strict mode can fail
    return span
