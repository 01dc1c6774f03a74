"""Spans of words that may be mentions, and their heads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from relatum._analysis.agreement import GenderCue
from relatum._analysis.lexemes import Lexemes
from relatum._analysis.syntax import Parse
from relatum._arrays import Bools, Floats, Ints
from relatum._document import Span

MAX_WIDTH = 64
"""The longest phrase that the detector considers, in words."""

_BUCKET_EDGES = np.array([1, 2, 3, 4, 5, 7, 10, 16, 32, 64, 128])
BUCKETS = len(_BUCKET_EDGES) + 1


def bucket(counts: Ints) -> Ints:
    """Distances and widths on a roughly logarithmic scale."""
    return np.searchsorted(_BUCKET_EDGES, counts, side="right")


@dataclass(frozen=True)
class Phrases:
    """Half-open spans of words, each with its head word."""

    starts: Ints
    ends: Ints
    heads: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, index: int) -> Span:
        return Span(int(self.starts[index]), int(self.ends[index]))

    def spans(self) -> list[Span]:
        return list(map(Span, self.starts.tolist(), self.ends.tolist()))

    def words(self, limit: int = MAX_WIDTH) -> tuple[Ints, Bools]:
        """The first `limit` words of each phrase, as (phrases, width) indices and a mask of the real ones."""
        return _padded(self.starts, self.ends, limit)

    @classmethod
    def with_heads(cls, spans: Iterable[Span], parse: Parse, lexemes: Lexemes) -> Self:
        """A head is the first word governed from outside its phrase, and a noun if there is a choice."""
        starts, ends = np.array(list(spans), dtype=np.int64).reshape(-1, 2).T
        words, real = _padded(starts, ends, MAX_WIDTH)
        governors = parse.governors[words]
        outside = (governors < starts[:, None]) | (governors >= ends[:, None])
        merit = real * (1 + parse.nominal[words] + 2 * (outside & (lexemes.keys[words] != 0)))
        heads = starts + merit.argmax(axis=1)

        # "The city of Leeds" is Leeds, but "the state of the Union" and "a city of hills" are not names.
        after_of = np.minimum(heads + 2, ends - 1)
        introduces = (
            (lexemes.place_nouns[heads] == 1) & (lexemes.ofs[after_of - 1] == 1) & (after_of > heads + 1)
        )
        names = real & (governors == heads[:, None]) & parse.proper[words] & (words >= after_of[:, None])
        moves = introduces & parse.proper[after_of] & names.any(axis=1)
        return cls(starts, ends, np.where(moves, starts + names.argmax(axis=1), heads))

    def pronouns(self, lexemes: Lexemes) -> Ints:
        return lexemes.pronouns[self.heads]

    def gender_cues(self, parse: Parse, lexemes: Lexemes) -> Ints:
        """The head's cue; for a name, that of the word before it ("Mrs", "sister") or else of the name."""
        before = np.where(self.heads > self.starts, lexemes.word_cues[self.heads - 1], GenderCue.NONE)
        before = np.where(lexemes.pronouns[self.heads - 1] == 0, before, GenderCue.NONE)
        of_name = np.where(before != GenderCue.NONE, before, lexemes.name_cues[self.heads])
        return np.where(parse.proper[self.heads], of_name, lexemes.word_cues[self.heads])


def _padded(starts: Ints, ends: Ints, limit: int) -> tuple[Ints, Bools]:
    words = starts[:, None] + np.arange(min(limit, (ends - starts).max(initial=1)))
    return np.minimum(words, ends[:, None] - 1), words < ends[:, None]


def all_spans(sentence_bounds: Ints) -> tuple[Ints, Ints]:
    """The starts and ends of all spans of up to MAX_WIDTH words inside a sentence, by start and then end."""
    words = np.arange(sentence_bounds[0], sentence_bounds[-1])
    counts = np.minimum(np.repeat(sentence_bounds[1:], np.diff(sentence_bounds)) - words, MAX_WIDTH)
    starts = np.repeat(words, counts)
    widths = np.arange(len(starts)) - np.repeat(counts.cumsum() - counts, counts) + 1
    return starts, starts + widths


def text_order(span: Span) -> tuple[int, int]:
    """The sort key for mentions: left to right, and a phrase before those nested in it."""
    return span.start, -span.end


def without_crossings(starts: Ints, ends: Ints, scores: Floats) -> dict[Span, float]:
    """Keep spans best first, unless one overlaps a kept span without nesting."""
    kept: dict[Span, float] = {}
    for index in np.argsort(-scores, kind="stable").tolist():
        start, end = int(starts[index]), int(ends[index])
        if not any(left < start < right < end or start < left < end < right for left, right in kept):
            kept[Span(start, end)] = float(scores[index])
    return kept


def without_rivals(probabilities: Mapping[Span, float], parse: Parse, lexemes: Lexemes) -> dict[Span, float]:
    """Of spans with one head, drop those that lose to another and are probably not mentions themselves.

    Two likely ones are usually a coordination and its first member. But "Leeds" is never a second
    mention inside "the city of Leeds".
    """
    heads = dict(
        zip(probabilities, Phrases.with_heads(probabilities, parse, lexemes).heads.tolist(), strict=True)
    )
    likeliest = {heads[span]: span for span in sorted(probabilities, key=probabilities.__getitem__)}
    kept = {
        span: value for span, value in probabilities.items() if value >= 0.5 or likeliest[heads[span]] == span
    }
    introduced = {span for span in kept if span.start <= parse.governors[heads[span]] < span.end}
    taken = {heads[span] for span in introduced}
    return {span: value for span, value in kept.items() if span in introduced or heads[span] not in taken}
