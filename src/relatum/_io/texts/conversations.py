"""A table whose rows are the turns of conversations."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from itertools import chain, groupby, islice
from statistics import median

from relatum._core.errors import InputError
from relatum._io.texts.columns import CONVERSATION_NAMES, ID_NAMES, SPEAKER_NAMES, count_words, find_column
from relatum._io.texts.records import TextRecord, read_records
from relatum._io.texts.source import Item, Source, Text
from relatum._text.blocks import Block

_SAMPLED_ROWS = 50
_LONGEST_USUAL_TURN = 200
"""In words. Longer rows are whole speeches or mails."""


def read_rows(source: Source, rows: Iterable[TextRecord | InputError]) -> Iterator[Item]:
    """With a speaker column, successive rows of one id are one document. Without ids, the whole table is."""
    rest = iter(rows)
    for first in rest:
        if isinstance(first, TextRecord):
            yield from _read_after(source, first, rest)
            return
        yield first


def _read_after(source: Source, first: TextRecord, rest: Iterator[TextRecord | InputError]) -> Iterator[Item]:
    names, rows = first.fields, chain([first], rest)
    if not find_column(names, *SPEAKER_NAMES) or not {"sentences", "speakers", "mentions"}.isdisjoint(names):
        yield from read_records(source, rows)
        return
    id_column = source.options.id_column or find_column(names, *CONVERSATION_NAMES, *ID_NAMES)
    source = copy(source)
    source.options = replace(source.options, id_column=id_column)
    items = read_records(source, rows)
    if not id_column:
        sample = list(islice(items, _SAMPLED_ROWS))
        lengths = [count_words(each.text) for each in sample if isinstance(each, Text)]
        if len(lengths) < 2 or median(lengths) > _LONGEST_USUAL_TURN:
            yield from chain(sample, items)
            return
        source.warn("reading its rows as one conversation; --id-column can name what tells documents apart")
        items = (
            replace(each, id=source.name) if isinstance(each, Text) else each for each in chain(sample, items)
        )
    yield from _joined(source, items)


def _joined(source: Source, items: Iterable[Item]) -> Iterator[Item]:
    """A bad row does not end its conversation: its error comes after it."""
    others: list[Item] = []

    def texts() -> Iterator[Text]:
        for item in items:
            if isinstance(item, Text):
                yield item
            else:
                others.append(item)

    for _, turns in groupby(texts(), key=lambda each: each.id):
        yield _conversation(source, turns)
        yield from others
        others.clear()
    yield from others


def _conversation(source: Source, turns: Iterator[Text]) -> Text | InputError:
    first, second = next(turns), next(turns, None)
    if second is None:
        return first
    blocks = (
        Block("turn", str(turn.text).strip(), turn.speakers[0] if turn.speakers else None)
        for turn in chain([first, second], turns)
    )
    try:
        return replace(source.document(blocks), id=first.id, source=first.source)
    except InputError as error:
        return InputError(f"{error} (the conversation that starts at {first.source})")
