"""The linear SVM baseline (Li 2012, section 7.5.2), at prediction time."""

from dataclasses import dataclass
from typing import Self

from relatum._core.arrays import Floats
from relatum._facts.bags import Bags


@dataclass(frozen=True)
class LinearSvm:
    feature_weights: Floats
    """(V, C), for a feature's presence and not its count."""
    vector_weights: Floats
    """(G, C)"""
    biases: Floats

    def scores(self, bags: Bags) -> Floats:
        present = bags.counts.sign()
        scores: Floats = present @ self.feature_weights + bags.vectors @ self.vector_weights + self.biases
        return scores

    def rescaled(self, sharpness: float, offsets: Floats) -> Self:
        return type(self)(
            sharpness * self.feature_weights,
            sharpness * self.vector_weights,
            sharpness * self.biases + offsets,
        )
