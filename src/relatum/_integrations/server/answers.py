"""What a worker makes of a query."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from relatum._analysis.analysis import Analysis
from relatum._core.chosen import ChosenPredicate
from relatum._core.document import Explanation, Span
from relatum._core.options import FHMMS, ChunkOptions, Options
from relatum._integrations.server.worker import OnProgress, Query
from relatum._io.results.jsonl import json_line
from relatum._model.folder import read_model
from relatum._pipeline.chunks.packing import chunks
from relatum._pipeline.engine import Engine
from relatum._views.page import explanation_records

EXPLAINED_CHARACTERS = 10_000
"""The size of the passages that `/explain` answers for."""

# A whole text is explained in parts, which bounds the memory. Each costs a run of coreference over all of it.
_CHARACTERS_PER_PART = 100_000
_MOST_PARTS = 10
_EXPLANATIONS_PER_PIECE = 100
_CHOICES_KEPT = 8
"""Of predicates, whose descriptions then need no encoding again."""


class ModelAnswerer:
    def __init__(self, model_name: str, options: Options, on_progress: OnProgress) -> None:
        model = read_model(model_name)
        first = Engine(model, options)
        first.read("Ready.")  # so that the first client does not wait for what is loaded on demand
        analyser = replace(first.analyser, reader=replace(first.analyser.reader, progress=on_progress))
        self._extracting = Engine(model, options, analyser)
        self._resolving = Engine(model, replace(options, relations="none"), analyser)
        self._explaining = Engine(model, replace(options, explain=options.pronouns in FHMMS), analyser)
        self._model = model
        self._choosing = lru_cache(_CHOICES_KEPT)(self._engine_for)
        self._latest: dict[bool, tuple[str, Analysis]] = {}
        """The last short and the last long text, so that explaining one needs no encoder."""

    def __call__(self, query: Query) -> Iterator[str]:
        engine = self._choosing(query.predicates) if query.route == "extract" else self._resolving
        analysis = self._analysis(query)
        if query.route == "explain":
            start = query.offset - query.offset % EXPLAINED_CHARACTERS
            passage = Span(start, min(start + EXPLAINED_CHARACTERS, len(query.text)))
            yield from _with_explanations(passage._asdict(), [self._explaining.explain(analysis, passage)])
            return
        document = engine.finish(analysis, engine.resolve(analysis), query.id)
        if query.route == "resolve":
            yield json_line({"id": document.id, "text": document.text, "resolved": document.resolved_text()})
        elif query.route == "chunk":
            found = chunks(document, ChunkOptions.of(query.max_words, engine.options))
            yield json_line({"chunks": [chunk.to_dict() for chunk in found]})
        elif not query.explain:
            yield json_line(document.to_dict())
        else:
            size = max(_CHARACTERS_PER_PART, len(query.text) // _MOST_PARTS + 1)
            parts = (Span(start, start + size) for start in range(0, len(query.text), size))
            explained = (self._explaining.explain(analysis, part) for part in parts)
            yield from _with_explanations(document.to_dict(), explained)

    def _engine_for(self, predicates: tuple[ChosenPredicate, ...]) -> Engine:
        usual = self._extracting
        if not predicates:
            return usual
        return Engine(self._model, replace(usual.options, predicates=predicates), usual.analyser)

    def _analysis(self, query: Query) -> Analysis:
        text, analysis = self._latest.pop(query.is_long, ("", None))
        if analysis is None or text != query.text or query.route != "explain":
            del analysis  # frees its memory first
            analysis = self._extracting.analyse(self._extracting.split(query.text))
        self._latest[query.is_long] = query.text, analysis
        return analysis


def _with_explanations(record: dict[str, object], parts: Iterable[tuple[Explanation, ...]]) -> Iterator[str]:
    """The record's JSON with a last key for them, written a few at a time."""
    yield json_line(record | {"explanations": []}).removesuffix("]}\n")
    del record
    pieces = chain.from_iterable(
        (
            part[first : first + _EXPLANATIONS_PER_PIECE]
            for first in range(0, len(part), _EXPLANATIONS_PER_PIECE)
        )
        for part in parts
    )
    for number, piece in enumerate(pieces):
        yield ", " * bool(number) + json.dumps(explanation_records(piece))[1:-1]
    yield "]}\n"
