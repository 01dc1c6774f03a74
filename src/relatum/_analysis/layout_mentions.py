"""Mentions that the layout vouches for: speakers' labels and the names in tables and lists.

The encoder was trained on sentences, and often misses or mistypes a name that stands alone.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from relatum._analysis.mentions import Mentions
from relatum._analysis.wording import Wording
from relatum._core.arrays import Floats
from relatum._core.document import Span
from relatum._text.columns import Column, Table, name_lists
from relatum._text.headers import PERSON
from relatum._text.words import Words

_LEAST_SHARE = 0.1
"""Of the encoder's votes, for the subjects of a table to take the type that its other columns call for."""
_LEAST_NAMES = 0.7
"""The share of a list that the tagger must take for names, for the rest to be names too."""


def with_layout_spans(probabilities: Mapping[Span, float], words: Words) -> dict[Span, float]:
    """The detector's spans outside headers, with a whole label or name in place of any that overlap it."""
    columns = (column for table in words.tables for column in table.columns)
    certain = [
        *_labels(words),
        *chain.from_iterable(_lists(words)),
        *(name for column in columns for name in _names(words, column)),
    ]
    headers = [words.covering(cell) for table in words.tables for cell in table.header_cells]
    taken = {word for span in certain + headers for word in range(*span)}
    kept = {span: each for span, each in probabilities.items() if taken.isdisjoint(range(*span))}
    return kept | dict.fromkeys(certain, 1.0)


def with_layout_types(mentions: Mentions, words: Words, kinds: Sequence[str]) -> Mentions:
    """A label names a person, and one column has one type. `kinds` are `Labels.entity_kinds`."""
    index_of = {span: index for index, span in enumerate(mentions.phrases.spans())}
    types, wordings = mentions.types.copy(), list(mentions.wordings)

    def settle(spans: list[Span], allowed: set[str], least_share: float = 0.0) -> None:
        members = [index_of[span] for span in spans if span in index_of]
        if not members:
            return
        votes: Floats = types[members].mean(axis=0)
        suitable = votes * np.isin(kinds, list(allowed))
        types[members] = suitable / suitable.sum() if suitable.sum() > least_share else votes
        if allowed and suitable.sum() > least_share:
            for member in members:
                wordings[member] = _as_name(wordings[member], mentions.phrases.span(member))

    settle(list(_labels(words)), {PERSON})
    for spans in _lists(words):
        members = [index_of[span] for span in spans if span in index_of]
        if members and mentions.is_name[members].mean() >= _LEAST_NAMES:
            for member in members:
                wordings[member] = _as_name(wordings[member], mentions.phrases.span(member))
    for table in words.tables:
        for index, column in enumerate(table.columns):
            if column.entity_types or index != table.subject:
                settle(list(_names(words, column)), column.entity_types)
            else:
                settle(list(_names(words, column)), _subject_types(table), _LEAST_SHARE)
    return replace(mentions, types=types, wordings=tuple(wordings))


def _labels(words: Words) -> Iterator[Span]:
    spans = (words.covering(block.label) for block in words.blocks if block.label)
    return (span for span in spans if span.start < span.end)


def _lists(words: Words) -> Iterator[list[Span]]:
    return (list(map(words.covering, names)) for names in name_lists(words.cleaned, words.blocks))


def _names(words: Words, column: Column) -> Iterator[Span]:
    return (words.covering(name) for cell in column.names for name in cell)


def _subject_types(table: Table) -> set[str]:
    """Those that suit all the table's headers."""
    suited = [{meaning.subject for meaning in column.meanings} for column in table.columns if column.meanings]
    return set.intersection(*suited) if suited else set()


def _as_name(wording: Wording, span: Span) -> Wording:
    is_whole = wording.form == "name" and wording.core == (span.start + len(wording.titles), span.end)
    return wording if is_whole and not wording.coordinated else Wording("name", span)
