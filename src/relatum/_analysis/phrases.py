"""Spans of words that may be mentions, and their heads."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from relatum._analysis.syntax import Parse
from relatum._core.arrays import Bools, Floats, Ints, Strings, is_among
from relatum._core.document import Span
from relatum._network.features import MentionFeatures, padded_words
from relatum._network.rows import row_slices
from relatum._text.agreement import GenderCue
from relatum._text.lexemes import Lexemes

MAX_WIDTH = 64
"""The longest phrase that the detector considers, in words."""

PHRASAL_SCHEMES = frozenset({"gum", "ontonotes", "litbank"})
"""Their mentions are noun phrases or clauses. Those of a user's scheme can be any words, like "in May"."""

_NEVER_FIRST = ("case", "punct", "cc", "aux", "aux:pass")
_NEVER_LAST = (*_NEVER_FIRST, "det", "mark", "amod", "nummod")
"""If the word that they depend on is still to come."""
_BLOCK = 4096


@dataclass(frozen=True)
class Phrases:
    """Half-open spans of words, each with its head word."""

    starts: Ints
    ends: Ints
    heads: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, index: int) -> Span:
        return Span(self.starts.item(index), self.ends.item(index))

    def spans(self) -> list[Span]:
        return list(map(Span, self.starts.tolist(), self.ends.tolist()))

    @classmethod
    def with_heads(cls, spans: Iterable[Span], parse: Parse, lexemes: Lexemes) -> Self:
        """A head is the first word governed from outside its phrase, and a noun if there is a choice."""
        starts, ends = np.array(list(spans), dtype=np.int64).reshape(-1, 2).T
        heads = np.empty_like(starts)
        for some in row_slices(len(starts), _BLOCK):
            heads[some] = _heads(starts[some], ends[some], parse, lexemes)
        return cls(starts, ends, heads)

    def features(self, parse: Parse, lexemes: Lexemes) -> MentionFeatures:
        cues = self.gender_cues(parse, lexemes)
        return MentionFeatures(self.starts, self.ends, self.heads, self.pronouns(lexemes), cues)

    def pronouns(self, lexemes: Lexemes) -> Ints:
        return lexemes.pronouns[self.heads]

    def gender_cues(self, parse: Parse, lexemes: Lexemes) -> Ints:
        """The head's cue; for a name, that of the word before it ("Mrs", "sister") or else of the name."""
        before = np.where(self.heads > self.starts, lexemes.word_cues[self.heads - 1], GenderCue.NONE)
        before = np.where(lexemes.pronouns[self.heads - 1] == 0, before, GenderCue.NONE)
        of_name = np.where(before != GenderCue.NONE, before, lexemes.name_cues[self.heads])
        return np.where(parse.proper[self.heads], of_name, lexemes.word_cues[self.heads])


def _heads(starts: Ints, ends: Ints, parse: Parse, lexemes: Lexemes) -> Ints:
    words, real = padded_words(starts, ends, MAX_WIDTH)
    governors = parse.governors[words]
    outside = (governors < starts[:, None]) | (governors >= ends[:, None])
    merit = real * (1 + parse.nominal[words] + 2 * (outside & (lexemes.keys[words] != 0)))
    heads = starts + merit.argmax(axis=1)

    # "The city of Leeds" is Leeds, but "the state of the Union" and "a city of hills" are not names.
    after_of = np.minimum(heads + 2, ends - 1)
    introduces = (lexemes.place_nouns[heads] == 1) & (lexemes.ofs[after_of - 1] == 1) & (after_of > heads + 1)
    if introduces.any():
        names = real & (governors == heads[:, None]) & parse.proper[words] & (words >= after_of[:, None])
        moves = introduces & parse.proper[after_of] & names.any(axis=1)
        heads = np.where(moves, starts + names.argmax(axis=1), heads)

    # Likewise "the poet Ana Ruiz" is Ana Ruiz, whichever of the two the parser puts on top.
    following = np.minimum(heads + 1, ends - 1)
    if not parse.proper[following].any():
        return np.asarray(heads)
    describes = parse.nominal[heads] & ~parse.proper[heads] & (lexemes.pronouns[heads] == 0)
    above = parse.governors[following]
    apposed = (above == heads) & is_among(parse.dependencies[following], ("appos", "flat"))
    describes |= apposed & (parse.tags[heads] == "FW")
    named = describes & parse.proper[following] & (apposed | (above < starts) | (above >= ends))
    return np.asarray(np.where(named, following, heads))


