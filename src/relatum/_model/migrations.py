"""Bringing a stored model up to the current format. No other module knows the earlier ones."""

from typing import Any, NamedTuple

from relatum._core.arrays import Floats

FORMAT = 4


class StoredParts(NamedTuple):
    """The content of the files that have changed between formats."""

    heads: dict[str, Any]
    coreference: dict[str, Any]
    relations: dict[str, Any]
    relation_arrays: dict[str, Floats]


def migrated(parts: StoredParts, version: int) -> StoredParts:
    for step in (_from_1, _from_2, _from_3)[version - 1 :]:
        parts = step(parts)
    return parts


def _from_1(parts: StoredParts) -> StoredParts:
    """It held MedLDA alone, with neither constraints on its arguments' types nor the classes' topics."""
    model = {key: value for key, value in parts.relations.items() if key != "medlda"} | {
        "classifier": {"kind": "topics", **parts.relations["medlda"]},
        "argument_types": None,
        "class_topics": None,
    }
    return parts._replace(
        relations={"models": {"medlda": model}},
        relation_arrays={f"medlda.{key}": array for key, array in parts.relation_arrays.items()},
    )


def _from_2(parts: StoredParts) -> StoredParts:
    """It replaced pronouns at any confidence."""
    thresholds = {scheme: [*values, 0.0][:3] for scheme, values in parts.coreference["thresholds"].items()}
    return parts._replace(coreference=parts.coreference | {"thresholds": thresholds})


def _from_3(parts: StoredParts) -> StoredParts:
    """Every vocabulary had BERT's special subwords, and windows had no context."""
    special = {"opening": "[CLS]", "closing": "[SEP]", "unknown": "[UNK]", "mask": "[MASK]"}
    windows = {"size": parts.heads["window_pieces"], "context": 0}
    return parts._replace(
        heads={"labels": parts.heads["labels"], "windows": windows, "special_subwords": special}
    )
