"""Labelled text, as corpus readers give it. Spans here count words, not characters."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from relatum._core.document import Form, Span

ROOT = -1
"""The governor of a sentence's root word."""

SYMMETRIC_RELATIONS = frozenset({"PER-SOC", "PHYS.near"})

Chain = tuple[Span, ...]
"""The mentions of one entity."""


class Syntax(NamedTuple):
    """Per word: its Penn Treebank tag, its governor's index in the document, and their UD relation."""

    tags: tuple[str, ...]
    governors: tuple[int, ...]
    dependencies: tuple[str, ...]


class Constituent(NamedTuple):
    """A node of a constituency tree, over the words from `start` to `end`."""

    label: str
    start: int
    end: int
    children: tuple["Constituent", ...] = ()

    @classmethod
    def over(cls, label: str, children: Sequence["Constituent"]) -> "Constituent":
        return cls(label, children[0].start, max(child.end for child in children), tuple(children))


class Triple(NamedTuple):
    """A relation between two entities, given by index. A label reads `TYPE[.subtype[.detail]]`."""

    head: int
    label: str
    tail: int


class FactMention(NamedTuple):
    """A mention of a fact's head and one of its tail, between which the text states it."""

    fact: Triple
    head: Span
    tail: Span


class SourceLines(NamedTuple):
    """A document as a CoNLL file has it, so that the same format can be written with all its columns."""

    format: str
    sentences: tuple[tuple[str, ...], ...]
    header: str = ""


@dataclass(frozen=True, kw_only=True)
class AnnotatedText:
    """One document of a corpus. A layer that the corpus does not label is None or empty."""

    id: str
    words: tuple[str, ...]
    sentences: tuple[Span, ...]
    chains: tuple[Chain, ...]
    chain_ids: tuple[str, ...] = ()
    """The file's own name for each chain."""
    members: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    """For the chain of a group, those of its members: its split antecedents."""
    spaces: tuple[str, ...] | None = None
    """What follows each word in the original text."""
    genre: str | None = None
    speakers: tuple[tuple[int, str | None], ...] = ()
    """The word at which each speaker takes over, from word 0. None stands for an unknown one."""
    syntax: Syntax | None = None
    types: Mapping[Span, str] = field(default_factory=dict)
    heads: Mapping[Span, int] = field(default_factory=dict)
    facts: tuple[Triple, ...] | None = None
    fact_mentions: tuple[FactMention, ...] = ()
    """Where the facts are stated, as far as the corpus says."""
    forms: Mapping[Span, Form] = field(default_factory=dict)
    leading_space: str = ""
    """What precedes the first word in the original text."""
    sentences_guessed: bool = False
    """Whether the corpus has only characters, so that its words and sentences were found by rule."""
    source: SourceLines | None = field(default=None, compare=False, repr=False)

    def spaced(self) -> tuple[str, tuple[Span, ...]]:
        """The text, and each word's characters in it. Without `spaces`, a sentence is a line."""
        ends = {sentence.end - 1 for sentence in self.sentences}
        spaces = self.spaces or ["\n" if index in ends else " " for index in range(len(self.words))]
        pieces = [self.leading_space, *chain.from_iterable(zip(self.words, spaces, strict=True))]
        return "".join(pieces), consecutive_spans(map(len, pieces))[1::2]

    def speaker_at(self, word: int) -> str | None:
        turn = bisect_right(self.speakers, word, key=itemgetter(0))
        return self.speakers[turn - 1][1] if turn else None

    def head_of(self, mention: Span) -> int | None:
        """The head word that the corpus gives, else the word nearest the root, if there is a tree."""
        if mention in self.heads or self.syntax is None:
            return self.heads.get(mention)
        governors = self.syntax.governors

        def depth(word: int) -> int:
            steps = 0
            while word != ROOT and steps < len(governors):  # the bound stops at a cycle
                word, steps = governors[word], steps + 1
            return steps

        return min(range(*mention), key=depth)


class CorpusSentences(list[list[str]]):
    """A corpus's document as sentences of words. Its result can be written into the corpus's own lines."""

    def __init__(self, source: AnnotatedText) -> None:
        super().__init__(list(source.words[start:end]) for start, end in source.sentences)
        self.source = source


def consecutive_spans(lengths: Iterable[int]) -> tuple[Span, ...]:
    """Spans of these lengths, laid end to end from zero."""
    return tuple(Span(*bounds) for bounds in pairwise(accumulate(lengths, initial=0)))


def speaker_changes(by_word: Iterable[tuple[int, str | None]]) -> tuple[tuple[int, str | None], ...]:
    """`AnnotatedText.speakers`, from the speaker at each word or at the first of each sentence."""
    changes = tuple(next(run) for _, run in groupby(by_word, key=itemgetter(1)))
    return changes if any(speaker for _, speaker in changes) else ()


def sentences_around(starts: Iterable[int], length: int, unbroken: Iterable[Span]) -> tuple[Span, ...]:
    """Sentences over `length` words that open at `starts`, except inside any of the `unbroken` spans."""
    inside = {word for span in unbroken for word in range(span.start + 1, span.end)}
    return tuple(Span(*bounds) for bounds in pairwise(sorted({0, *starts, length} - inside)))


def extent_of(mention: Span, words: Sequence[Span]) -> Span:
    """The characters of a mention, given those of each word."""
    return Span(words[mention.start].start, words[mention.end - 1].end)


def relation_type(label: str) -> str:
    return label.partition(".")[0]


def is_symmetric(label: str) -> bool:
    return label in SYMMETRIC_RELATIONS or relation_type(label) in SYMMETRIC_RELATIONS
