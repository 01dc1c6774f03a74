"""The linear maps that end the heads, each as one matrix whose last row is the bias."""

from collections.abc import Mapping

import numpy as np

from relatum._core.arrays import Floats
from relatum._network.heads import Heads

HeadWeights = Mapping[str, Floats]

_SHARED_COLUMN = ("new", "link")
"""Their first output is added to each scheme's."""


def last_layer(heads: HeadWeights, name: str) -> Floats:
    """Of heads with one scheme, if the layer has an output for each."""
    layer = _layer(heads, name)
    if name == "relation":
        layer = _layer(heads, "relation.vector") @ layer[:-1]
        layer[-1] += heads["relation.bias"]
    return layer.sum(axis=1, keepdims=True) if name in _SHARED_COLUMN else layer


def with_last_layer(heads: HeadWeights, name: str, layer: Floats) -> HeadWeights:
    if name in _SHARED_COLUMN:
        layer = np.column_stack([np.zeros(len(layer)), layer])
    if name == "relation":
        # The head ends in two linear layers around a narrow vector, which holds the map's strongest part.
        width = len(heads["relation.matrix"])
        left, strengths, right = np.linalg.svd(layer[:-1], full_matrices=False)
        missing = max(width - len(strengths), 0)
        inner = np.pad((left * strengths)[:, :width], ((0, 1), (0, missing)))
        heads = _with_layer(heads, "relation.vector", inner)
        layer = np.vstack([np.pad(right[:width], ((0, missing), (0, 0))), layer[-1]])
    return _with_layer(heads, name, layer)


def exposing_inputs(heads: HeadWeights) -> Heads:
    """Heads that give each last layer's input, and a 1, in place of its scores or relation vectors."""
    heads = {name: weight.astype(np.float32) for name, weight in heads.items()}
    for name in ("span", "type", "new", "link"):
        heads = with_last_layer(heads, name, np.eye(1 + len(heads[f"{name}.matrix"])))
    return Heads(_with_layer(heads, "relation.vector", np.eye(1 + len(heads["relation.vector.matrix"]))))


def _layer(heads: HeadWeights, name: str) -> Floats:
    return np.vstack([heads[f"{name}.matrix"], heads[f"{name}.bias"]], dtype=np.float64)


def _with_layer(heads: HeadWeights, name: str, layer: Floats) -> HeadWeights:
    layer = layer.astype(np.float32)
    return {**heads, f"{name}.matrix": layer[:-1], f"{name}.bias": layer[-1]}
