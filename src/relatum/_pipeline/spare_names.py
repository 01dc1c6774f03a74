"""Names that only a fact makes into mentions.

No scheme counts the adjective in "a Kenyan runner" as a mention, and the detector misses some long names. The
name tagger finds both. They take no part in coreference, and are reported only where a fact needs them.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import proper_names
from relatum._coref.hybrid import Resolution
from relatum._names.parsing import Name, parse_name
from relatum._pipeline.naming import country_of_modifier


def spare_names(analysis: Analysis, resolution: Resolution) -> dict[int, int]:
    """An entity for each name that has none: that of the same name, or a new one."""
    placed = resolution.entity_of()
    words = {mention: _identity(analysis, mention, name) for mention, name in proper_names(analysis).items()}
    called = {words[name]: entity for name, entity in placed.items() if name in words}
    return {
        name: called.setdefault(words[name], len(resolution.entities) + name)
        for name in words
        if name not in placed
    }


def with_names(
    analysis: Analysis, resolution: Resolution, spare: Mapping[int, int], used: Mapping[int, float]
) -> Resolution:
    """With the `spare` names that are `used`, which gives each its confidence."""
    placed = resolution.entity_of()
    confidences = np.pad(resolution.confidences, (0, len(analysis.mentions) - len(resolution.confidences)))
    for name in spare.keys() & used.keys():
        placed[name], confidences[name] = spare[name], used[name]
    return resolution._replace(entities=_in_text_order(analysis, placed), confidences=confidences)


def _identity(analysis: Analysis, mention: int, name: Name) -> tuple[str, ...]:
    country = country_of_modifier(analysis, mention)
    return (parse_name(country, personal=False) if country else name).words


def _in_text_order(analysis: Analysis, entity_of: dict[int, int]) -> list[list[int]]:
    phrases = analysis.mentions.phrases
    order: Sequence[int] = np.lexsort((-phrases.ends, phrases.starts)).tolist()
    entities: dict[int, list[int]] = {}
    for mention in filter(entity_of.__contains__, order):
        entities.setdefault(entity_of[mention], []).append(mention)
    return list(entities.values())
