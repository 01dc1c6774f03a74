"""`--relations ctrf`: a conditional topic random field over the words around a pair of mentions."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import safetensors.numpy

from relatum._analysis.analysis import Analysis
from relatum._baselines.ctrf import Ctrf
from relatum._baselines.tables import FITTED
from relatum._core.arrays import Bools, Floats
from relatum._facts.bags import Bags
from relatum._facts.candidates import Pair
from relatum._facts.extractor import Edge, RelationModel
from relatum._facts.features import count_words, describe_words
from relatum._network.labels import Directed


class CtrfRelations(RelationModel):
    """Finds ACE's six types with any model. The encoder's head gives only their subtypes, if it has them."""

    def edges(self, analysis: Analysis, entity_of: Mapping[int, int], min_confidence: float) -> list[Edge]:
        labels = replace(analysis.labels, entity_types=analysis.labels.entity_kinds)
        return super().edges(replace(analysis, labels=labels), entity_of, min_confidence)

    def _worth_scoring(self, evidence: Floats, min_confidence: float) -> Bools:
        return np.ones(len(evidence), dtype=bool)

    def _bags(self, analysis: Analysis, block: Sequence[Pair], evidence: Floats) -> Bags:
        words = count_words([describe_words(analysis, pair) for pair in block], self._vocabulary)
        return super()._bags(analysis, block, evidence)._replace(words=words)


def read_ctrf() -> CtrfRelations:
    record = json.loads((FITTED / "ctrf.json").read_bytes())
    arrays = safetensors.numpy.load_file(FITTED / "ctrf.safetensors")
    weights = arrays["weights"].astype(np.float32)
    return CtrfRelations(
        Ctrf(
            weights, arrays["is_word"], arrays["log_transitions"], arrays["eta"], **record.pop("classifier")
        ),
        tuple(record.pop("features")),
        tuple(Directed(*label) for label in record.pop("classes")),
        **record,
    )
