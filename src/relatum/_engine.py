"""The stages joined: analysis, coreference, relations."""

import re
from collections.abc import Sequence

import numpy as np
from threadpoolctl import ThreadpoolController

from relatum._analysis.analysis import Analyser, Analysis
from relatum._analysis.words import Words
from relatum._assembly import assemble
from relatum._coref.hybrid import Resolution
from relatum._corpus import Chain
from relatum._document import Document
from relatum._errors import InputError, too_long
from relatum._model import Model
from relatum._options import Options, require_choice
from relatum._relations.extractor import Edge

_SURROGATE = re.compile("[\ud800-\udfff]")


class Engine:
    """What `Pipeline` does, and the ways in that evaluation needs besides."""

    def __init__(self, model: Model, options: Options, analyser: Analyser | None = None) -> None:
        require_choice("scheme", options.scheme, model.encoder.labels.schemes)
        self._coreference, self._relations, self._options = model.coreference, model.relations, options
        self._thresholds = model.coreference.thresholds[options.scheme]
        self._analyser = analyser or model.encoder.analyser(options.thread_count)
        self._thread_pools = ThreadpoolController()

    def read_text(self, text: str, document_id: str | int | None = None) -> Document:
        if not isinstance(text, str):
            raise TypeError(f"expected the text as a str, not {type(text).__name__}")
        if len(text) > self._options.max_characters:
            raise too_long(self._options.max_characters)
        if surrogate := _SURROGATE.search(text):
            raise InputError(
                f"the text is not valid Unicode: it has a lone surrogate at offset {surrogate.start()}"
            )
        return self.read_words(Words.from_text(text), document_id)

    def read_words(
        self, words: Words, document_id: str | int | None = None, entities: Sequence[Chain] | None = None
    ) -> Document:
        """With `entities`, only the relations between them are predicted."""
        options = self._options
        given = None if entities is None else (span for chain in entities for span in chain)
        # The matrices outside the encoder are small, and BLAS threads would only contend with the encoder's.
        with self._thread_pools.limit(limits=1, user_api="blas"):
            analysis = self._analyser.analyse(words, options.scheme, self._thresholds.linked, given)
            if entities is None:
                resolution = self._coreference.resolve(analysis, self._thresholds.alone, options.beam)
            else:
                index = {span: mention for mention, span in enumerate(analysis.mentions.phrases.spans())}
                resolution = Resolution(
                    [[index[span] for span in chain] for chain in entities], np.ones(len(index))
                )
            return assemble(
                document_id,
                analysis,
                resolution,
                self._edges(analysis, resolution),
                options.min_confidence or 0,
            )

    def _edges(self, analysis: Analysis, resolution: Resolution) -> list[Edge]:
        if self._options.relations == "none":
            return []
        entity_of = {
            mention: entity for entity, mentions in enumerate(resolution.entities) for mention in mentions
        }
        chosen = self._options.min_confidence
        return self._relations.edges(
            analysis, entity_of, self._relations.min_confidence if chosen is None else chosen
        )
