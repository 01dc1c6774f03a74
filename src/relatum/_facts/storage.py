"""The models of relations and facts as plain data, for the model folder."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from relatum._core.arrays import Floats
from relatum._core.chosen import ChosenPredicate, ExampleSentence
from relatum._core.document import Span
from relatum._facts.bags import Classifier
from relatum._facts.built_in import PredicateModel
from relatum._facts.extractor import RelationModel
from relatum._facts.finder import FactModel
from relatum._facts.matchers import FittedPredicate
from relatum._facts.medlda import MedLda
from relatum._facts.svm import LinearSvm
from relatum._network.labels import Directed

_KINDS: Mapping[str, type[MedLda | LinearSvm]] = {"topics": MedLda, "linear": LinearSvm}
_FACTS = "facts"
_LARGE = 100_000

Stored = tuple[dict[str, Any], dict[str, Floats]]
"""A record for JSON, and arrays named `MODEL.field`."""


def to_stored(models: Mapping[str, RelationModel], facts: FactModel | None) -> Stored:
    arrays: dict[str, Floats] = {}

    def classifier_record(name: str, classifier: Classifier) -> dict[str, Any]:
        kind = next(kind for kind, form in _KINDS.items() if isinstance(classifier, form))
        parts = {field.name: getattr(classifier, field.name) for field in fields(_KINDS[kind])}
        own = (_packed(key, part) for key, part in parts.items() if isinstance(part, np.ndarray))
        arrays.update((f"{name}.{key}", array) for key, array in own)
        return {
            "kind": kind,
            **{key: part for key, part in parts.items() if not isinstance(part, np.ndarray)},
        }

    record: dict[str, Any] = {"models": {}}
    for name, model in models.items():
        settings = {field.name: getattr(model, field.name) for field in fields(model)}
        record["models"][name] = settings | {"classifier": classifier_record(name, model.classifier)}
    if facts:
        record[_FACTS] = {
            "classifier": classifier_record(_FACTS, facts.predicates.topics),
            "features": facts.predicates.features,
            "calibration": facts.calibration,
            "min_confidence": facts.min_confidence,
            "matchers": list(map(_fitted_record, facts.fitted)),
        }
    return record, arrays


def from_stored(
    record: dict[str, Any], arrays: dict[str, Floats]
) -> tuple[dict[str, RelationModel], FactModel | None]:
    models = {name: _relation_model(name, arrays, **each) for name, each in record["models"].items()}
    return models, _fact_model(arrays, **record[_FACTS]) if _FACTS in record else None


def _relation_model(
    name: str,
    arrays: dict[str, Floats],
    classifier: dict[str, Any],
    features: list[str],
    classes: list[Any],
    **settings: Any,
) -> RelationModel:
    labels = tuple(Directed(*label) for label in classes)
    return RelationModel(_classifier(name, arrays, **classifier), tuple(features), labels, **settings)


def _fact_model(
    arrays: dict[str, Floats], classifier: dict[str, Any], features: list[str], **settings: Any
) -> FactModel:
    predicates = PredicateModel(_classifier(_FACTS, arrays, **classifier), tuple(features))
    fitted = tuple(_fitted_predicate(**each) for each in settings.pop("matchers", ()))
    return FactModel(predicates, fitted=fitted, **settings)


def _fitted_record(fitted: FittedPredicate) -> dict[str, Any]:
    definition = asdict(fitted.predicate)
    del definition["where"]  # a path on the user's machine
    return definition | {"weights": fitted.weights}


def _fitted_predicate(weights: list[float], examples: list[Any], **definition: Any) -> FittedPredicate:
    sentences = tuple(
        ExampleSentence(text, Span(*subject), Span(*other)) for text, subject, other in examples
    )
    definition |= {key: tuple(definition[key]) for key in ("subject_types", "object_types")}
    return FittedPredicate(ChosenPredicate(**definition, examples=sentences), weights)


def _classifier(name: str, arrays: dict[str, Floats], kind: str, **settings: Any) -> Any:
    own = (
        _unpacked(key.partition(".")[2], array) for key, array in arrays.items() if key.startswith(f"{name}.")
    )
    settings.update(own)
    return _KINDS[kind](**settings)


def _packed(name: str, array: Floats) -> tuple[str, Floats]:
    """A large β is nearly all of the file. Half precision keeps its logarithm to two decimals."""
    if name == "beta" and array.size > _LARGE:
        return "log_beta", np.log(array).astype(np.float16)
    return name, array


def _unpacked(name: str, array: Floats) -> tuple[str, Floats]:
    wide = array.astype(np.float64)
    return ("beta", np.exp(wide)) if name == "log_beta" else (name, wide)
