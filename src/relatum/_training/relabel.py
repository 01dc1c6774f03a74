"""Carrying trained heads over to other label sets."""

from collections.abc import Mapping, Sequence

import numpy as np

from relatum._core.arrays import Floats
from relatum._network.labels import Directed, Labels, directed

_UNLIKELY = -4.0


def relabelled(
    heads: Mapping[str, Floats], old: Labels, new: Labels, scheme: str | None = None
) -> dict[str, Floats]:
    """The heads with outputs for the `new` labels.

    A new relation label starts as the one that it refines, a new entity type as one of its kind, and a
    new scheme as `scheme` or else the first old one. Any other new label starts out unlikely.
    """
    nearest = old.schemes.index(scheme) if scheme else 0
    schemes = [nearest if column is None else column for column in _columns(old.schemes, new.schemes)]
    by_name, by_kind = (
        _columns(old.entity_types, new.entity_types),
        _columns(old.entity_kinds, new.entity_kinds),
    )
    # These two have a first column that all schemes share.
    shared_and_schemes = [0, *(1 + column for column in schemes)]
    columns: dict[str, Sequence[int | None]] = {
        "tag": _columns(old.tags, new.tags),
        "dependency": _columns(old.dependencies, new.dependencies),
        "type": [kind if name is None else name for name, kind in zip(by_name, by_kind, strict=True)],
        "relation": [_nearest(label, old.relation_classes) for label in new.relation_classes],
        "span": schemes,
        "new": shared_and_schemes,
        "link": shared_and_schemes,
    }
    result = dict(heads)
    for layer, sources in columns.items():
        known = np.array([source is not None for source in sources])
        taken = [source or 0 for source in sources]
        for name, fresh in ((f"{layer}.matrix", 0.0), (f"{layer}.bias", _UNLIKELY)):
            result[name] = np.where(known, heads[name][..., taken], fresh).astype(np.float32)
    return result


def _columns(old: Sequence[str], new: Sequence[str]) -> list[int | None]:
    return [old.index(label) if label in old else None for label in new]


def _nearest(wanted: Directed, classes: Sequence[Directed]) -> int | None:
    while wanted.label and wanted not in classes:
        wanted = directed(wanted.label.rpartition(".")[0], reversed=wanted.reversed)
    return classes.index(wanted) if wanted.label else None
