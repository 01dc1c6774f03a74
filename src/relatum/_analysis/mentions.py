"""A text's mentions, and what the encoder makes of each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from relatum._analysis.phrases import Phrases, text_order
from relatum._analysis.reader import Reading
from relatum._analysis.wording import Wording, WordingReader
from relatum._core.arrays import Bools, Floats, Ints, Strings
from relatum._core.document import Span
from relatum._network.features import MentionFeatures
from relatum._network.heads import Heads
from relatum._network.labels import Labels
from relatum._network.rows import by_slices, row_slices, softmax
from relatum._network.spilling import HalfRows, half_rows
from relatum._text.agreement import Number
from relatum._text.lexemes import Lexemes

_BLOCK = 128
_STRETCH = 16 * _BLOCK


@dataclass(frozen=True)
class Mentions:
    """A text's mentions in text order, one row each."""

    phrases: Phrases
    wordings: tuple[Wording, ...]
    probabilities: Floats
    """That the phrase is a mention at all."""
    vectors: HalfRows
    """In half precision, like those of the words. Only links are scored from them."""
    types: Floats
    """Probabilities of `Labels.entity_types`; likewise of `Gender` and `Number` below."""
    genders: Floats
    numbers: Floats
    pronouns: Ints
    gender_cues: Ints
    given: bool = False
    """Whether they came with the text, and so must keep their extents."""

    def __len__(self) -> int:
        return len(self.phrases)

    @cached_property
    def forms(self) -> Strings:
        return np.array([wording.form for wording in self.wordings], dtype=str)

    @cached_property
    def is_name(self) -> Bools:
        is_name: Bools = self.forms == "name"
        return is_name

    @cached_property
    def is_plural(self) -> Bools:
        is_plural: Bools = self.numbers.argmax(axis=1) == Number.PLURAL.value
        return is_plural

    def followed_by(self, others: Self) -> Self:
        """These keep their indices, so the whole is no longer in text order, and cannot be linked."""

        def joined(one: Self | Phrases, other: Self | Phrases) -> dict[str, Any]:
            return {
                name: np.concatenate([value, getattr(other, name)])
                for name in one.__dataclass_fields__
                if name != "vectors" and isinstance(value := getattr(one, name), np.ndarray)
            }

        phrases = Phrases(**joined(self.phrases, others.phrases))
        return replace(
            self, phrases=phrases, wordings=self.wordings + others.wordings, **joined(self, others)
        )


def describe_mentions(
    probabilities: Mapping[Span, float],
    forms: tuple[str, ...],
    reading: Reading,
    lexemes: Lexemes,
    heads: Heads,
    labels: Labels,
) -> Mentions:
    spans, parse = sorted(probabilities, key=text_order), reading.parse
    phrases = Phrases.with_heads(spans, parse, lexemes)
    features = phrases.features(parse, lexemes)
    vectors = half_rows(len(spans), heads.mention_width)
    # A block is padded to its widest phrase. It keeps to one stretch, since a book's vectors are on disk.
    by_width = np.lexsort((phrases.ends - phrases.starts, np.arange(len(spans)) // _STRETCH))
    for block in map(by_width.__getitem__, row_slices(len(spans), _BLOCK)):
        some = MentionFeatures(*(each[block] for each in features))
        vectors[block] = heads.mention_vectors(reading.vectors, some)
    types, genders, numbers = (
        softmax(scores, axis=1) for scores in by_slices(heads.attribute_scores, vectors)
    )
    wording = WordingReader(forms, parse, reading.name_tags, lexemes.pronouns).wording
    return Mentions(
        phrases=phrases,
        wordings=tuple(
            wording(span, head, person=labels.entity_kinds[kind] == "person")
            for span, head, kind in zip(spans, phrases.heads.tolist(), types.argmax(axis=1), strict=True)
        ),
        probabilities=np.array([probabilities[span] for span in spans]),
        vectors=vectors,
        types=types,
        genders=genders,
        numbers=numbers,
        pronouns=features.pronouns,
        gender_cues=features.gender_cues,
    )
