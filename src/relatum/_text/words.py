"""Splitting a text into words without losing track of where they are."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby, pairwise
from typing import NamedTuple, Self

import numpy as np

from relatum._core.arrays import Bools, Ints, mask_of
from relatum._core.corpus import AnnotatedText
from relatum._core.document import Span
from relatum._text.blocks import PlacedBlock
from relatum._text.columns import Table, read_tables
from relatum._text.layout import Layout
from relatum._text.markup import BREAK, ERASED, PADDING, shown
from relatum._text.tokenizer import word_lengths

# Every replacement is one character for one, so offsets into the plain copy hold for the original.
_PLAIN = str.maketrans(
    dict.fromkeys("‘’ʼ", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("\u2010\u2011", "-")
    | dict.fromkeys([*map(chr, range(32)), "\x7f", "\u200b", "\u2060", "\ufeff"], " ")
)
SOFT_HYPHEN = re.compile(r"\xad(?:(?<=[^\W\d_]\xad)\r?\n(?=[^\W\d_]))?")
"""With the line break that it may have caused."""
_MARKED_LETTER = re.compile(rf"\S(?:[\u0300-\u036f]|{SOFT_HYPHEN.pattern})+")
_PARAGRAPH_BREAK = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]|[\f\u2029]")
# The word rules may backtrack within an unspaced run, so longer runs are cut.
_RUN = re.compile(r"\S{1,200}")
_CLOSING_PUNCTUATION = tuple(".!?:;,…\"'-–—")


class Utterance(NamedTuple):
    """A run of words from one speaker, who may be unknown."""

    speaker: str | None
    words: Span


@dataclass(frozen=True)
class Words:
    """The words of `text`. Word `i` stands at `text[starts[i]:ends[i]]`."""

    text: str
    cleaned: str
    """As long as `text`, with its markup hidden."""
    forms: tuple[str, ...]
    """The words, with typographic quotes and hyphens made plain and accents composed."""
    starts: Ints
    ends: Ints
    breaks: Bools
    """Words that are known to open a sentence."""
    segmented: bool
    """Whether no other word opens one."""
    turns: tuple[Utterance, ...] = ()
    """If there are speakers, all the words in order."""
    blocks: tuple[PlacedBlock, ...] = ()
    """Of running text. They count characters."""
    source: AnnotatedText | None = None
    """The corpus's document that these are the words of."""

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def speakers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(turn.speaker for turn in self.turns if turn.speaker is not None))

    @cached_property
    def tables(self) -> tuple[Table, ...]:
        return tuple(read_tables(self.cleaned, self.blocks))

    @property
    def encoder_forms(self) -> list[str]:
        """The encoder sees no line ends, so a heading, a cell or an item gets a full stop to set it apart."""
        forms = list(self.forms)
        for block in self.blocks if len(self.blocks) > 1 else ():
            for span in block.spans:
                start, end = self.covering(span)
                if start < end and not forms[end - 1].endswith(_CLOSING_PUNCTUATION):
                    forms[end - 1] += ":" if span == block.label else "."
        return forms

    def shown(self, characters: Span) -> str:
        """These characters as they read: on one line, without markup."""
        return shown(SOFT_HYPHEN.sub("", self.cleaned[slice(*characters)])) or " ".join(
            self.text[slice(*characters)].split()
        )

    def characters(self, span: Span) -> Span:
        return Span(self.starts.item(span.start), self.ends.item(span.end - 1))

    def covering(self, characters: Span) -> Span:
        """The words that overlap these characters."""
        first = np.searchsorted(self.ends, characters.start, side="right")
        return Span(int(first), int(np.searchsorted(self.starts, characters.end)))

    def spoken_by(self, speakers: Iterable[tuple[int, str | None]]) -> Self:
        """With turns, from the character at which each speaker takes over. A turn opens a sentence."""
        first_words = {int(np.searchsorted(self.starts, offset)): speaker for offset, speaker in speakers}
        first_words.pop(len(self), None)
        changes = [next(run) for _, run in groupby(first_words, key=first_words.__getitem__)]
        breaks = self.breaks.copy()
        breaks[changes] = True
        turns = (
            Utterance(first_words[start], Span(start, end)) for start, end in pairwise([*changes, len(self)])
        )
        return replace(self, breaks=breaks, turns=tuple(turns))

    def split_at(self, offsets: Iterable[int]) -> Self:
        """With a word boundary at each of these characters."""
        cuts = np.unique(np.fromiter(offsets, dtype=np.int64))
        cuts = cuts[np.searchsorted(self.starts, cuts) > np.searchsorted(self.ends, cuts, side="right")]
        starts, ends = [], []
        for start, end in zip(np.union1d(self.starts, cuts), np.union1d(self.ends, cuts), strict=True):
            if (part := self.text[start:end]).strip():  # a word that came split may hold spaces
                starts.append(end - len(part.lstrip()))
                ends.append(start + len(part.rstrip()))
        return self.with_bounds(starts, ends)

    def with_bounds(self, starts: Sequence[int], ends: Sequence[int]) -> Self:
        """The same text, breaks and turns, in other words."""
        moved = np.searchsorted(ends, [*self.starts, len(self.text)], side="right").tolist()
        turns = (Utterance(speaker, Span(moved[start], moved[end])) for speaker, (start, end) in self.turns)
        return replace(
            self,
            forms=tuple(_form(self.shown(Span(*word))) for word in zip(starts, ends, strict=True)),
            starts=np.array(starts, dtype=np.int64),
            ends=np.array(ends, dtype=np.int64),
            breaks=mask_of([moved[word] for word in np.flatnonzero(self.breaks)], len(starts)),
            turns=tuple(turn for turn in turns if turn.words.start < turn.words.end),
        )

    @classmethod
    def from_layout(cls, layout: Layout) -> Self:
        """The words that a reader sees. Each block, cell and speaker's label opens a sentence."""
        text, cleaned, blocks = layout
        visible, origins, stops = _visible(cleaned)
        found = cls.from_text(visible)
        starts, ends = origins[found.starts], stops[found.ends - 1]
        openings = [span.start for block in blocks for span in block.spans]
        openings += (mark.end() for mark in re.finditer(f"{BREAK}+", cleaned))
        breaks = mask_of(np.searchsorted(starts, [0, *openings]), len(found))
        words = cls(text, cleaned, found.forms, starts, ends, breaks, segmented=False, blocks=blocks)
        if not any(block.speaker for block in blocks):
            return words
        return words.spoken_by([(0, None), *((block.start, block.speaker) for block in blocks)])

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Every visible character is in a word, as a corpus's labels need. Only an empty line is a break."""
        plain, origins = _one_character_a_letter(text)
        starts, ends = origins[np.fromiter(_word_bounds(plain), dtype=np.int64).reshape(-1, 2).T]
        paragraphs = np.searchsorted(starts, [0, *(gap.end() for gap in _PARAGRAPH_BREAK.finditer(text))])
        form = cache(_form)  # equal words then share one string
        forms = tuple(
            form(text[start:end]) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
        )
        breaks = mask_of(paragraphs, len(forms))
        return cls(text, text, forms, starts, ends, breaks, segmented=False)

    @classmethod
    def from_sentences(
        cls, words: Sequence[str], sentences: Sequence[Span], spaces: Sequence[str] | None = None
    ) -> Self:
        """Words and sentences as given. The text puts `spaces[i]`, or one space, after word `i`."""
        spaced = [word + space for word, space in zip(words, spaces or [" "] * len(words), strict=True)]
        return cls.placed("".join(spaced), words, np.cumsum([0, *map(len, spaced)])[:-1].tolist(), sentences)

    @classmethod
    def placed(
        cls, text: str, words: Sequence[str], starts: Sequence[int], sentences: Sequence[Span]
    ) -> Self:
        """Words and sentences as given, which stand in `text` at `starts`."""
        offsets, lengths = np.array([starts, [len(word) for word in words]], dtype=np.int64)
        breaks = mask_of([sentence.start for sentence in sentences], len(words))
        return cls(text, text, tuple(map(_form, words)), offsets, offsets + lengths, breaks, segmented=True)


