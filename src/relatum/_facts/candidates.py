"""The pairs of mentions that may be related (Li 2012, section 7.3)."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from relatum._analysis.analysis import Analysis

ARGUMENT_TYPES = frozenset({"person", "organization", "place", "object"})
"""The entity types that ACE's relations hold between."""

_LEAST_ARGUMENT_PROBABILITY = 0.3


class Pair(NamedTuple):
    """Two mentions of one sentence, with their heads in text order."""

    first: int
    second: int
    mentions_between: int


def arguments(analysis: Analysis, among: Iterable[int], types: Collection[str] = ARGUMENT_TYPES) -> list[int]:
    """The mentions that can take part in a relation.

    A coordination cannot, since its members do. Nor can a part of a name, like the city in "Leeds United".
    """
    mentions = analysis.mentions
    suitable = mentions.types[:, [kind in types for kind in analysis.labels.entity_types]].sum(axis=1)
    heads = mentions.phrases.heads
    kept = [index for index in among if not mentions.wordings[index].coordinated]
    name_width = np.zeros(len(analysis.words), dtype=int)
    for index in kept:
        if mentions.is_name[index]:
            start, end = mentions.wordings[index].core
            name_width[start:end] = name_width[start:end].clip(min=end - start)
    widths = mentions.phrases.ends - mentions.phrases.starts
    return [
        index
        for index in kept
        if suitable[index] >= _LEAST_ARGUMENT_PROBABILITY and widths[index] >= name_width[heads[index]]
    ]


def pairs(analysis: Analysis, mentions: Iterable[int], max_between: int) -> Iterator[Pair]:
    """The pairs of these mentions that have at most `max_between` of the others between them."""
    heads = {mention: analysis.mentions.phrases.heads.item(mention) for mention in mentions}
    in_order = sorted(heads, key=heads.__getitem__)
    for _, group in groupby(in_order, key=lambda mention: analysis.parse.sentence_of.item(heads[mention])):
        sentence = list(group)
        for position, first in enumerate(sentence, start=1):
            for between, second in enumerate(sentence[position : position + max_between + 1]):
                if heads[first] != heads[second]:
                    yield Pair(first, second, between)
