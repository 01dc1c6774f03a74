"""Names that only a fact makes into mentions.

No scheme counts the adjective in "a Kenyan runner" as a mention, and the detector misses some long names. The
name tagger finds both. They take no part in coreference, and are reported only where a fact needs them, or
where the adjective's country is an entity already.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.names import proper_names
from relatum._coref.hybrid import Resolution
from relatum._names.parsing import Name, parse_name
from relatum._pipeline.naming import country_of_modifier


def spare_names(analysis: Analysis, resolution: Resolution) -> dict[int, int]:
    """An entity for each name that has none: that of the same name, or a new one."""
    placed = resolution.entity_of()
    names = proper_names(analysis)
    words = {mention: _identity(analysis, mention, name) for mention, name in names.items()}
    called = {words[name]: entity for name, entity in placed.items() if name in words}
    called = dict(_full_names(names, placed)) | called
    return {
        name: called.setdefault(words[name], len(resolution.entities) + name)
        for name in words
        if name not in placed
    }


def with_names(
    analysis: Analysis, resolution: Resolution, spare: Mapping[int, int], used: Mapping[int, float]
) -> Resolution:
    """With the `spare` names that are `used`, which gives each its confidence, and countries' adjectives."""
    placed = resolution.entity_of()
    confidences = np.pad(resolution.confidences, (0, len(analysis.mentions) - len(resolution.confidences)))
    for name, entity in spare.items():
        if entity < len(resolution.entities) and country_of_modifier(analysis, name):
            placed[name], confidences[name] = entity, confidences[resolution.entities[entity]].max()
    for name in spare.keys() & used.keys():
        placed[name], confidences[name] = spare[name], used[name]
    return resolution._replace(entities=_in_text_order(analysis, placed), confidences=confidences)


def _full_names(
    names: Mapping[int, Name], placed: Mapping[int, int]
) -> Iterator[tuple[tuple[str, ...], int]]:
    """A spare full name is the person who is known by its surname alone, if nobody else has that surname."""
    spellings: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)
    bearers: defaultdict[str, set[int]] = defaultdict(set)
    for mention, name in names.items():
        if name.personal and len(name.words) > 1:
            spellings[name.words[-1]].add(name.words)
        elif name.personal and name.words and mention in placed:
            bearers[name.words[0]].add(placed[mention])
    for surname, entities in bearers.items():
        if len(entities) == len(spellings[surname]) == 1:
            yield spellings[surname].pop(), entities.pop()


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