def _form(word: str) -> str:
    if word.isascii() and word.isprintable():
        return word
    return unicodedata.normalize("NFC", SOFT_HYPHEN.sub("", word) or word).translate(_PLAIN)


def _visible(cleaned: str) -> tuple[str, Ints, Ints]:
    """Without the marks that take no room, and where each remaining character starts and ends."""
    codes = np.frombuffer(cleaned.encode("utf-32-le"), dtype=np.uint32)
    starts = np.flatnonzero(codes != ord(PADDING))
    is_kept = codes[starts] != ord(ERASED)
    ends = np.append(starts, len(codes))[1:]
    return cleaned.replace(ERASED, "").replace(PADDING, ""), starts[is_kept], ends[is_kept]


def _one_character_a_letter(text: str) -> tuple[str, Ints]:
    """A plain copy without combining accents or soft hyphens, and where each of its offsets is in `text`."""
    kept = np.ones(len(text) + 1, dtype=bool)

    def composed(letter: re.Match[str]) -> str:
        if letter[0][0].translate(_PLAIN) == " ":
            return letter[0]
        kept[letter.start() + 1 : letter.end()] = False
        return unicodedata.normalize("NFC", letter[0])[0]

    return _MARKED_LETTER.sub(composed, text).translate(_PLAIN), np.flatnonzero(kept)


def _word_bounds(text: str) -> Iterator[int]:
    """The start and then the end of each word, whatever the kind and amount of white space between."""
    for run in _RUN.finditer(text):
        position = run.start()
        for length in word_lengths(run[0]):
            yield position
            position += length
            yield position
