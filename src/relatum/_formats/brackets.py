"""Matching the brackets with which the CoNLL formats mark mentions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from relatum._corpus import Chain
from relatum._document import Span

_BRACKET = re.compile(r"(\(?)([^()|]+)(\)?)\|?")


class Bracket(NamedTuple):
    content: str
    opens: bool
    closes: bool


def parse_brackets(cell: str) -> Iterator[Bracket]:
    """The brackets in a cell such as `(1(2)3)` or `(1|(2)|3)`."""
    position = 0
    while position < len(cell):
        match = _BRACKET.match(cell, position)
        if not match or not (match[1] or match[3]):
            raise ValueError(f"cannot read the mention brackets {cell!r}")
        yield Bracket(match[2], bool(match[1]), bool(match[3]))
        position = match.end()


class OpenMentions:
    """Collects one document's mentions. Those of one entity may nest, so each entity has a stack."""

    def __init__(self) -> None:
        self._open: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        self.chains: dict[str, list[Span]] = {}

    def open(self, key: str, word: int, content: str) -> None:
        self._open[key].append((word, content))

    def close(self, key: str, end: int) -> tuple[Span, str]:
        """The span that ends here, and the content of its opening bracket."""
        if not self._open[key]:
            raise ValueError(f"a mention of entity {key} closes but was never opened")
        start, content = self._open[key].pop()
        return Span(start, end), content

    def finish(self) -> tuple[Chain, ...]:
        for key, stack in self._open.items():
            if stack:
                raise ValueError(f"a mention of entity {key} is never closed")
        return tuple(tuple(sorted(chain)) for chain in self.chains.values())
