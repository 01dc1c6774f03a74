"""The relation models as plain data, for the model folder."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from relatum._core.arrays import Floats
from relatum._facts.extractor import RelationModel
from relatum._facts.medlda import MedLda
from relatum._facts.svm import LinearSvm
from relatum._network.labels import Directed

_KINDS: Mapping[str, type[MedLda | LinearSvm]] = {"topics": MedLda, "linear": LinearSvm}

Stored = tuple[dict[str, Any], dict[str, Floats]]
"""A record for JSON, and arrays named `MODEL.field`."""


def to_stored(models: Mapping[str, RelationModel]) -> Stored:
    records: dict[str, Any] = {}
    arrays: dict[str, Floats] = {}
    for name, model in models.items():
        kind = next(kind for kind, form in _KINDS.items() if isinstance(model.classifier, form))
        parts = {field.name: getattr(model.classifier, field.name) for field in fields(_KINDS[kind])}
        arrays |= {f"{name}.{key}": part for key, part in parts.items() if isinstance(part, np.ndarray)}
        settings = {key: part for key, part in parts.items() if not isinstance(part, np.ndarray)}
        record = {field.name: getattr(model, field.name) for field in fields(model)}
        records[name] = record | {"classifier": {"kind": kind, **settings}}
    return {"models": records}, arrays


def from_stored(record: dict[str, Any], arrays: dict[str, Floats]) -> dict[str, RelationModel]:
    return {name: _model(name, arrays, **each) for name, each in record["models"].items()}


def _model(
    name: str,
    arrays: dict[str, Floats],
    classifier: dict[str, Any],
    features: list[str],
    classes: list[Any],
    **settings: Any,
) -> RelationModel:
    own = {key.partition(".")[2]: array for key, array in arrays.items() if key.startswith(f"{name}.")}
    parts: dict[str, Any] = classifier | {key: array.astype(np.float64) for key, array in own.items()}
    return RelationModel(
        _KINDS[parts.pop("kind")](**parts),
        tuple(features),
        tuple(Directed(*label) for label in classes),
        **settings,
    )
