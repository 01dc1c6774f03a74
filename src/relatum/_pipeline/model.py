"""A model in memory: the encoder, and the papers' models that were fitted on it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from relatum._analysis.analysis import Analyser
from relatum._analysis.reader import Reader
from relatum._core.arrays import Floats
from relatum._core.errors import ModelError
from relatum._core.options import require_choice
from relatum._coref.hybrid import HybridModel
from relatum._facts.extractor import RelationModel
from relatum._facts.finder import FactFinder, FactModel
from relatum._network.adapters import Adapters
from relatum._network.heads import Heads
from relatum._network.labels import Labels
from relatum._network.onnx_encoder import OnnxGraph
from relatum._network.subwords import SpecialSubwords, SubwordSplitter
from relatum._network.windows import Windowing
from relatum._pipeline.resolvers import PronounModels
from relatum._text.agreement import GenderLexicon
from relatum._text.lexemes import LexemeTable


@dataclass(frozen=True)
class EncoderParts:
    """The encoder with all that was trained together with it."""

    network: OnnxGraph | Adapters
    heads: Mapping[str, Floats]
    tokenizer: str
    special_subwords: SpecialSubwords
    genders: GenderLexicon
    labels: Labels
    windowing: Windowing

    def splitter(self) -> SubwordSplitter:
        try:
            return SubwordSplitter(self.tokenizer, self.special_subwords)
        except Exception as error:  # tokenizers has no narrower base class
            raise ModelError(
                f"the model's vocabulary cannot be read: {' '.join(str(error).split())}"
            ) from error

    def analyser(self, threads: int, device: str = "cpu", base: str | None = None) -> Analyser:
        encoder = self.network.start(threads, device, base)
        reader = Reader(self.splitter(), encoder, self._stored_heads(), self.labels, self.windowing)
        return Analyser(reader, LexemeTable(self.genders))

    def on(self, running: Analyser) -> Analyser:
        """With these heads and labels, on an encoder that is already running."""
        reader = replace(running.reader, heads=self._stored_heads(), labels=self.labels)
        return replace(running, reader=reader)

    def _stored_heads(self) -> Heads:
        # Heads are stored in half precision, so rounding here makes a model equal to its saved self.
        return Heads(
            {name: weight.astype(np.float16).astype(np.float32) for name, weight in self.heads.items()}
        )


@dataclass(frozen=True)
class Model:
    encoder: EncoderParts
    coreference: HybridModel
    pronouns: PronounModels
    relations: Mapping[str, RelationModel]
    about: Mapping[str, Any]
    """The licence, the training data and the training settings."""
    facts: FactModel | None = None
    """None if the encoder has no heads for facts, or was adapted to a corpus's own relations."""

    def scheme(self, name: str | None) -> str:
        """By default the first: "gum" in the shipped model, and its own in a trained one."""
        schemes = self.encoder.labels.schemes
        if name is None:
            return schemes[0]
        require_choice("scheme", name, schemes)
        return name

    def finder(self, name: str) -> FactFinder | RelationModel | None:
        """What the option `relations` stands for. The facts of a `RelationModel` are only its relations."""
        return self.facts if self.facts and name == "medlda" else self.relation_model(name)

    def relation_model(self, name: str) -> RelationModel | None:
        """None for "none", and for a model that was trained without relations."""
        if name == "ctrf":  # ships outside the model folders
            from relatum._baselines.ctrf_relations import read_ctrf

            return read_ctrf()
        if name == "none" or not self.relations:
            return None
        if name not in self.relations:
            raise ModelError(f"this model has no {name!r} for relations, only {', '.join(self.relations)}")
        return self.relations[name]
