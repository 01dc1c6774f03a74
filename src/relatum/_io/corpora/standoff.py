"""From annotations that count characters to an `AnnotatedText`, which counts words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from relatum._core.corpus import AnnotatedText, FactMention, Triple, sentences_around
from relatum._core.document import Form, Span
from relatum._text.words import Words

_RUN = re.compile(r"\S+")
_SENTENCE_END = re.compile(r"[.!?…]+")
_CLOSERS = frozenset("\"'”’)]")


class Marked(NamedTuple):
    """A mention of the entity that the file calls `entity`."""

    entity: str
    extent: Span
    type: str | None = None
    head: int | None = None
    """Any character of the head word."""
    form: Form | None = None


class Link(NamedTuple):
    """A relation between two entities, with the extents of the mentions that state it if they are known."""

    head: str
    label: str
    tail: str
    extents: tuple[Span, Span] | None = None


class Segmentation(NamedTuple):
    """The characters of each word, and offsets from which a new sentence runs."""

    words: list[Span]
    openings: list[int]


def from_characters(
    name: str,
    text: str,
    mentions: Sequence[Marked],
    links: Sequence[Link] | None = None,
    *,
    genre: str | None = None,
    tokenised: bool = False,
    segmentation: Segmentation | None = None,
) -> AnnotatedText:
    """Words are split at the edges of mentions, and no sentence ends inside one.

    A `tokenised` text has white space between its words and a sentence on each line. Every mention
    must pass `check_extent`, and links must join these mentions.
    """
    extents, known_openings = segmentation or _segmentation(text, mentions, tokenised=tokenised)
    starts, ends = [start for start, _ in extents], [end for _, end in extents]
    words = tuple(text[start:end] for start, end in extents)
    leading, *spaces = (text[end:start] for end, start in zip([0, *ends], [*starts, len(text)], strict=True))

    def covering(extent: Span) -> Span:
        return Span(bisect_right(ends, extent.start), bisect_left(starts, extent.end))

    placed = sorted(((covering(mention.extent), mention) for mention in mentions), key=lambda pair: pair[0])
    chains: dict[str, dict[Span, None]] = {}
    for span, mention in placed:
        chains.setdefault(mention.entity, {})[span] = None
    index = {entity: position for position, entity in enumerate(chains)}
    stated = [(Triple(index[link.head], link.label, index[link.tail]), link.extents) for link in links or ()]
    openings = [bisect_left(starts, at) for at in known_openings]
    if not (tokenised or segmentation):
        openings += _sentence_openings(words, spaces)
    placed.reverse()  # of two annotations of one span, the first wins
    return AnnotatedText(
        id=name,
        words=words,
        spaces=tuple(spaces),
        leading_space=leading,
        sentences=sentences_around(openings, len(words), (span for span, _ in placed)),
        sentences_guessed=not tokenised,
        chains=tuple(map(tuple, chains.values())),
        chain_ids=tuple(chains),
        genre=genre,
        types={span: mention.type for span, mention in placed if mention.type},
        forms={span: mention.form for span, mention in placed if mention.form},
        heads={
            span: min(max(bisect_right(ends, mention.head), span.start), span.end - 1)
            for span, mention in placed
            if mention.head is not None
        },
        facts=None if links is None else tuple(sorted({fact for fact, _ in stated})),
        fact_mentions=tuple(sorted({FactMention(fact, *map(covering, at)) for fact, at in stated if at})),
    )


def check_extent(text: str, extent: Span) -> None:
    if not 0 <= extent.start < extent.end <= len(text):
        raise ValueError(f"characters {extent.start} to {extent.end} are no part of a text of {len(text)}")
    if text[slice(*extent)].isspace():
        raise ValueError(f"characters {extent.start} to {extent.end} are only white space")


def is_quote_of(quote: str, passage: str) -> bool:
    """Annotation files do not keep the white space of the text that they quote."""
    return "".join(quote.split()) == "".join(passage.split())


def as_counted(text: str, quotes: Iterable[tuple[Sequence[Span], str]]) -> str:
    """The text as these offsets count it: before its line ends were converted, or with a byte-order mark."""
    quotes = list(quotes)
    return max(
        (text, text.replace("\r\n", "\n"), f"\ufeff{text}"),
        key=lambda version: sum(is_quote_of(quote, passage_at(version, parts)) for parts, quote in quotes),
    )


def passage_at(text: str, parts: Iterable[Span]) -> str:
    return " ".join(text[start:end] for start, end in parts)


def whole_of(parts: Sequence[Span]) -> Span:
    return Span(min(start for start, _ in parts), max(end for _, end in parts))


def has_gap(text: str, parts: Iterable[Span]) -> bool:
    """Whether more than white space lies between the parts of a mention."""
    return any(text[before.end : after.start].strip() for before, after in pairwise(sorted(parts)))


def _segmentation(text: str, mentions: Iterable[Marked], *, tokenised: bool) -> Segmentation:
    cuts = {edge for mention in mentions for edge in mention.extent}
    if tokenised:
        openings = [line_end.end() for line_end in re.finditer(r"[\r\n]", text)]
    else:
        found = Words.from_text(text)
        cuts.update(found.starts.tolist(), found.ends.tolist())
        openings = found.starts[found.breaks].tolist()
    return Segmentation(list(split_runs(text, sorted(cuts))), openings)


def split_runs(text: str, cuts: Sequence[int]) -> Iterator[Span]:
    for run in _RUN.finditer(text):
        inner = cuts[bisect_right(cuts, run.start()) : bisect_left(cuts, run.end())]
        yield from (Span(*bounds) for bounds in pairwise([run.start(), *inner, run.end()]))


def _sentence_openings(words: Sequence[str], spaces: Sequence[str]) -> Iterator[int]:
    """After a full stop, which the tokenizer leaves on abbreviations, and any quotation marks or brackets."""
    ended = False
    for index, word in enumerate(words):
        if ended and spaces[index - 1] and not word[0].islower():
            yield index
        ended = bool(_SENTENCE_END.fullmatch(word)) or (ended and word in _CLOSERS and not spaces[index - 1])