def all_spans(sentence_bounds: Ints) -> tuple[Ints, Ints]:
    """The starts and ends of all spans of up to MAX_WIDTH words inside a sentence, by start and then end."""
    words = np.arange(sentence_bounds[0], sentence_bounds[-1])
    counts = np.minimum(np.repeat(sentence_bounds[1:], np.diff(sentence_bounds)) - words, MAX_WIDTH)
    starts = np.repeat(words, counts)
    widths = np.arange(len(starts)) - np.repeat(counts.cumsum() - counts, counts) + 1
    return starts, starts + widths


def phrase_edges(governors: Ints, dependencies: Strings) -> tuple[Bools, Bools]:
    """Which words can be the first, and which the last, of a mention in one of the PHRASAL_SCHEMES."""
    leans_forward = governors > np.arange(len(governors))
    return ~is_among(dependencies, _NEVER_FIRST), ~(leans_forward & is_among(dependencies, _NEVER_LAST))


def text_order(span: Span) -> tuple[int, int]:
    """The sort key for mentions: left to right, and a phrase before those nested in it."""
    return span.start, -span.end


def without_crossings(starts: Ints, ends: Ints, scores: Floats) -> dict[Span, float]:
    """Keep spans best first, unless one overlaps a kept span without nesting."""
    order = np.argsort(-scores, kind="stable")
    starts, ends = starts[order], ends[order]
    crosses = (starts[:, None] < starts) & (starts < ends[:, None]) & (ends[:, None] < ends)
    crosses |= crosses.T
    kept = np.ones(len(order), dtype=bool)
    for index in np.flatnonzero(crosses.any(axis=1)).tolist():
        kept[index] = not (crosses[index, :index] & kept[:index]).any()
    spans = map(Span, starts[kept].tolist(), ends[kept].tolist())
    return dict(zip(spans, scores[order][kept].tolist(), strict=True))


def without_rivals(probabilities: Mapping[Span, float], parse: Parse, lexemes: Lexemes) -> dict[Span, float]:
    """Of the spans with one head, keep the likeliest, with the probability that any of them is a mention.

    Only a coordination shares its head, with its first member, if both are probably mentions. And "the city
    of Leeds" always wins over the "Leeds" in it.
    """
    by_head: defaultdict[int, list[Span]] = defaultdict(list)
    spans = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    for span, head in zip(spans, Phrases.with_heads(spans, parse, lexemes).heads.tolist(), strict=True):
        by_head[head].append(span)

    kept: dict[Span, float] = {}
    for head, group in by_head.items():
        if len(group) == 1:
            kept[group[0]] = probabilities[group[0]]
            continue
        rivals = [group[0], *(span for span in group[1:] if probabilities[span] >= 0.5)]
        introduced = [span for span in rivals if span.start <= parse.governors[head] < span.end]
        chosen: list[Span] = []
        for span in introduced or rivals:
            if all(_coordinates(span, other, head, parse) for other in chosen):
                chosen.append(span)
        # The rival extents are one mention, so their probabilities add up.
        others = sum(probabilities[span] for span in group if span not in chosen)
        kept |= {span: min(probabilities[span] + others, 1.0) for span in chosen}
    return kept


def _coordinates(one: Span, other: Span, head: int, parse: Parse) -> bool:
    """Whether the longer span goes on to add a conjunct to the shorter."""
    added = slice(*sorted((one.end, other.end)))
    conjuncts = (parse.dependencies[added] == "conj") & (parse.governors[added] == head)
    return bool(conjuncts.any() or "CC" in parse.tags[added][:2])
