"""The stages joined: analysis, coreference, relations."""

import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager

from threadpoolctl import ThreadpoolController

from relatum._analysis.analysis import Analyser, Analysis
from relatum._analysis.words import Words
from relatum._assembly import assemble
from relatum._coref.hybrid import Resolution
from relatum._corpus import Constituent
from relatum._document import Document, Span
from relatum._errors import InputError, too_long
from relatum._model import Model
from relatum._options import Options, require_choice
from relatum._relations.extractor import Edge

_SURROGATE = re.compile("[\ud800-\udfff]")


class Engine:
    """What `Pipeline` does, with each stage open to evaluation."""

    def __init__(self, model: Model, options: Options, analyser: Analyser | None = None) -> None:
        require_choice("scheme", options.scheme, model.encoder.labels.schemes)
        self.analyser = analyser or model.encoder.analyser(options.thread_count)
        self._coreference, self._relations, self._options = model.coreference, model.relations, options
        self._thresholds = model.coreference.thresholds[options.scheme]
        self._pronouns = model.pronouns.resolver(options, model.encoder.genders)
        self._thread_pools = ThreadpoolController()

    def read(self, text: str, document_id: str | int | None = None) -> Document:
        analysis = self.analyse(self.split(text))
        return self.finish(analysis, self.resolve(analysis), document_id)

    def split(self, text: str) -> Words:
        if not isinstance(text, str):
            raise TypeError(f"expected the text as a str, not {type(text).__name__}")
        if len(text) > self._options.max_characters:
            raise too_long(self._options.max_characters)
        if surrogate := _SURROGATE.search(text):
            raise InputError(
                f"the text is not valid Unicode: it has a lone surrogate at offset {surrogate.start()}"
            )
        return Words.from_text(text)

    def analyse(self, words: Words, mentions: Iterable[Span] | None = None) -> Analysis:
        with self._one_blas_thread():
            return self.analyser.analyse(words, self._options.scheme, self._thresholds.linked, mentions)

    def resolve(self, analysis: Analysis, trees: Sequence[Constituent] | None = None) -> Resolution:
        with self._one_blas_thread():
            return self._coreference.resolve(
                analysis, self._pronouns, self._thresholds.alone, self._options.beam or 1, trees
            )

    def finish(
        self, analysis: Analysis, resolution: Resolution, document_id: str | int | None = None
    ) -> Document:
        with self._one_blas_thread():
            edges = self._edges(analysis, resolution)
        return assemble(document_id, analysis, resolution, edges, self._options)

    def _edges(self, analysis: Analysis, resolution: Resolution) -> list[Edge]:
        if self._options.relations == "none":
            return []
        chosen = self._options.min_confidence
        least = self._relations.min_confidence if chosen is None else chosen
        return self._relations.edges(analysis, resolution.entity_of(), least)

    def _one_blas_thread(self) -> AbstractContextManager[object]:
        # The matrices outside the encoder are small, and more threads would only contend with the encoder's.
        limit: AbstractContextManager[object] = self._thread_pools.limit(limits=1, user_api="blas")
        return limit
