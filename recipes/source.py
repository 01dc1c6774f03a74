"""One corpus's share of the training data."""

import csv
import json
import lzma
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from relatum._text.words import Words
from relatum._training.examples import Example

T = TypeVar("T")
Row = dict[str, Any]

_TREEBANK_ESCAPES = {
    **dict.fromkeys(("``", "''"), '"'),
    **dict(zip(("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-", "`"), "()[]{}'", strict=True)),
}


@dataclass(frozen=True)
class Source:
    examples: Sequence[Example]
    held_out: Sequence[Example] = ()
    """Kept from the encoder, which is overconfident on its own training text, to fit what stacks on it."""


def split_by_name(items: Sequence[T], name: Callable[[T], str], one_in: int) -> tuple[list[T], list[T]]:
    """The items to train on and those to hold out. Items with one name stay together."""
    parts: tuple[list[T], list[T]] = ([], [])
    for item in items:
        parts[zlib.crc32(name(item).encode()) % one_in == 0].append(item)
    return parts


def split_evenly(items: Sequence[T], one_in: int) -> tuple[list[T], list[T]]:
    """The same for a short list, where even spacing covers the genres better than chance."""
    held = range(one_in // 2, len(items), one_in)
    return [item for index, item in enumerate(items) if index not in held], [items[index] for index in held]


def split_examples(named: Sequence[tuple[str, Example]], one_in: int) -> Source:
    train, held_out = split_by_name(named, lambda item: item[0], one_in)
    return Source([example for _, example in train], [example for _, example in held_out])


def plain_words(tokens: Sequence[str]) -> tuple[str, ...]:
    """A corpus's tokens as our own tokenizer would spell them."""
    return Words.from_sentences([_TREEBANK_ESCAPES.get(token, token) for token in tokens], ()).forms


def plain_brackets(text: str) -> str:
    return re.sub("-[LR][RSC]B-", lambda escape: _TREEBANK_ESCAPES[escape[0]], text)


def repaired(text: str) -> str:
    """Some corpora have UTF-8 that was read as Latin-1."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def listed_documents(corpus: str) -> list[str]:
    """Those of a corpus that the recipes use."""
    return (Path(__file__).parent / f"documents/{corpus}.txt").read_text(encoding="utf-8").splitlines()


def csv_rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as lines:
        yield from csv.DictReader(lines)


def json_lines(path: Path) -> Iterator[Row]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)
