"""The categorical features that the heads embed beside the encoder's vectors."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from relatum._core.arrays import Bools, Ints
from relatum._text.agreement import GenderCue, Pronoun

_BUCKET_EDGES = np.array([1, 2, 3, 4, 5, 7, 10, 16, 32, 64, 128])
BUCKETS = len(_BUCKET_EDGES) + 1
_BUCKET_OF = np.searchsorted(_BUCKET_EDGES, np.arange(_BUCKET_EDGES[-1] + 1), side="right")


def bucket(counts: Ints) -> Ints:
    """Distances and widths on a roughly logarithmic scale."""
    return _BUCKET_OF.take(counts, mode="clip")


def padded_words(starts: Ints, ends: Ints, limit: int) -> tuple[Ints, Bools]:
    """The first `limit` words of each span, as (spans, width) indices and a mask of the real ones."""
    words = starts[:, None] + np.arange(min(limit, (ends - starts).max(initial=1)))
    return np.minimum(words, ends[:, None] - 1), words < ends[:, None]


class MentionFeatures(NamedTuple):
    """One value per mention in each array."""

    starts: Ints
    ends: Ints
    heads: Ints
    pronouns: Ints
    gender_cues: Ints


class Overlap(IntEnum):
    """How a mention's content words compare with its candidate's."""

    NONE = 0
    SOME = 1
    FEWER = 2
    MORE = 3
    SAME = 4


class PairFeatures(NamedTuple):
    """Categorical features of (mention, candidate) pairs, as arrays of one shape."""

    mention_distance: Ints
    word_distance: Ints
    sentence_distance: Ints
    same_text: Ints
    same_head: Ints
    overlap: Ints
    acronym: Ints
    nested: Ints
    attachment: Ints
    quotes_between: Ints
    pronouns: Ints
    gender_cues: Ints

    def rows(self) -> Ints:
        """The features as rows of one embedding table, along a new last axis."""
        return np.asarray(np.stack(self, axis=-1) + np.cumsum([0, *PAIR_FEATURE_SIZES[:-1]]))


PAIR_FEATURE_SIZES = (
    *(BUCKETS, BUCKETS, BUCKETS),
    *(2, 2, len(Overlap), 2, 2, 4, 4),
    *(len(Pronoun) ** 2, len(GenderCue) ** 2),
)
