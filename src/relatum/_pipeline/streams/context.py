"""The last few sentences of a stream, which are read again together with each new turn."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from relatum._analysis.analysis import Analysis
from relatum._analysis.speakers import NOBODY
from relatum._core.arrays import Ints
from relatum._text.layout import lay_out
from relatum._text.words import Words

CONTEXT_WORDS = 150

_BETWEEN_TURNS = "\n\n"


class _Place(NamedTuple):
    """Tells mentions apart when they are found again, perhaps with other extents."""

    head_offset: int
    coordinated: bool


@dataclass(frozen=True)
class Context:
    text: str = ""
    speakers: tuple[tuple[int, str | None], ...] = ()
    """The offset at which each takes over."""
    entities: tuple[tuple[_Place, int], ...] = ()
    """The ids that the mentions were reported with."""

    def followed_by(self, text: str, speaker: str | None) -> Self:
        speakers = (*self.speakers, (len(self.text), speaker))
        return replace(self, text=self.text + text, speakers=speakers)

    def words(self) -> Words:
        return Words.from_layout(lay_out(self.text, find_turns=False)).spoken_by(self.speakers)

    def reported_entities(self, analysis: Analysis) -> Ints:
        """For each mention of this text, the id that it already has, or NOBODY."""
        entities = dict(self.entities)
        return np.array([entities.get(place, NOBODY) for place in _places(analysis)], dtype=np.int64)

    def moved_on(self, analysis: Analysis, mentions_of: Mapping[int, list[int]]) -> Self:
        """The context of the next turn, once these further mentions have been reported, by entity."""
        words, places = analysis.words, _places(analysis)
        earliest = max(len(words) - CONTEXT_WORDS, 0)
        first = earliest + int(analysis.parse.opens_sentence[earliest:].argmax())
        cut = int(words.starts[first])
        fresh = ((places[mention], entity) for entity, group in mentions_of.items() for mention in group)
        return type(self)(
            self.text[cut : words.ends[-1]] + _BETWEEN_TURNS,
            tuple({max(offset - cut, 0): speaker for offset, speaker in self.speakers}.items()),
            tuple(
                (place._replace(head_offset=place.head_offset - cut), entity)
                for place, entity in (*self.entities, *fresh)
                if place.head_offset >= cut
            ),
        )


def _places(analysis: Analysis) -> list[_Place]:
    offsets = analysis.words.starts[analysis.mentions.phrases.heads].tolist()
    return list(map(_Place, offsets, (wording.coordinated for wording in analysis.mentions.wordings)))
