"""Which entities of different documents are the same.

This is the name partition of the hybrid model, with rules in place of its learned scores: those rest on the
encoder's links, which do not reach across documents. Entities with identical names are one node of the
partition, and only names with the same core are compared, so the cost is linear in the number of entities.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from relatum._core.arrays import Floats
from relatum._coref.partition import APART, best_partition
from relatum._graph.names import Name, acronyms, goes_by_core, identifying_name
from relatum._text.agreement import Gender


class Occurrence(NamedTuple):
    """An entity in one document."""

    document: str
    entity: int
    name: str
    type: str
    aliases: tuple[str, ...]
    gender: Gender | None
    mentions: int


class _Variant(NamedTuple):
    name: Name
    gender: Gender | None


def merged(occurrences: Sequence[Occurrence]) -> Iterator[list[Occurrence]]:
    """A partition of the occurrences. No part has two from one document."""
    names = {each: identifying_name(each.name, each.type) if each.aliases else None for each in occurrences}
    spelt_out = _expansions(names)
    blocks: defaultdict[Name, dict[_Variant, list[Occurrence]]] = defaultdict(dict)
    for occurrence, name in names.items():
        if name is None:
            yield [occurrence]
        else:
            name = spelt_out.get(name, name)
            variants = blocks[Name(name.type, name.core)]
            variants.setdefault(_Variant(name, occurrence.gender), []).append(occurrence)

    for variants in blocks.values():
        clusters: defaultdict[int, list[Occurrence]] = defaultdict(list)
        labels = best_partition(_scores(variants)).tolist() if len(variants) > 1 else [0]
        for label, members in zip(labels, variants.values(), strict=True):
            clusters[label] += members
        for cluster in clusters.values():
            yield from _one_per_document(cluster)


def _expansions(names: Mapping[Occurrence, Name | None]) -> dict[Name, Name]:
    """What each acronym stands for, where the documents that spell it out all agree."""
    meanings: defaultdict[Name, set[Name]] = defaultdict(set)
    for occurrence, name in names.items():
        if name is not None:
            for acronym in acronyms(name, occurrence.aliases):
                meanings[acronym].add(name)
    return {
        acronym: min(full_names)
        for acronym, full_names in meanings.items()
        if len({name.core for name in full_names}) == 1
    }


def _scores(variants: Mapping[_Variant, Sequence[Occurrence]]) -> Floats:
    """Variants that fit attract each other, the more so the more often they occur.

    "Ada Voss" and "Ada M. Voss" neither attract nor repel, unless a document uses both for one person.
    """
    names, genders = zip(*variants, strict=True)
    fit = np.array([[one.fits(other) for other in names] for one in names])
    same = np.array([[one == other for other in names] for one in names])
    # "Ada Voss" joins neither "Ada M. Voss" nor "Ada T. Voss" when both are about.
    clear = ~((fit @ ~fit) & fit).any(axis=1)
    agree = np.array([[None in (one, other) or one == other for other in genders] for one in genders])
    sizes = np.array([len(members) for members in variants.values()])
    shares = sizes / sizes.max()  # so that no sum of them outweighs APART
    bare = np.array([not name.optional for name in names])
    shortened = [
        goes_by_core(variant.name, {alias for member in members for alias in member.aliases})
        for variant, members in variants.items()
    ]
    attract = np.equal.outer(bare, bare) | np.outer(shortened, shortened)
    attraction = attract * (1 + np.outer(shares, shares))
    return np.where(agree & (same | (fit & np.outer(clear, clear))), attraction, APART)


def _one_per_document(cluster: Sequence[Occurrence]) -> Iterator[list[Occurrence]]:
    """A document that tells two namesakes apart is believed. The one that it mentions most stays."""
    kept: dict[str, Occurrence] = {}
    for occurrence in sorted(cluster, key=lambda each: -each.mentions):
        if kept.setdefault(occurrence.document, occurrence) is not occurrence:
            yield [occurrence]
    yield list(kept.values())
